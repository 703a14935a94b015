"""The referee of every game in turns: who has which seat, and who must move by when."""

from collections import Counter
from collections.abc import Awaitable, Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from enum import Enum, auto
from functools import partial
from secrets import token_hex
from typing import Any, ClassVar, NamedTuple, cast

from attrs import evolve, frozen
from twisted.internet.defer import Deferred
from twisted.logger import Logger
from twisted.python.failure import Failure

from boardsvc.core.bots.player import BotPlayer, NoMove
from boardsvc.core.flags.server import BOT_LEVEL, bots_after
from boardsvc.core.host import Host
from boardsvc.core.host.players import Player
from boardsvc.core.interfaces.journal import JournalFailure, LeaseLost
from boardsvc.core.lifecycle import Phase, Stopped, StopReason
from boardsvc.core.match import Decision, Match, MatchContext
from boardsvc.core.record import State
from boardsvc.core.refusal import Refusal, Unavailable
from boardsvc.core.rooms import absence, admission
from boardsvc.core.rooms.absence import Forfeit, Penalty
from boardsvc.core.rooms.admission import Claim, Ruling
from boardsvc.core.rooms.attendance import Attendance
from boardsvc.core.rooms.client import Arrival
from boardsvc.core.scheduling.tasks import Timer, spawn
from boardsvc.core.strategy import BotLevel, Strategy
from boardsvc.core.turnclock import TurnClock
from boardsvc.core.turnrecord import Forfeited, Opened, Started, TurnRecord
from boardsvc.core.turnrecord.seating import (
    Absent,
    AnySeat,
    Bot,
    BotSeated,
    Erred,
    Keyed,
    Left,
    Named,
    Seated,
    Seating,
    TimedOut,
    seat_name,
)
from boardsvc.core.turnrules import WIN

Events = Sequence[Any]

#: Before each turn of a demo, so that a person can follow it.
SPECTATOR_PAUSE = 1.5
ROOM_BYTES = 8
TOKEN_BYTES = 16

log = Logger()


@frozen
class Venue:
    """What Rooms lends to each of its matches."""

    host: Host
    strategy: Strategy[Any, Any]
    turn_seconds: float
    #: Whether another match has that key.
    is_taken: Callable[[str], Awaitable[bool]]
    #: Told when a match's people have changed.
    review: Callable[["TurnMatch[Any]"], None]
    discard: Callable[["TurnMatch[Any]"], None]


class Leaving(Enum):
    DROPPED = auto()
    #: It has said that it goes, but may come back as if it had dropped.
    ANNOUNCED = auto()
    RESIGNED = auto()
    #: It has turned out to be someone else, who belongs in another game.
    MISTAKEN = auto()


class Contested(Refusal):
    def __init__(self) -> None:
        super().__init__("seat-held", "another connection has that player's seat")


class Turn(NamedTuple):
    seat: AnySeat
    by_bot: bool
    paused: bool


class TurnMatch(Match[State, Any]):
    """It owns admission, absence, the clocks and the bots, and as it stands serves a RoomRecord.

    A game with a record of its own overrides what comes before `seating`: its values, and which
    of its events say what the referee has decided. No `decide_` method may change anything.
    """

    #: Whether a bot may play the turn of a person who is too slow. If not, that person loses.
    stand_in: ClassVar[bool] = True
    #: Whether entrants wait at their table, which starts once all have come.
    entrants_gather: ClassVar[bool] = False
    #: The refused move of one turn that loses the game.
    fatal_illegal_move: ClassVar[int | None] = None
    #: Before the start: the seconds for which the room, or a seat, is kept for whoever dropped,
    #: and those for which it may wait with nobody coming or going. None is the record's limit.
    patience: ClassVar[tuple[float, float] | None] = None

    def __init__(self, context: MatchContext[State, Any], venue: Venue) -> None:
        super().__init__(context)
        self._record = cast(TurnRecord[State, Any], context.record)
        self.rules = self._record.rules
        self.venue = venue
        self.settings = venue.host.settings
        self.released = False
        #: If strangers may be sent here: what they must have asked for.
        self.terms: Hashable | None = None
        self._attendance = Attendance()
        self.clients = self._attendance.clients
        self.arrivals = self._attendance.arrivals
        self._bot = BotPlayer(
            venue.strategy, venue.host.workers, self.settings[BOT_LEVEL], self.random
        )
        self._turn: Turn | None = None
        self._turn_clock = TurnClock(self, 0, self._decide_timeout)
        self._graces: dict[AnySeat, TurnClock[Any]] = {}
        self._bot_timer = Timer(self.clock, lambda: spawn(self._play_for_bot()))
        self._wait_for_bots = Timer(self.clock, self.fill_with_bots)
        self._wait_for_people = Timer(self.clock, self._waited_too_long)
        self._vacated: dict[AnySeat, Arrival] = {}  # by the last `Left`
        self._seen_off: set[AnySeat] = set()  # whose going the others know of, as it is stored
        self._arriving = self._starting = 0
        self._begun = False
        self._refused_this_turn = 0
        self._refused: Counter[AnySeat] = Counter()

    @property
    def turn_seconds(self) -> float:
        return self.venue.turn_seconds

    @property
    def grace(self) -> float | None:
        """How long a registered player may be away. With None only the turn's clock matters."""
        return None

    @property
    def bot_pause(self) -> float:
        return 0 if self.recorded else SPECTATOR_PAUSE

    @property
    def welcomes_bots(self) -> bool:
        """Whether `--bots-after` applies."""
        return True

    def may_return(self, seat: AnySeat) -> bool:
        """Whether the game goes on when that seat's client drops."""
        return True

    def is_expected_back(self, seat: AnySeat) -> bool:
        """Before the start: whether a dropped seat is the last to be given out."""
        return False

    def is_held(self, seat: AnySeat) -> bool:
        """And whether it is not given out at all."""
        return False

    def new_token(self) -> str:
        return token_hex(TOKEN_BYTES)

    def seats_for(self, state: State, arrival: Arrival) -> Sequence[AnySeat]:
        """Those that a newcomer may have, the best first. It may raise a Refusal."""
        return self.open_seats(state)

    async def decide_opening(self, arrival: Arrival) -> Events:
        return [Opened(token_hex(ROOM_BYTES))]

    def decide_seating(self, state: State, seat: AnySeat, token: str, arrival: Arrival) -> Events:
        """A client takes a seat, or with the token that it has already takes it back."""
        person = self._record.seating(state).people.get(seat)
        is_back = person is not None and person.has(token) and not person.left
        return [] if is_back else [Seated(seat, token, arrival.client.address)]

    def decide_start(self, state: State, bots: Sequence[AnySeat]) -> Events:
        """Give those seats to bots, and begin."""
        seated = [BotSeated(seat) for seat in bots]
        return [*seated, *self.rules.start(self.after(seated, state), self.random), Started()]

    async def decide_tournament_start(self, players: Mapping[AnySeat, Player]) -> Events:
        events: list[Any] = [Opened(token_hex(ROOM_BYTES))]
        for seat, player in players.items():
            seated = BotSeated(seat) if player.level else Seated(seat, self.new_token(), "")
            events += [seated, Named(seat, player.name, player.id, player.level)]
        start = self.rules.start(self.after(events, self.state), self.random)
        return [*events, *start, Started(tournament=True)]

    def decide_move(self, seat: AnySeat, move: Any) -> Events:
        if self.phase is not Phase.PLAYING:
            raise Refusal("not-playing", "the game has not started, or is over")
        if seat != (turn := self.rules.to_move(self.state)):
            raise Refusal("out-of-turn", f"{seat_name(turn)} is to move; wait for your turn")
        return self.rules.play(self.state, seat, move, self.random)

    def decide_forfeit(self, seat: AnySeat, cause: Forfeit) -> Events:
        return [Forfeited(seat)]

    def decide_walkout(self, seat: AnySeat, refusal: Refusal | None) -> Events:
        """A client has gone for good from a game that does not count, or was expelled so."""
        return [Stopped(StopReason.ABANDONED)]

    def arrived(self, seat: AnySeat) -> None:
        """A client is connected to a seat that had none."""

    def departed(self, seat: AnySeat, for_good: bool) -> None:
        """A seat's client has gone."""

    def broadcast(self, event: Any) -> None:
        state, view_for = self.state, self.rules.view_for
        for seat, client in tuple(self.clients.items()):
            client.tell(event, view_for(state, seat))

    # What is known of the seats.

    @property
    def seating(self) -> Seating:
        return self._record.seating(self.state)

    @property
    def tournament(self) -> bool:
        return self._record.tournament(self.state)

    @property
    def counts(self) -> bool:
        """Whether a registered player can lose it by staying away."""
        return self.tournament or (
            bool(self.grace) and any(person.player for person in self.seating.people.values())
        )

    @property
    def in_use(self) -> bool:
        waits = self._turn_clock.running or self._graces or self._bot_timer.running
        return bool(self._attended or self._arriving or waits)

    @property
    def seconds_left(self) -> float | None:
        """Of the present turn, if it has a limit."""
        return self._turn_clock.seconds_left

    @property
    def absent_seats(self) -> list[AnySeat]:
        """Those of people who are not connected, and may be on their way back."""
        people = self.seating.people
        return [seat for seat in people if seat not in self.clients and not people[seat].left]

    @property
    def free_seats(self) -> int:
        """How many more may be sent here, counting those who are still being seated."""
        if self.released or self._starting:
            return 0
        return max(len(self.open_seats(self.state)) - self._arriving, 0)

    def open_seats(self, state: State) -> list[AnySeat]:
        """Those that anyone may have, in the order in which they are given out."""
        if self.record.phase(state) is not Phase.WAITING or self._record.tournament(state):
            return []
        absent = self.absent_seats
        taken = {*self.clients, *self._record.seating(state).bots, *filter(self.is_held, absent)}
        return sorted((s for s in self.rules.seats if s not in taken), key=absent.__contains__)

    def after(self, events: Events, state: State) -> State:
        for event in events:
            state = self.record.apply(state, event)
        return state

    @property
    def _attended(self) -> bool:
        return bool(self.clients) or len(self.seating.bots) == len(self.rules.seats)

    # Admission.

    def rule_on(self, claim: Claim) -> tuple[Ruling, Arrival | None]:
        """For a player who has a seat here. The second value is whoever is in it now."""
        seat = self.seating.seat_of(claim.player.id)
        holder = self.arrivals.get(seat)
        keyed = self.seating.people[seat].keyed or (holder is not None and holder.by_key)
        return admission.rule_on(claim, held=holder is not None, taken_with_key=keyed), holder

    async def join(self, arrival: Arrival) -> None:
        """Seat a client once that is committed, and start if that fills the room."""
        arrival.new_token = self.new_token()
        self._arriving += 1
        try:
            try:
                await self.submit(partial(self._decide_entry, arrival))
            except JournalFailure as failure:
                if isinstance(failure, LeaseLost) or not self._may_enter_unrecorded(arrival):
                    raise
                self.insist(partial(self._decide_entry_late, arrival))
            finally:
                self._arriving -= 1
            if not arrival.gone:
                self.connect(self._seat_for(self.state, arrival), arrival)
        finally:
            self.venue.review(self)

    def connect(self, seat: AnySeat, arrival: Arrival) -> None:
        """Seat a client now, and record nothing. It replaces any that is there."""
        stale = self.disconnect(seat) if seat in self.clients else None
        arrival.match, arrival.seat = self, seat
        self._attendance.add(seat, arrival)
        if seat in self._graces:
            self._graces.pop(seat).close()
        self.set_clocks()
        arrival.client.seated(self, seat)
        if stale is None:
            self.arrived(seat)
            self._attendance_changed()
        else:
            reason = "another connection took your seat with its token or key"
            stale.client.unseated(Refusal("replaced", reason))
        self._start_if_full()

    def disconnect(self, seat: AnySeat, *, mistaken: bool = False) -> Arrival:
        """Take a client from its seat, telling nobody."""
        arrival = self._attendance.remove(seat, mistaken=mistaken)
        arrival.match = None
        return arrival

    def note_identity(self, arrival: Arrival) -> None:
        """A seated client has said more of who it is."""

        def decide() -> Events:
            is_here = arrival.match is self and self.phase is not Phase.FINISHED
            return self.decide_identity(self.state, arrival.seat, arrival) if is_here else []

        spawn(self._insist_and_review(decide))

    def decide_identity(self, state: State, seat: AnySeat, arrival: Arrival) -> Events:
        seating = self._record.seating(state)
        if (person := seating.people.get(seat)) is None or arrival.token is not None:
            return []
        player = arrival.player
        if player and not arrival.by_key and seating.seat_of(player.id) not in (None, seat):
            player = None  # two at one address cannot both be its player
        named = Named(seat, player.name, player.id) if player else Named(seat, arrival.name)
        events: list[Any] = []
        if (named.name, named.player) != (person.name, person.player):
            events.append(named)
        if arrival.by_key and not person.keyed and self._record.admits_players(state):
            # Whoever sat there on the word of an address has seen the old token.
            events.append(Keyed(seat, person.token and (arrival.new_token or person.token)))
        return events

    def _seat_for(self, state: State, arrival: Arrival) -> AnySeat:
        seating = self._record.seating(state)
        if arrival.expected and arrival.player is not None:
            return seating.seat_of(arrival.player.id)
        if (seat := seating.seat_with(arrival.new_token)) is not None:
            return seat
        free = self.seats_for(state, arrival) if arrival.token is None else ()
        return admission.seat_for(seating, arrival.token, free)

    def _require_welcome(self, arrival: Arrival) -> None:
        if self.phase is Phase.FINISHED or self.released:
            raise Refusal("game-over", "this game is over; enter another room")
        if arrival.expected and arrival.claim is not None:
            has_seat = self.seating.seat_of(arrival.claim.player.id) is not None
            if not has_seat or self.rule_on(arrival.claim)[0] is not Ruling.GRANTED:
                raise Contested()

    async def _decide_entry(self, arrival: Arrival) -> Events:
        self._require_welcome(arrival)
        opening = [] if self.row.event_count else await self.decide_opening(arrival)
        return [*opening, *self._decide_seat(self.after(opening, self.state), arrival)]

    def _decide_seat(self, state: State, arrival: Arrival) -> Events:
        seat, token = self._seat_for(state, arrival), arrival.token or arrival.new_token
        if arrival.expected:
            token = self._record.seating(state).people[seat].token
        seated = self.decide_seating(state, seat, token, arrival)
        return [*seated, *self.decide_identity(self.after(seated, state), seat, arrival)]

    def _may_enter_unrecorded(self, arrival: Arrival) -> bool:
        """A player gets back into a running game even while the journal cannot write."""
        if self.phase is not Phase.PLAYING or not (arrival.token or arrival.expected):
            return False
        self._require_welcome(arrival)
        return not any(
            isinstance(event, Keyed) and event.token
            for event in self._decide_seat(self.state, arrival)
        )

    def _decide_entry_late(self, arrival: Arrival) -> Events:
        playing = self.phase is Phase.PLAYING and not (self.released or arrival.gone)
        with suppress(Refusal):  # its seat has gone to a bot meanwhile
            if playing and self._seat_for(self.state, arrival) is not None:
                return self._decide_seat(self.state, arrival)
        return []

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
        def decide() -> Events:
            seats = [] if self.released else self.open_seats(self.state)
            if len(seats) == 1:
                return self._decide_start(with_bots=True)
            # The last, so that friends get the seats that they expect.
            absent = self.absent_seats
            return [BotSeated(max(reversed(seats), key=lambda s: s not in absent))] if seats else []

        self._require_no_tournament()
        spawn(self._insist_and_review(decide))

    async def substitute(self, player_id: int) -> None:
        """A bot takes the seat of an entrant who is out, so that the others play on."""

        def decide() -> Events:
            seat = self.seating.seat_of(player_id)
            if seat is None or self.phase is Phase.FINISHED:
                return []
            return [Left(seat), BotSeated(seat), Named(seat, "Substitute", level=BotLevel.NORMAL)]

        reason = "the operator has taken you out of this game; a bot plays on in your seat"
        await self.remove(decide, Refusal("withdrawn", reason))
        self._start_if_full()

    async def remove(self, decide: Callable[[], Events], refusal: Refusal) -> None:
        """Commit a `Left` that a seat's holder did not ask for, and send its client away."""
        for event in await self.submit(decide):
            if isinstance(event, Left) and event.seat in self._vacated:
                self._vacated.pop(event.seat).client.unseated(refusal)

    def _require_no_tournament(self) -> None:
        if self.tournament:
            raise Refusal("no-bots", "a tournament's table waits for its own players")

    @property
    def _is_full(self) -> bool:
        return not (self.absent_seats if self.tournament else self.open_seats(self.state))

    def _start_if_full(self) -> None:
        if self.phase is Phase.WAITING and self._is_full:
            spawn(self._start(with_bots=False))

    async def _start(self, *, with_bots: bool) -> None:
        self._starting += 1
        try:
            with suppress(LeaseLost):
                await self.submit_until_written(partial(self._decide_start, with_bots=with_bots))
        finally:
            self._starting -= 1
        self.venue.review(self)

    def _decide_start(self, *, with_bots: bool) -> Events:
        deserted = self.recorded and not self._attended
        if self.released or deserted or self.phase is not Phase.WAITING:
            return []
        if not (with_bots or self._is_full):
            return []
        return self.decide_start(self.state, self.open_seats(self.state))

    async def _insist_and_review(self, decide: Decision[Any]) -> None:
        with suppress(LeaseLost):
            await self.submit_until_written(decide)
        self.venue.review(self)

    # Moves.

    def move(self, arrival: Arrival, move: Any) -> Deferred[Events]:
        moved = self.submit(partial(self._decide_move, arrival, move))
        moved.addErrback(self._count_refusal, arrival.seat)
        return moved

    def _decide_move(self, arrival: Arrival, move: Any) -> Events:
        if arrival.match is not self:
            raise Refusal("not-seated", "this connection has no seat in that game; join it")
        seat = arrival.seat
        try:
            events = self.decide_move(seat, move)
        except Refusal:
            if not (self._is_turn(seat) and self._refused_this_turn + 1 == self.fatal_illegal_move):
                raise
            events = self.decide_forfeit(seat, Forfeit.ILLEGAL_MOVES)
        return self._with_notes(events)

    def _count_refusal(self, failure: Failure, seat: AnySeat) -> Failure:
        if failure.check(Refusal) and not failure.check(Unavailable) and self._is_turn(seat):
            self._refused_this_turn += 1
            self._refused[seat] += 1
        return failure

    def _is_turn(self, seat: AnySeat) -> bool:
        return self._turn is not None and self._turn.seat == seat

    def _with_notes(self, events: Events) -> Events:
        """A tournament's record also says who made illegal moves, and who was away at the end."""
        if not self._record.tournament(self.state):
            return events
        people = self.seating.people
        notes: list[Any] = [
            Erred(seat, moves)
            for seat, moves in self._refused.items()
            if seat in people and moves > people[seat].illegal_moves
        ]
        if len(self.rules.seats) > 2 and (
            result := self._record.result(self.after(events, self.state))
        ):
            notes += [
                Absent(seat) for seat in people if self._loses_score(seat, result[seat], events)
            ]
        return [*notes, *events]

    def _loses_score(self, seat: AnySeat, score: float, last_events: Events) -> bool:
        if seat not in self.clients and not self._attendance.is_excused(seat):
            return True
        return score == WIN and TimedOut(seat) in last_events

    def announce(self, event: Any) -> None:
        if type(event) is TimedOut and event.seat not in self.clients:
            self._attendance.overdue.add(event.seat)
        elif type(event) is Left:
            self._vacate(event.seat)
        self.set_clocks()  # first, so that a prompt can say how long there is
        self.broadcast(event)

    def _vacate(self, seat: AnySeat) -> None:
        self._vacated.clear()
        if seat in self.clients:
            self._vacated[seat] = self.disconnect(seat)
        elif seat in self._seen_off:
            return
        self.departed(seat, for_good=True)
        self._attendance_changed()

    # Absence.

    def leave(
        self, arrival: Arrival, how: Leaving = Leaving.DROPPED, refusal: Refusal | None = None
    ) -> None:
        seat = arrival.seat
        self.disconnect(seat, mistaken=how is Leaving.MISTAKEN)
        self.touch()
        self.set_clocks()
        self.departed(seat, for_good=how is Leaving.ANNOUNCED)
        if self.phase is Phase.FINISHED:
            return
        for_good = how is Leaving.RESIGNED or (how is Leaving.MISTAKEN and not arrival.expected)
        is_kept = self.phase is Phase.WAITING and (self.tournament or self.is_expected_back(seat))

        def decide() -> Events:
            if self.released or self.phase is Phase.FINISHED:
                return []
            if self.phase is Phase.WAITING:
                return [Left(seat)] if seat in self.absent_seats and not is_kept else []
            if for_good and self.tournament:
                return self._with_notes(self.decide_forfeit(seat, Forfeit.RESIGNATION))
            goes_on = seat in self.seating.bots or (self.may_return(seat) and not for_good)
            return [] if goes_on else self.decide_walkout(seat, refusal)

        spawn(self._see_off(decide, [seat]))
        self.await_absent()
        self._attendance_changed()

    async def _see_off(self, decide: Decision[Any], seats: Sequence[AnySeat]) -> None:
        self._seen_off.update(seats)
        with suppress(LeaseLost):
            await self.submit_until_written(decide)
        self._seen_off.difference_update(seats)
        self.await_absent()
        self._attendance_changed()

    def await_absent(self) -> None:
        """Begin the grace of each registered player who is not here."""
        if self.released or self.phase is not Phase.PLAYING or (grace := self.grace) is None:
            return
        for seat in self.absent_seats:
            if self.may_return(seat) and seat not in self._graces:
                decide = partial(self._decide_absence, seat)
                self._graces[seat] = TurnClock(self, grace, decide)
                self._graces[seat].start()
                if not grace:
                    self.insist(decide)

    def _decide_absence(self, seat: AnySeat) -> Events:
        if self.released or self.phase is not Phase.PLAYING or seat in self.clients:
            return []
        excused = self._attendance.is_excused(seat)
        others = bool(self.clients or self.seating.bots)
        penalty = absence.for_staying_away(excused=excused, opponent_is_there=others)
        return self._decide_ending(penalty, seat, Forfeit.ABSENCE)

    async def _decide_timeout(self) -> Events:
        seat = self.rules.to_move(self.state)
        penalty = absence.for_timeout(
            counts=self.counts,
            excused=self._attendance.is_excused(seat),
            seats=len(self.rules.seats),
            stand_in=self.stand_in,
        )
        if penalty not in (Penalty.STAND_IN, Penalty.PASS):
            return self._decide_ending(penalty, seat, Forfeit.TIMEOUT)
        return self._with_notes(await self._play_turn(self.state))

    def _decide_ending(self, penalty: Penalty, seat: AnySeat, cause: Forfeit) -> Events:
        if penalty is Penalty.FORFEIT:
            return self._with_notes(self.decide_forfeit(seat, cause))
        replayed = penalty is Penalty.REPLAY
        return [Stopped(StopReason.INTERRUPTED if replayed else StopReason.ABANDONED)]

    def _attendance_changed(self) -> None:
        if self.patience is not None and not self.released:
            if self.phase is Phase.WAITING:
                dropped = not self.clients or (self.absent_seats and not self.tournament)
                self._wait_for_people.start(self.patience[0 if dropped else 1])
            self._publish(self, ())  # such a game's view says who is away
        self.venue.review(self)

    def _waited_too_long(self) -> None:
        def free_seats() -> Events:
            waiting = self.phase is Phase.WAITING and not self.released
            return [Left(seat) for seat in self.absent_seats] if waiting else []

        if not self.in_use:
            self.venue.discard(self)
        elif self.absent_seats and not self.tournament:
            spawn(self._see_off(free_seats, self.absent_seats))
        else:
            self.insist(
                lambda: [Stopped(StopReason.ABANDONED)] if self.phase is Phase.WAITING else []
            )

    # Clocks and bots.

    def set_clocks(self) -> None:
        """Start whichever clock should be running. One that runs already keeps its time."""
        phase = None if self.released else self.record.phase(self.state)
        if phase is Phase.WAITING:
            self._set_wait_for_bots()
        seat = self.rules.to_move(self.state) if phase is Phase.PLAYING else None
        turn = None
        if seat is not None:
            by_bot = seat in self.seating.bots or seat in self._attendance.overdue
            runs = self.clients or absence.clock_runs(
                counts=self.counts, anyone_connected=self._attended
            )
            turn = Turn(seat, by_bot, not runs)
        if turn != self._turn:
            self._change_turn(turn)

    def resume(self) -> None:
        """It has been loaded, so all its people were cut off by the server."""
        if self.phase is Phase.PLAYING:
            self._begin()
            self.set_clocks()

    def release(self) -> None:
        self.released = True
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

    def _set_wait_for_bots(self) -> None:
        after = bots_after(self.settings)
        if after is None or not self.clients or self.tournament or not self.welcomes_bots:
            self._wait_for_bots.cancel()
        elif not (self._wait_for_bots.running or self._starting):
            self._wait_for_bots.start(after)

    def _begin(self) -> None:
        self._begun = True
        self._wait_for_bots.cancel()
        self._wait_for_people.cancel()
        people = self.seating.people
        self._refused.update({seat: people[seat].illegal_moves for seat in people})
        if self.counts:
            self._attendance.excuse_until_informed(people)
        if self.grace:  # with none, those who wait have yet to be seated
            self.await_absent()
        self.venue.review(self)

    def _change_turn(self, turn: Turn | None) -> None:
        former, self._turn = self._turn, turn
        self._bot_timer.cancel()
        if turn is None:
            self._turn_clock.stop()
            return
        if not self._begun:
            self._begin()
        if turn.by_bot and turn.seat in self.seating.bots:
            self._turn_clock.stop()
        elif former is None or former.seat != turn.seat:
            self._refused_this_turn = 0
            self._turn_clock.start(self.turn_seconds)
        else:
            self._turn_clock.resume()
        if turn.paused:
            self._turn_clock.pause()
        elif turn.by_bot:
            self._bot_timer.start(self.bot_pause)

    async def _play_for_bot(self) -> None:
        # It thinks outside the queue of commands, so that the others are answered meanwhile, and
        # thinks again if they have changed anything.
        def decide(state: State, events: Events) -> Events:
            return self._with_notes(events) if self.state is state and self._turn is turn else []

        turn = self._turn
        with suppress(LeaseLost):
            while self._turn is turn:
                state = self.state
                await self.submit_until_written(
                    partial(decide, state, await self._play_turn(state))
                )

    async def _play_turn(self, state: State) -> Events:
        """What the server does with the rest of the present turn, which may be several moves."""
        seat, bot = self.rules.to_move(state), self._bot
        holder = self._record.seating(state).holders[seat]
        events: list[Any] = [] if isinstance(holder, Bot) else [TimedOut(seat)]
        if isinstance(holder, Bot) and holder.level is not None:
            bot = evolve(bot, level=holder.level)
        thinks = isinstance(holder, Bot) or not self.counts  # nobody wins by a bot's play
        state = self.after(events, state)
        while self.record.phase(state) is Phase.PLAYING and self.rules.to_move(state) == seat:
            try:
                played = await bot.play(self.rules, state, seat, thinks=thinks)
            except NoMove:
                log.failure("Match {id} is stopped, as its rules allow no move", id=self.id)
                return [Stopped(StopReason.INTERRUPTED)]
            state = self.after(played, state)
            events += played
        return events
