"""What a game in turns may tell the referee, and what it may know of its seats."""

from collections.abc import Awaitable, Callable, Hashable, Mapping, Sequence
from secrets import token_hex
from typing import Any, ClassVar, TypeAlias, cast

from attrs import field, frozen

from boardsvc.core.host import Host
from boardsvc.core.host.players import Player
from boardsvc.core.lifecycle import Phase, Stopped, StopReason
from boardsvc.core.match import Match, MatchContext
from boardsvc.core.record import State
from boardsvc.core.refusal import Refusal
from boardsvc.core.rooms.absence import Forfeit
from boardsvc.core.rooms.attendance import Attendance
from boardsvc.core.rooms.client import Arrival
from boardsvc.core.strategy import Strategy
from boardsvc.core.turnrecord import Forfeited, Opened, Started, TurnRecord
from boardsvc.core.turnrecord.seating import (
    AnySeat,
    BotSeated,
    Keyed,
    Named,
    Seated,
    Seating,
    seat_name,
)

Events: TypeAlias = Sequence[Any]

#: Before each turn of a demo, so that a person can follow it.
SPECTATOR_PAUSE = 1.5
ROOM_BYTES = 8
TOKEN_BYTES = 16


@frozen
class Venue:
    """What Rooms lends to each of its matches."""

    host: Host
    strategy: Strategy[Any, Any]
    turn_seconds: float
    #: Whether another match has that key.
    is_taken: Callable[[str], Awaitable[bool]]
    #: Told when a match's people have changed.
    review: Callable[[Any], None]
    discard: Callable[[Any], None]
    #: By registered player: until when hanging up at a game's start is no excuse.
    no_excuse_until: dict[int, float] = field(factory=dict)


class HouseRules(Match[State, Any]):
    """The half of TurnMatch that a game may override. As it stands it serves a RoomRecord.

    A game with a record of its own gives its values, and says in which of its events each of the
    referee's rulings is stored. No `decide_` method may change anything.
    """

    #: With none, seats are given out unrecorded until the start, and only a player can come back.
    has_tokens: ClassVar[bool] = True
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
        self.turn_record = cast(TurnRecord[State, Any], context.record)
        self.rules = self.turn_record.rules
        self.venue = venue
        self.settings = venue.host.settings
        self.released = False
        #: If strangers may be sent here: what they must have asked for.
        self.terms: Hashable | None = None
        self.attendance = Attendance(self.clock)
        self.clients = self.attendance.clients
        self.arrivals = self.attendance.arrivals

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
        return token_hex(TOKEN_BYTES) if self.has_tokens else ""

    def seats_for(self, state: State, arrival: Arrival) -> Sequence[AnySeat]:
        """Those that a newcomer may have, the best first. It may raise a Refusal."""
        return self.open_seats(state)

    async def decide_opening(self, arrival: Arrival) -> Events:
        return [Opened(token_hex(ROOM_BYTES))]

    def decide_seating(self, state: State, seat: AnySeat, token: str, arrival: Arrival) -> Events:
        """A client takes a seat, or with the token that it has already takes it back."""
        person = self.turn_record.seating(state).people.get(seat)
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
        return self.turn_record.seating(self.state)

    @property
    def tournament(self) -> bool:
        return self.turn_record.tournament(self.state)

    @property
    def counts(self) -> bool:
        """Whether a registered player can lose it by staying away."""
        return self.tournament or (
            bool(self.grace) and any(person.player for person in self.seating.people.values())
        )

    @property
    def absent_seats(self) -> list[AnySeat]:
        """Those of people who are not connected, and may be on their way back."""
        people = self.seating.people
        return [seat for seat in people if seat not in self.clients and not people[seat].left]

    @property
    def attended(self) -> bool:
        return bool(self.clients) or len(self.seating.bots) == len(self.rules.seats)

    def open_seats(self, state: State) -> list[AnySeat]:
        """Those that anyone may have, in the order in which they are given out."""
        record = self.turn_record
        if record.phase(state) is not Phase.WAITING or record.tournament(state):
            return []
        bots, clients = record.seating(state).bots, self.clients
        empty = [seat for seat in self.rules.seats if seat not in clients and seat not in bots]
        if not (absent := self.absent_seats):
            return empty
        # The last first: after a crash, that is the one whose token may never have been sent.
        vacated = [seat for seat in reversed(empty) if seat in absent and not self.is_held(seat)]
        return [seat for seat in empty if seat not in absent] + vacated

    def after(self, events: Events, state: State) -> State:
        for event in events:
            state = self.record.apply(state, event)
        return state

    def decide_identity(self, state: State, seat: AnySeat, arrival: Arrival) -> Events:
        seating = self.turn_record.seating(state)
        if (person := seating.people.get(seat)) is None or arrival.token is not None:
            return []
        player = arrival.player
        if player and not arrival.by_key and seating.seat_of(player.id) not in (None, seat):
            player = None  # two at one address cannot both be its player
        named = Named(seat, player.name, player.id) if player else Named(seat, arrival.name)
        events: list[Any] = []
        if (named.name, named.player) != (person.name, person.player):
            events.append(named)
        if arrival.by_key and not person.keyed and self.turn_record.admits_players(state):
            # Whoever sat there on the word of an address has seen the old token.
            events.append(Keyed(seat, person.token and (arrival.new_token or person.token)))
        return events
