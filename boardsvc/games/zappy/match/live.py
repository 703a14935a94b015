"""One world running against the clock, with its players' seats and its audience."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from random import Random
from typing import Protocol

from twisted.logger import Logger

from boardsvc.core.jsontext import JSONObject
from boardsvc.core.lifecycle import Stopped, StopReason
from boardsvc.core.refusal import Refusal
from boardsvc.core.scheduling.tasks import Timer
from boardsvc.games.zappy.match.audience import Audience, Viewer
from boardsvc.games.zappy.match.clocks import (
    AT_ONCE,
    NEVER,
    ClockKind,
    LockstepClock,
    RealClock,
    TurboClock,
)
from boardsvc.games.zappy.match.pace import Pace
from boardsvc.games.zappy.match.progress import Progress
from boardsvc.games.zappy.match.recording import Recording
from boardsvc.games.zappy.match.setup import Keep, Setup
from boardsvc.games.zappy.match.view import view_of
from boardsvc.games.zappy.record import Began, Disturbed, Won
from boardsvc.games.zappy.rules import refusals
from boardsvc.games.zappy.rules.commands import Command
from boardsvc.games.zappy.rules.entities import Player
from boardsvc.games.zappy.rules.floor import Floor
from boardsvc.games.zappy.rules.world import World
from boardsvc.games.zappy.wire import gui
from boardsvc.games.zappy.wire.ai import AIWriter, encode_admission

# Ticks pass while a busy world writes. Keeping up with them puts more replies in each write.
WRITES_PER_CATCH_UP = 32

log = Logger()


class Seat(Protocol):
    """Whatever plays one player."""

    def send(self, message: bytes) -> None: ...
    def note(self, refusal: Refusal) -> None: ...
    def died(self, cause: Refusal) -> None: ...
    def close(self) -> None: ...


class LiveWorld:
    """One timer serves the whole world. Each time it fires, every client gets one write."""

    def __init__(
        self,
        setup: Setup,
        recording: Recording,
        floor: Floor,
        rng: Random,
        on_end: Callable[[], None],
    ) -> None:
        self.setup = setup
        self.recording = recording
        self._now = recording.clock.seconds
        self._observer = setup.lab.observer
        self._on_end = on_end
        self._seats: dict[Player, Seat] = {}
        self._ais = AIWriter(self._refused)
        self._guis = gui.GUIWriter(setup.world.grid)
        self.world = World(setup.world, rng, self._ais, self._guis, floor)
        self._guis.drain()  # the first eggs, which every snapshot holds
        self.pace = Pace(setup.freq, self._now())
        self.clock = self._make_clock()
        self.clock.paused = setup.lab.paused
        self.audience = Audience(self.world, setup.dialect, self._audience_seconds)
        self._progress = Progress(self.world)
        self._timer = Timer(recording.clock, self._run)
        self._timer_due = NEVER
        self._ended = False
        self._closed = False
        recording.live_view = self.view
        recording.on_stop = self._stop
        self._set_timer()

    def join(self, seat: Seat, team: str, *, bot: bool = False) -> Player:
        """Hatch a player for `seat` and tell it so, or raise a Refusal."""
        with self.editing() as world:
            world.make_room(team)
            if not (bot or self.recording.recorded or self.setup.lab.keep is Keep.NONE):
                self._close_frame()
                self.recording.start_over()
            if not self.recording.begun:
                self._begin_recording()
            player = world.join(team)
            self._seats[player] = seat
            self.clock.joined(bot=bot)
        seat.send(encode_admission(player, world.grid))
        return player

    def submit(self, player: Player, *commands: Command) -> None:
        self.clock.submit(player, commands)
        self._set_timer()

    def leave(self, player: Player) -> None:
        self.flush()
        self.clock.leave(player)
        self._seats.pop(player, None)
        self._set_timer()

    def watch(self, viewer: Viewer) -> None:
        self.flush()
        self.audience.add(viewer, self.pace.freq)

    @contextmanager
    def editing(self) -> Iterator[World]:
        """The world as it is now, to be changed; its clients hear of that soon after."""
        self.clock.catch_up()
        try:
            if self.world.stopped:
                raise refusals.world_over()
            yield self.world
        finally:
            self._wake_at(AT_ONCE)

    def change_freq(self, freq: int) -> None:
        """Running commands keep their remaining ticks."""
        self.clock.catch_up()
        self.pace.change_freq(freq, self._now())
        self._tell_guis(gui.sgt(freq))

    def say(self, text: str) -> None:
        """Speak to every GUI, as the operator."""
        self.clock.catch_up()
        self._tell_guis(gui.smg(text))

    def tell_ais(self, line: bytes) -> None:
        with self.editing() as world:
            for player in world.players.values():
                self._ais.tell(player, line)

    def view(self) -> JSONObject:
        self.flush()
        return {
            "freq": self.pace.freq,
            "clock": self.clock.kind,
            "paused": self.clock.paused,
            "repeatable": self.clock.repeatable,
            "progress": self._progress.points(),
            **view_of(self.world),
        }

    def flush(self) -> None:
        """Bring the world up to now, and every client up to the world."""
        self.clock.catch_up()
        self._deliver()

    def close(self) -> None:
        """Leave the clients of a world that has ended to themselves."""
        self._closed = True
        self._timer.cancel()

    def disconnect_all(self) -> None:
        self.close()
        for viewer in list(self.audience.viewers):
            viewer.close()
        for seat in list(self._seats.values()):
            seat.close()

    def _make_clock(self) -> RealClock:
        parts = self.world, self.pace, self._now, self._step
        match self.setup.clock:
            case ClockKind.REAL:
                return RealClock(*parts)
            case ClockKind.TURBO:
                return TurboClock(*parts)
            case ClockKind.LOCKSTEP:
                return LockstepClock(*parts, self.setup.think_limit, self._disturbed)

    def _audience_seconds(self) -> float:
        """A stream that must repeat cannot go by the time of day."""
        return self.world.tick / 1000 if self.setup.clock is ClockKind.LOCKSTEP else self._now()

    def _run(self) -> None:
        self._timer_due = NEVER
        self.clock.run()
        self._deliver()

    def _step(self, tick: int) -> None:
        self._close_frame()
        self.world.advance_to(tick)
        self._close_frame()

    def _close_frame(self) -> None:
        """File what GUIs are to be told under the present tick, before time moves on."""
        if self._guis.pending:
            after_refill, lines = self._guis.has_refilled, self._guis.drain()
            self.recording.add(self.world.tick, lines)
            self.audience.hold(lines, after_refill=after_refill)
            if self._observer is not None:
                self._observer.saw(self.world.tick, lines)

    def _deliver(self) -> None:
        for count, player in enumerate(list(self._ais.pending), 1):
            if not count % WRITES_PER_CATCH_UP:
                self.clock.catch_up()
            if (lines := self._ais.take(player)) and (seat := self._seats.get(player)):
                seat.send(lines)
                if cause := player.cause_of_death:
                    self._report_death(player, seat, cause)
        self._close_frame()
        self._progress.sample()
        self.audience.show()
        if self.world.winner:
            self._end(Won(self.world.tick, self.world.winner.name))
        self._set_timer()

    def _report_death(self, player: Player, seat: Seat, cause: Refusal) -> None:
        self._seats.pop(player, None)
        if self._observer is not None:
            self._observer.refused(player, cause)
        seat.died(cause)

    def _refused(self, player: Player, refusal: Refusal) -> None:
        if seat := self._seats.get(player):
            seat.note(refusal)
        if self._observer is not None:
            self._observer.refused(player, refusal)

    def _disturbed(self, cause: str) -> None:
        log.info("World {id} is not repeatable: {cause}.", id=self.recording.id, cause=cause)
        self.recording.mark(Disturbed(self.world.tick, cause))

    def _stop(self, reason: StopReason) -> None:
        self.flush()
        if reason is StopReason.OPERATOR:
            self.say("the operator has ended this world")
        self.world.stop()
        self.flush()
        self._end(Stopped(reason))

    def _end(self, event: Won | Stopped) -> None:
        if not self._ended:
            self._ended = True
            self.recording.end(event)
            self._on_end()

    def _begin_recording(self) -> None:
        self._close_frame()
        settings = self.world.settings
        began = Began(self.world.tick, settings.width, settings.height, settings.teams)
        self.recording.begin(began, gui.snapshot(self.world, self.pace.freq))

    def _tell_guis(self, line: bytes) -> None:
        self._guis.pending.append(line)
        self._wake_at(AT_ONCE)

    def _set_timer(self) -> None:
        if self._timer_due != AT_ONCE:
            has_output = self._ais.pending or self._guis.pending or self.audience.held
            self._wake_at(AT_ONCE if has_output else self.clock.due())

    def _wake_at(self, due: float) -> None:
        """The timer is only ever brought forward, so that most commands leave it alone."""
        if due < self._timer_due and not self._closed:
            self._timer_due = due
            self._timer.start(max(0, due - self._now()))
