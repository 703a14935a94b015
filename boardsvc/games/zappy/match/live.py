"""One world running against the clock, with its players' seats and its audience."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from random import Random
from typing import Protocol

from twisted.internet.defer import Deferred
from twisted.logger import Logger

from boardsvc.core.lifecycle import Stopped, StopReason
from boardsvc.core.refusal import Refusal
from boardsvc.core.roster import Roster
from boardsvc.core.scheduling.tasks import Timer
from boardsvc.core.strategy import BotLevel
from boardsvc.core.text.json import JSONObject
from boardsvc.games.zappy.bot.in_process import InProcessTeam
from boardsvc.games.zappy.match.audience import Audience, Viewer
from boardsvc.games.zappy.match.clocks import (
    AT_ONCE,
    NEVER,
    TURN_SECONDS,
    ClockKind,
    LockstepClock,
    RealClock,
    TurboClock,
)
from boardsvc.games.zappy.match.idle_time import IdleTime
from boardsvc.games.zappy.match.pace import Pace
from boardsvc.games.zappy.match.progress import Progress
from boardsvc.games.zappy.match.recording import RecordedGame, Recording, WorldMatch
from boardsvc.games.zappy.match.reporter import Reporter
from boardsvc.games.zappy.match.setup import Keep, Setup
from boardsvc.games.zappy.match.speed_rights import ALWAYS_OBEYED, SpeedRights
from boardsvc.games.zappy.match.view import held_back_view, view_of
from boardsvc.games.zappy.record import Began, BotsJoined, Disturbed, End, Ended, Ending, Won
from boardsvc.games.zappy.rules import refusals
from boardsvc.games.zappy.rules.commands import Command
from boardsvc.games.zappy.rules.entities import Player
from boardsvc.games.zappy.rules.floor import Floor
from boardsvc.games.zappy.rules.world import World
from boardsvc.games.zappy.wire import gui
from boardsvc.games.zappy.wire.ai import AIWriter, encode_admission
from boardsvc.games.zappy.wire.dialect import Dialect

# Ticks pass while a busy world writes. Keeping up with them puts more replies in each write.
WRITES_PER_CATCH_UP = 32
# Writing has less time than moving on has. So an overloaded world keeps time, and its writes grow
# fewer and longer, which costs less.
WRITING_SHARE = 1 / 3
# However long others have kept a world waiting, it works no longer than this to make up for it.
LONGEST_TURN = 0.02
# Time stands still while this much of broadcasts may be unwritten.
MAX_BROADCAST_BYTES = 4 << 20

log = Logger()


class Seat(Protocol):
    """Whatever plays one player."""

    #: Its client's, or None for a bot inside the server.
    address: str | None

    def admit(self, lines: bytes) -> None: ...
    def send(self, message: bytes) -> None: ...
    def note(self, refusal: Refusal) -> None: ...
    def died(self, cause: Refusal) -> None: ...
    def close(self) -> None: ...


class LiveWorld(RecordedGame):
    """A LiveGame. One timer serves the whole world. When it fires, the world has a share of the
    reactor's turn to move on in, and another to write to the players who have waited longest."""

    def __init__(
        self,
        setup: Setup,
        roster: Roster[WorldMatch],
        recording: Recording,
        floor: Floor,
        rng: Random,
        on_end: Callable[[], None],
    ) -> None:
        super().__init__(roster, recording)
        self.setup = setup
        #: Its `id` changes when a full recording goes on in a new match.
        self.first_id = self.id
        self._now = recording.match.clock.seconds
        self._on_end = on_end
        self._seats: dict[Player, Seat] = {}
        self._ais = AIWriter(self._refused, setup.variant.vocabulary)
        self._guis = gui.GUIWriter(setup.world.grid, setup.variant.order)
        self.world = World(setup.world, rng, self._ais, self._guis, floor)
        self._schedule = self.world.schedule
        self._guis.drain()  # the first eggs, which every snapshot holds
        self._bots: dict[str, InProcessTeam] = {}
        self._bot_seeds = Random(rng.getrandbits(256))
        self.pace = Pace(setup.freq, self._now())
        self._speed = SpeedRights()
        self.clock = self._make_clock()
        self.clock.paused = setup.lab.paused
        self.audience = Audience(self.world, self._audience_seconds)
        self.reporter = Reporter(setup, recording)
        #: None under the real clock, which nobody can hold back.
        self.idle_time = None if setup.clock is ClockKind.REAL else IdleTime(self._now)
        self._progress = Progress(self.world)
        self._timer = Timer(recording.match.clock, self._run)
        self._timer_due = NEVER
        self._timer_set_for = 0.0
        self._ended = False
        self._closed = False
        self._set_timer()

    def stop(self, reason: StopReason) -> Deferred[None]:
        if reason is StopReason.OPERATOR and not self._ended:
            self.say("the operator has ended this world")
        return self._halt(lambda: Stopped(reason))

    def end(self, ending: Ending) -> Deferred[None]:
        """As `stop`, for a game that has run its course."""
        return self._halt(lambda: Ended(self.world.tick, ending))

    def fill_with_bots(self) -> None:
        with self.editing() as world:
            empty = [
                name
                for name, team in world.teams.items()
                if team.free_slots and not team.players and name not in self._bots
            ]
        if not empty:
            raise Refusal("no-bots", "every team has players already")
        self.seat_bots(empty[-1], self.setup.bot_level)

    def seat_bots(self, team: str, level: BotLevel) -> None:
        rng = Random(self._bot_seeds.getrandbits(256))
        self._bots[team] = InProcessTeam(self, team, level, self.setup.variant.vocabulary, rng)
        self.recording.mark(BotsJoined(team))
        self._bots[team].start()
        if len(self._bots) == len(self.world.teams):
            self.clock.set_paused(self.clock.paused)  # lockstep now waits for no client

    def join(self, seat: Seat, team: str, *, bot: bool = False) -> Player:
        """Hatch a player for `seat` and tell it so, or raise a Refusal."""
        with self.editing() as world:
            world.make_room(team)
            if not (bot or self.recorded or self.setup.lab.keep is Keep.NONE):
                self._close_frame()
                self.recording.start_over()
            if not self.recording.begun:
                self._begin_recording()
            if (freq := self._speed.freq_to_restore_for(seat.address)) is not None:
                self.change_freq(freq)
            player = world.join(team)
            self._seats[player] = seat
            self.clock.joined(bot=bot)
        if self.idle_time is not None:
            self.idle_time.update(player)
        seat.admit(encode_admission(player, world.grid))
        return player

    def submit(self, player: Player, *commands: Command) -> None:
        self.submit_all(player, commands)

    def submit_all(self, player: Player, commands: Sequence[Command]) -> None:
        was_at_work = player.due is not None  # then the timer is set already
        self.clock.submit(player, commands)
        if self.idle_time is not None:
            self.idle_time.update(player)
        if not was_at_work:
            self._set_timer()

    def leave(self, player: Player) -> None:
        self.flush(player)
        self.clock.leave(player)
        self._seats.pop(player, None)
        self._set_timer()

    def watch(self, viewer: Viewer, dialect: Dialect) -> None:
        self.flush()
        self.audience.add(viewer, dialect, self.pace.freq)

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
        self._speed.settle()
        self._set_freq(freq)

    def change_freq_for(self, address: str, freq: int) -> None:
        """As a GUI at `address` asks, or raise a Refusal."""
        if self.setup.lab.obeys_any_gui or address in ALWAYS_OBEYED:
            self.change_freq(freq)
        else:
            ais = (seat.address for player, seat in self._seats.items() if player.alive)
            self._speed.lend(address, ais, self.pace.freq)
            self._set_freq(freq)

    def say(self, text: str) -> None:
        """Speak to every GUI, as the operator."""
        self.clock.catch_up()
        self._guis.tell(gui.smg(text))
        self._wake_at(AT_ONCE)

    def tell_ais(self, line: bytes) -> None:
        with self.editing() as world:
            for player in world.players.values():
                self._ais.tell(player, line)

    def view(self) -> JSONObject:
        self.flush()
        view = {
            **super().view(),
            "freq": self.pace.freq,
            "clock": self.clock.kind,
            "paused": self.clock.paused,
            "repeatable": self.clock.repeatable,
            "not_repeatable_because": self.clock.disturbance,
            "progress": self._progress.points(),
            **view_of(self.world),
        }
        if self.setup.like is not None:
            view["like"] = self.setup.like
        if self.idle_time is not None:
            view["held_back"] = held_back_view(self.idle_time)
        return view

    def flush(self, player: Player | None = None) -> None:
        """Bring the world up to now, and its GUIs and that player up to the world."""
        self.clock.catch_up()
        if player is not None:
            self._write_to(player)
        self._show()

    def close(self) -> None:
        """Leave the clients of a world that has ended to themselves."""
        self._closed = True
        self._timer.cancel()

    def disconnect_all(self) -> None:
        self.close()
        for viewer in list(self.audience.viewers):
            viewer.close()
        for seat in list(self._seats.values()):
            if not self.world.winner:
                seat.send(self.setup.variant.vocabulary.dead)
            seat.close()

    def _halt(self, event: Callable[[], End]) -> Deferred[None]:
        if not self._ended:
            self.flush()
            self.world.stop()
            self._write_to_players(until=NEVER)
            self.flush()
            self._end(event())
        return self.recording.settled()

    def _set_freq(self, freq: int) -> None:
        self.clock.catch_up()
        self.pace.change_freq(freq, self._now())
        self._guis.pending.append(gui.sgt(freq))
        self._wake_at(AT_ONCE)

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
        # Beside games that take long turns, a fixed share would starve it.
        waited = self._now() - self._timer_set_for
        share = min(max(TURN_SECONDS, waited / 2), LONGEST_TURN)
        if not self._ais.pending:
            self._ais.broadcast_bytes = 0
        self.clock.allowance = share if self._ais.broadcast_bytes < MAX_BROADCAST_BYTES else 0
        for team in self._bots_with_news():
            team.answer()
        self._timer_due = NEVER
        self.clock.run()
        # What bots do must not depend on how many of them there was time to tell.
        repeats = self.setup.clock is ClockKind.LOCKSTEP
        self._write_to_players(until=NEVER if repeats else self._now() + share * WRITING_SHARE)
        self._show()

    def _step(self, tick: int, most: int | None) -> None:
        if self._guis.pending:
            self._close_frame()
        self._schedule.advance_to(tick, most)
        if self._guis.pending:
            self._close_frame()

    def _close_frame(self) -> None:
        """File what GUIs are to be told under the present tick, before time moves on."""
        guis, tick = self._guis, self._schedule.tick
        after_refill, notable, departed = guis.has_refilled, guis.notable, guis.departed
        if not (lines := guis.drain()):
            return
        if self.audience.viewers:
            self.audience.hold(lines, after_refill=after_refill)
        self.reporter.saw(tick, lines, notable)
        for player in () if self._ended else departed:
            self.reporter.left(tick, player)
            if self.idle_time is not None:
                self.idle_time.left(player)

    def _write_to_players(self, until: float) -> None:
        for count, player in enumerate(list(self._ais.pending), 1):
            if not count % WRITES_PER_CATCH_UP:
                self.clock.catch_up()
            self._write_to(player)
            if self._now() > until:
                return

    def _write_to(self, player: Player) -> None:
        if (lines := self._ais.pending.pop(player, None)) and (seat := self._seats.get(player)):
            seat.send(b"".join(lines))
            if player.cause_of_death:
                self._seats.pop(player, None)
                seat.died(self.reporter.explain_death(player, player.cause_of_death))
            elif self.idle_time is not None:
                self.idle_time.update(player)

    def _show(self) -> None:
        self._close_frame()
        self._progress.sample()
        self.audience.show()
        if self.idle_time is not None:
            is_on = not (self.clock.paused or self.world.stopped)
            self.idle_time.set_running(is_on and bool(self.world.players))
        if self.world.winner and not self._ended:
            self._write_to_players(until=NEVER)
            self._end(Won(self.world.tick, self.world.winner.name))
        elif self.recording.needs_sequel and not self.world.stopped:
            former = self._go_on_in_new_match(self.world.tick)
            self.reporter.recording = self.recording
            self._begin_recording(follows=former)
            log.info("Match {former} goes on as match {id}.", former=former, id=self.id)
        self._set_timer()

    def _refused(self, player: Player, refusal: Refusal) -> None:
        if seat := self._seats.get(player):
            seat.note(refusal)
        self.reporter.refused(self._schedule.tick, player, refusal)

    def _bots_with_news(self) -> list[InProcessTeam]:
        return [] if self.world.stopped else [each for each in self._bots.values() if each.has_news]

    def _disturbed(self, cause: str) -> None:
        log.info("World {id} is not repeatable: {cause}.", id=self.id, cause=cause)
        self.recording.mark(Disturbed(self.world.tick, cause))

    def _end(self, event: End) -> None:
        if not self._ended:
            self._ended = True
            self.recording.end(event)
            self._on_end()

    def _begin_recording(self, follows: int | None = None) -> None:
        self._close_frame()
        world, like = self.world.settings, self.setup.like
        began = Began(self.world.tick, world.width, world.height, world.teams, like, follows)
        self.recording.begin(began, gui.snapshot(self.world, self.pace.freq))
        for team in self._bots:
            self.recording.mark(BotsJoined(team))

    def _set_timer(self) -> None:
        if self._timer_due != AT_ONCE:
            has_output = self._ais.pending or self._guis.pending or self.audience.held
            has_work = has_output or (self._bots and self._bots_with_news())
            self._wake_at(AT_ONCE if has_work else self.clock.due())

    def _wake_at(self, due: float) -> None:
        """The timer is only ever brought forward, so that most commands leave it alone."""
        if due < self._timer_due and not self._closed:
            self._timer_due = due
            now = self._now()
            self._timer_set_for = max(due, now)
            self._timer.start(self._timer_set_for - now)
