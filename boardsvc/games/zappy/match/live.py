"""One world running against the clock, with its players' seats and its audience."""

from collections.abc import Callable
from random import Random
from typing import Protocol

from attrs import frozen

from boardsvc.core.jsontext import JSONObject
from boardsvc.core.lifecycle import Stopped, StopReason
from boardsvc.core.refusal import Refusal
from boardsvc.core.tasks import Timer
from boardsvc.games.zappy.match.audience import Audience, Viewer
from boardsvc.games.zappy.match.pace import MAX_FREQ, Pace
from boardsvc.games.zappy.match.recording import Recording
from boardsvc.games.zappy.match.view import view_of
from boardsvc.games.zappy.record import Began, Won
from boardsvc.games.zappy.rules.beings import Player
from boardsvc.games.zappy.rules.commands import Command
from boardsvc.games.zappy.rules.floor import Floor
from boardsvc.games.zappy.rules.settings import Settings
from boardsvc.games.zappy.rules.world import World
from boardsvc.games.zappy.wire import gui
from boardsvc.games.zappy.wire.ai import AIWriter, encode_admission
from boardsvc.games.zappy.wire.dialect import Dialect

_AT_ONCE = -1  # before every tick


@frozen(kw_only=True)
class Setup:
    """How each world of a server is run."""

    world: Settings
    freq: int
    lock_freq: bool
    dialect: Dialect


class Seat(Protocol):
    """Whatever plays one player."""

    def send(self, message: bytes) -> None: ...
    def note(self, refusal: Refusal) -> None: ...
    def starved(self) -> None: ...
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
        self.recording = recording
        self._clock = recording.clock
        self._lock_freq = setup.lock_freq
        self._on_end = on_end
        self._seats: dict[Player, Seat] = {}
        self._ais = AIWriter(lambda player, refusal: self._seats[player].note(refusal))
        self._guis = gui.GUIWriter(setup.world.grid)
        self.world = World(setup.world, rng, self._ais, self._guis, floor)
        self._guis.drain()  # the first eggs, which every snapshot holds
        self.pace = Pace(setup.freq, self._clock.seconds())
        self.audience = Audience(self.world, setup.dialect, self._clock)
        self._unshown: list[bytes] = []
        self._timer = Timer(self._clock, self.flush)
        self._timer_tick: int | None = None
        self._ended = False
        self._closed = False
        recording.live_view = self._view
        recording.on_stop = self._stop

    def join(self, seat: Seat, team: str) -> Player:
        """Hatch a player for `seat` and tell it so, or raise a Refusal."""
        self._catch_up()
        if team in self.world.teams and not (self.recording.begun or self._ended):
            self._begin_recording()
        try:
            player = self.world.join(team)
        finally:
            self._set_timer()
        self._seats[player] = seat
        seat.send(encode_admission(player, self.world.grid))
        return player

    def submit(self, player: Player, command: Command) -> None:
        self._catch_up()
        self.world.submit(player, command)
        self._set_timer()

    def leave(self, player: Player) -> None:
        self.flush()
        self.world.leave(player)
        self._seats.pop(player, None)
        self._set_timer()

    def watch(self, viewer: Viewer) -> None:
        self.flush()
        self.audience.add(viewer, self.pace.freq)

    def change_freq(self, freq: int) -> None:
        """Running commands keep their remaining ticks. May raise a Refusal."""
        if self._lock_freq:
            raise Refusal("freq-locked", "the server was started with --zappy-lock-freq")
        if not 1 <= freq <= MAX_FREQ:
            raise Refusal("freq-out-of-range", f"the frequency must be from 1 to {MAX_FREQ:,}")
        self._catch_up()
        self.pace.change_freq(freq, self._clock.seconds())
        self._timer_tick = None
        self._tell_guis(gui.sgt(freq))

    def say(self, text: str) -> None:
        """Speak to every GUI, as the operator."""
        self._catch_up()
        self._tell_guis(gui.smg(text))

    def flush(self) -> None:
        """Bring the world up to now, and every client up to the world."""
        self._catch_up()
        self._close_frame()
        if self._unshown:
            stream, self._unshown = self._unshown, []
            self.audience.show(stream, after_refill=self._guis.has_refilled)
            self._guis.has_refilled = False
        for player, lines in self._ais.drain():
            if seat := self._seats.get(player):
                seat.send(lines)
                if not player.alive:
                    self._seats.pop(player, None)
                    seat.starved()
        if self.world.winner:
            self._end(Won(self.world.tick, self.world.winner.name))
        self._timer_tick = None
        self._set_timer()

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

    def _view(self) -> JSONObject:
        self.flush()
        return view_of(self.world, self.pace.freq)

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
        self._set_timer()

    def _catch_up(self) -> None:
        world, now = self.world, self.pace.tick_at(self._clock.seconds())
        while world.tick < now and not world.stopped:
            self._close_frame()
            next_tick = world.next_tick
            world.advance_to(now if next_tick is None else min(next_tick, now))

    def _close_frame(self) -> None:
        """File what GUIs are to be told under the present tick, before time moves on."""
        if self._guis.pending:
            lines = self._guis.drain()
            self.recording.add(self.world.tick, lines)
            self._unshown.append(lines)

    def _set_timer(self) -> None:
        """The timer is only ever brought forward, so that most commands leave it alone."""
        has_output = self._ais.pending or self._guis.pending or self._unshown
        tick = _AT_ONCE if has_output else self.world.next_tick
        if tick is None or self._closed:
            return
        if self._timer_tick is None or tick < self._timer_tick:
            self._timer_tick = tick
            wait = 0 if has_output else self.pace.time_of(tick) - self._clock.seconds()
            self._timer.start(max(0, wait))
