"""The referee of every game in turns: it seats clients, runs the clocks and commits its rulings."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from enum import Enum, auto
from functools import partial
from math import inf
from typing import Any

from twisted.internet.defer import Deferred

from boardsvc.core.flags.server import bots_after
from boardsvc.core.interfaces.journal import JournalFailure, LeaseLost
from boardsvc.core.lifecycle import Phase, Stopped, StopReason
from boardsvc.core.match import Decision, MatchContext
from boardsvc.core.record import State
from boardsvc.core.refusal import Refusal, Unavailable
from boardsvc.core.rooms import absence, rulings
from boardsvc.core.rooms.absence import Forfeit
from boardsvc.core.rooms.client import Arrival
from boardsvc.core.rooms.house_rules import Events, HouseRules, Venue
from boardsvc.core.scheduling.tasks import Timer, spawn
from boardsvc.core.turnclock import TurnClock
from boardsvc.core.turnrecord.seating import AnySeat, Left, TimedOut


class Leaving(Enum):
    DROPPED = auto()
    #: It has said that it goes, but may come back as if it had dropped.
    ANNOUNCED = auto()
    RESIGNED = auto()
    #: It has turned out to be someone else, who belongs in another game.
    MISTAKEN = auto()


class Mover(Enum):
    PERSON = auto()
    BOT = auto()
    #: The server, for a person who is not waited for.
    STAND_IN = auto()
    #: The turn is paused.
    NOBODY = auto()


class TurnMatch(HouseRules[State]):
    """It owns admission, absence, the clocks and the bots. A game overrides only HouseRules."""

    def __init__(self, context: MatchContext[State, Any], venue: Venue) -> None:
        super().__init__(context, venue)
        self._to_move: AnySeat | None = None
        self._mover = Mover.NOBODY
        self._turns = 0  # how often either of those has changed
        self._turn_clock = TurnClock(self, 0, partial(rulings.timeout, self))
        self._graces: dict[AnySeat, TurnClock[Any]] = {}
        self._bot_timer = Timer(self.clock, lambda: spawn(self._play_for_bot()))
        self._bots_after = bots_after(self.settings)
        self._wait_for_bots = Timer(self.clock, self.fill_with_bots)
        self._wait_for_people = Timer(self.clock, self._waited_too_long)
        self._vacated: dict[AnySeat, Arrival] = {}  # by the last `Left`
        self._seen_off: set[AnySeat] = set()  # whose going the others know of, as it is stored
        self._arriving = self._starting = self._refused_this_turn = 0
        self._begun = False

    @property
    def in_use(self) -> bool:
        if self.attended or self._arriving:
            return True
        return bool(self._turn_clock.running or self._graces or self._bot_timer.running)

    @property
    def seconds_left(self) -> float | None:
        """Of the present turn, if it has a limit."""
        return self._turn_clock.seconds_left

    @property
    def free_seats(self) -> int:
        """How many more may be sent here, counting those who are still being seated."""
        if self.released or self._starting or self._begun:
            return 0
        return max(len(self.open_seats(self.state)) - self._arriving, 0)

    # Admission.

    async def join(self, arrival: Arrival) -> None:
        """Seat a client once that is committed, and start if that fills the room."""
        if not (self.has_tokens or arrival.expected):
            self.connect(rulings.seat_for(self, self.state, arrival), arrival)
            return
        arrival.new_token = self.new_token()
        self._arriving += 1
        unrecorded = False
        try:
            try:
                await self.submit(partial(rulings.entry, self, arrival))
            except JournalFailure as failure:
                if isinstance(failure, LeaseLost) or not rulings.may_enter_unrecorded(
                    self, arrival
                ):
                    raise
                unrecorded = True
            finally:
                self._arriving -= 1
            if not arrival.gone:
                self.connect(rulings.seat_for(self, self.state, arrival), arrival)
            if unrecorded:
                self.insist(partial(rulings.late_entry, self, arrival))
        finally:
            self.venue.review(self)

    def connect(self, seat: AnySeat, arrival: Arrival) -> None:
        """Seat a client now, and record nothing. It replaces any that is there."""
        stale = self.disconnect(seat) if seat in self.clients else None
        arrival.match, arrival.seat = self, seat
        self.attendance.add(seat, arrival)
        if seat in self._graces:
            self._graces.pop(seat).close()
        self.set_clocks()
        arrival.client.seated(self, seat)
        if stale is None:
            self.arrived(seat)
        else:
            reason = "another connection took your seat with its token or key"
            stale.client.unseated(Refusal("replaced", reason))
        self._start_if_full()
        self._attendance_changed()

    def disconnect(self, seat: AnySeat, *, mistaken: bool = False) -> Arrival:
        """Take a client from its seat, telling nobody."""
        arrival = self.attendance.remove(seat, mistaken=mistaken)
        arrival.match = None
        player = self._who_hung_up(seat)
        if player and self.clock.seconds() < self.venue.no_excuse_until.get(player, -inf):
            self.attendance.end_excuse(seat)
        return arrival

    def note_identity(self, arrival: Arrival) -> None:
        """A seated client has said more of who it is."""
        spawn(self._insist_and_review(partial(rulings.identity, self, arrival)))

    async def remove(self, decide: Callable[[], Events], refusal: Refusal) -> None:
        """Commit a `Left` that a seat's holder did not ask for, and send its client away."""
        for event in await self.submit(decide):
            if isinstance(event, Left) and event.seat in self._vacated:
                self._vacated.pop(event.seat).client.unseated(refusal)

    async def substitute(self, player_id: int) -> None:
        """A bot takes the seat of an entrant who is out, so that the others play on."""
        reason = "the operator has taken you out of this game; a bot plays on in your seat"
        decide = partial(rulings.substitution, self, player_id)
        await self.remove(decide, Refusal("withdrawn", reason))
        self._start_if_full()

    async def _insist_and_review(self, decide: Decision[Any]) -> None:
        with suppress(LeaseLost):
            await self.submit_until_written(decide)
        self.venue.review(self)

    # The start.

    @property
    def takes_bots(self) -> bool:
        return self.phase is Phase.WAITING and not self.tournament

    def fill_with_bots(self) -> None:
        """Give each open seat to a bot, and start. After the start it does nothing."""
        self._require_no_tournament()
        self._wait_for_bots.cancel()
        spawn(self._start(with_bots=True))

    def seat_bot(self) -> None:
        self._require_no_tournament()
        if len(self.open_seats(self.state)) == 1:
            self.fill_with_bots()
        else:
            spawn(self._insist_and_review(partial(rulings.one_bot, self)))

    def _require_no_tournament(self) -> None:
        if self.tournament:
            raise Refusal("no-bots", "a tournament's table waits for its own players")

    def _start_if_full(self) -> None:
        if self.phase is Phase.WAITING and rulings.is_full(self):
            spawn(self._start(with_bots=False))

    async def _start(self, *, with_bots: bool) -> None:
        self._starting += 1
        try:
            await self.submit_until_written(partial(rulings.start, self, with_bots=with_bots))
        except LeaseLost:
            pass
        finally:
            self._starting -= 1
        self.venue.review(self)

    # Moves.

    def move(self, arrival: Arrival, move: Any) -> Deferred[Events]:
        def decide() -> Events:
            if arrival.match is not self:
                raise Refusal("not-seated", "this connection has no seat in that game; join it")
            seat = arrival.seat
            try:
                events = self.decide_move(seat, move)
            except Refusal:
                if seat != self._to_move or self._refused_this_turn + 1 != self.fatal_illegal_move:
                    raise
                events = self.decide_forfeit(seat, Forfeit.ILLEGAL_MOVES)
            return rulings.with_notes(self, events)

        def refused(refusal: Refusal) -> None:
            if arrival.match is self:
                if arrival.seat == self._to_move and not isinstance(refusal, Unavailable):
                    self._count_illegal_move(arrival.seat)
                arrival.client.move_refused()

        return self._submit_noting(decide, refused)

    def _count_illegal_move(self, seat: AnySeat) -> None:
        refused = self.attendance.refused
        refused[seat] = refused.get(seat, self.seating.people[seat].illegal_moves) + 1
        self._refused_this_turn += 1

    def announce(self, event: Any) -> None:
        if type(event) is TimedOut and event.seat not in self.clients:
            self.attendance.overdue.add(event.seat)
        elif type(event) is Left:
            self._vacate(event.seat)
        self.set_clocks()  # first, so that a prompt can say how long there is
        self.broadcast(event)

    # Absence.

    def leave(
        self, arrival: Arrival, how: Leaving = Leaving.DROPPED, refusal: Refusal | None = None
    ) -> None:
        seat = arrival.seat
        self.disconnect(seat, mistaken=how is Leaving.MISTAKEN)
        if not self.released:
            self.touch()
            self.set_clocks()
        self.departed(seat, for_good=how is Leaving.ANNOUNCED)
        if self.released:
            return
        for_good = how is Leaving.RESIGNED or (how is Leaving.MISTAKEN and not arrival.expected)
        is_kept = self.phase is Phase.WAITING and (self.tournament or self.is_expected_back(seat))
        decide = partial(rulings.departure, self, seat, refusal, for_good=for_good, is_kept=is_kept)
        spawn(self._see_off(decide, [seat]))
        self.await_absent()
        self._attendance_changed()

    def await_absent(self) -> None:
        """Begin the grace of each registered player who is not here."""
        if self.released or self.phase is not Phase.PLAYING or (grace := self.grace) is None:
            return
        for seat in self.absent_seats:
            if self.may_return(seat) and seat not in self._graces:
                decide = partial(rulings.end_of_grace, self, seat)
                self._graces[seat] = TurnClock(self, grace, decide)
                self._graces[seat].start()
                if not grace:
                    self.insist(decide)

    async def _see_off(self, decide: Decision[Any], seats: Sequence[AnySeat]) -> None:
        self._seen_off.update(seats)
        with suppress(LeaseLost):
            await self.submit_until_written(decide)
        self._seen_off.difference_update(seats)
        self.await_absent()
        self._attendance_changed()

    def _who_hung_up(self, seat: AnySeat) -> int | None:
        """The registered player, if any, whose excuse rests on having hung up at the start."""
        if seat not in self.attendance.hung_up or not self.attendance.is_excused(seat):
            return None
        person = self.seating.people.get(seat)
        return None if person is None else person.player

    def _vacate(self, seat: AnySeat) -> None:
        self._vacated.clear()
        if seat in self.clients:
            self._vacated[seat] = self.disconnect(seat)
        elif seat in self._seen_off:
            return
        self.departed(seat, for_good=True)
        self._attendance_changed()

    def _attendance_changed(self) -> None:
        if self.patience is not None and not self.released:
            if self.phase is Phase.WAITING:
                dropped = not self.clients or (self.absent_seats and not self.tournament)
                self._wait_for_people.start(self.patience[0 if dropped else 1])
            self._publish(self, ())  # such a game's view says who is away
        self.venue.review(self)

    def _waited_too_long(self) -> None:
        def if_waiting(events: Callable[[], Events]) -> Events:
            return events() if self.phase is Phase.WAITING and not self.released else []

        if not self.in_use:
            self.venue.discard(self)
        elif self.absent_seats and not self.tournament:
            free = partial(if_waiting, lambda: [Left(seat) for seat in self.absent_seats])
            spawn(self._see_off(free, self.absent_seats))
        else:
            self.insist(partial(if_waiting, lambda: [Stopped(StopReason.ABANDONED)]))

    # Clocks and bots.

    def set_clocks(self) -> None:
        """Start whichever clock should be running. One that runs already keeps its time."""
        state = self.state
        phase = None if self.released else self.record.phase(state)
        if phase is Phase.WAITING and self._bots_after is not None:
            self._set_wait_for_bots(self._bots_after)
        seat = self.rules.to_move(state) if phase is Phase.PLAYING else None
        if seat is None or not (self.clients or self._runs_unwatched()):
            mover = Mover.NOBODY
        elif seat in self.turn_record.seating(state).bots:
            mover = Mover.BOT
        else:
            mover = Mover.STAND_IN if seat in self.attendance.overdue else Mover.PERSON
        if seat != self._to_move or mover is not self._mover:
            self._change_turn(seat, mover)

    def resume(self) -> None:
        """It has been loaded, so all its people were cut off by the server."""
        if self.phase is Phase.PLAYING:
            self._begin()
            self.set_clocks()

    def release(self) -> None:
        self.released = True
        for player in filter(None, map(self._who_hung_up, self.attendance.hung_up)):
            self.venue.no_excuse_until[player] = self.clock.seconds() + absence.HANG_UP_EVERY
        self.set_clocks()
        self._turn_clock.close()
        for timer in (self._bot_timer, self._wait_for_bots, self._wait_for_people):
            timer.close()
        while self._graces:
            self._graces.popitem()[1].close()
        self.venue.review(self)

    def dismiss(self, refusal: Refusal) -> None:
        for seat in list(self.clients):
            self.disconnect(seat).client.unseated(refusal)

    def _runs_unwatched(self) -> bool:
        return absence.clock_runs(counts=self.counts, anyone_connected=self.attended)

    def _set_wait_for_bots(self, after: float) -> None:
        if not self.clients or self.tournament or not self.welcomes_bots:
            self._wait_for_bots.cancel()
        elif not (self._wait_for_bots.running or self._starting):
            self._wait_for_bots.start(after)

    def _begin(self) -> None:
        self._begun = True
        self._wait_for_bots.cancel()
        self._wait_for_people.cancel()
        if self.counts:
            self.attendance.excuse_until_informed(self.seating.people)
            if self.grace:  # with none, those who wait have yet to be seated
                self.await_absent()
            self.venue.review(self)

    def _change_turn(self, seat: AnySeat | None, mover: Mover) -> None:
        is_new, former = seat != self._to_move, self._mover
        self._to_move, self._mover = seat, mover
        self._turns += 1
        if former is not Mover.PERSON:
            self._bot_timer.cancel()
        if seat is not None and not self._begun:
            self._begin()
        if seat is None or mover is Mover.BOT:
            self._turn_clock.stop()
        elif is_new:
            self._refused_this_turn = 0
            self._turn_clock.start(self.turn_seconds)
        else:
            self._turn_clock.resume()
        if mover is Mover.NOBODY:
            self._turn_clock.pause()
        elif mover is not Mover.PERSON:
            self._bot_timer.start(self.bot_pause)

    async def _play_for_bot(self) -> None:
        # It thinks outside the queue of commands, so that the others are answered meanwhile, and
        # thinks again if they have changed anything.
        def decide(state: State, events: Events) -> Events:
            is_current = self.state is state and self._turns == turn
            return rulings.with_notes(self, events) if is_current else []

        turn = self._turns
        with suppress(LeaseLost):
            while self._turns == turn:
                state = self.state
                events = await rulings.played_turn(self, state)
                await self.submit_until_written(partial(decide, state, events))
