"""One client as its room sees it, whether it is connected to this node or to another."""

from collections.abc import Awaitable
from math import ceil

from boardsvc.core import rooms
from boardsvc.core.interfaces.cluster import RemoteClient
from boardsvc.core.refusal import Refusal
from boardsvc.core.text.json import JSONObject
from boardsvc.games.okey.lobby.tables import Lobby
from boardsvc.games.okey.match import Asked, Client, OkeyMatch, not_seated
from boardsvc.games.okey.rules.events import Event
from boardsvc.games.okey.rules.seat_view import SeatView
from boardsvc.games.okey.wire import messages
from boardsvc.games.okey.wire.dialect import Dialect
from boardsvc.games.okey.wire.requests import (
    AskState,
    AtTable,
    Chat,
    Create,
    Entry,
    Join,
    JoinRandom,
    Leave,
    Play,
    Rematch,
    Remove,
    Start,
)


class Player(Client):
    """After the end it stays at its table, for a rematch, until it enters another room."""

    def __init__(self, connection: RemoteClient, lobby: Lobby, dialect: Dialect) -> None:
        self._connection = connection
        self._lobby = lobby
        self._dialect = dialect
        self._arrival: rooms.Arrival | None = None
        self._joining: Join | None = None
        self._opted_in = False  # after the end, when the record can no longer say so

    @property
    def address(self) -> str:  # type: ignore[override]
        return self._connection.address

    @property
    def match(self) -> OkeyMatch | None:
        return None if self._arrival is None else self._arrival.match

    @property
    def playing(self) -> bool:
        return (match := self.match) is not None and match.state.ending is None

    @property
    def extended(self) -> bool:
        """Whether it may be sent the kinds of message that the original protocol lacks."""
        arrival, match = self._arrival, self.match
        person = match.state.people.get(arrival.seat) if arrival and match else None
        return self._opted_in or (person is not None and person.extended)

    @property
    def is_patient(self) -> bool:
        """A client of another node waits there."""
        return False

    async def enter(self, entry: Entry) -> None:
        self.make_free()
        lobby, wishes = self._lobby, entry.wishes
        arrival = lobby.rooms.identify(self, wishes.player_key, name=wishes.name)
        self._arrival = arrival
        try:
            match entry:
                case Create(bots, choices):
                    arrival.wishes = Asked(wishes, choices, bots)
                    await lobby.rooms.open(arrival)
                case JoinRandom(choices):
                    arrival.wishes = Asked(wishes, choices)
                    await lobby.join_random(arrival)
                case Join(number, token):
                    arrival.wishes = Asked(wishes, invited=True)
                    arrival.token, self._joining = token, entry
                    if (result := await lobby.join(arrival, number)) and token is not None:
                        self.say(*self._dialect.welcome(result, token, 0))
                        self._connection.dismiss()
        finally:
            self._joining = None
            if arrival.match is None:
                self.leave()

    def handle(self, request: AtTable) -> Awaitable[object] | None:
        arrival = self._arrival
        if arrival is None or (match := arrival.match) is None:
            raise not_seated()
        if not isinstance(request, Play):
            return self._ask(match, arrival, request)
        if match.state.ending or request.number not in (match.state.room.number, None):
            raise not_seated()
        moved: Awaitable[object] = match.move(arrival, request.move)
        return moved

    def make_free(self) -> None:
        if self.playing:
            raise Refusal("second-room", "you have a seat already; finish that game, or leave it")
        if self.match is not None:
            self.freed()

    def leave(self, *, dropped: bool = False) -> None:
        arrival, self._arrival = self._arrival, None
        if arrival is not None:
            self._lobby.leave(arrival, dropped=dropped)

    def seated(self, match: OkeyMatch, seat: int) -> None:
        self._opted_in = False
        view, join = match.view_for(seat), self._joining
        token = (join and join.token) or match.state.people[seat].token
        rejoined = join and (join.token or view.deal) and not view.ending
        with_state = bool(join and rejoined and (join.wishes.name or join.wishes.declare))
        self.say(*self._dialect.welcome(view, token, _seconds(match), with_state=with_state))

    def unseated(self, refusal: Refusal) -> None:
        self.leave()
        if refusal.code in ("removed", "withdrawn"):
            self.say(messages.error(refusal))
            self._connection.dismiss()
        else:
            self._connection.dismiss(refusal)

    def freed(self) -> None:
        self.leave()
        self._connection.dismiss()

    def remind(self) -> None:
        if self._arrival is not None and (match := self.match) is not None:
            self.player_joined(self._arrival.seat, match.view_for(self._arrival.seat))

    def tell(self, event: Event, view: SeatView) -> None:
        if self._arrival is None or (match := self._arrival.match) is None:
            return
        to_move = view.deal is not None and view.deal.turn == view.seat
        for message in self._dialect.report(event, view, _seconds(match) if to_move else 0):
            self._connection.send(message)
        if view.ending is not None:
            self._lobby.offer_rematch(match)
            if not self.extended:
                self._connection.dismiss()

    def player_joined(self, seat: int, view: SeatView) -> None:
        if self.playing or self.extended:
            self.say(messages.joined(seat, view))

    def player_gone(self, seat: int, for_good: bool) -> None:
        if for_good and self.extended:
            self.say(messages.left(seat))
        elif self.playing or self.extended:
            self.say(messages.disconnected(seat))

    def say(self, *said: JSONObject) -> None:
        for message in said:
            self._connection.send(messages.encode(message))

    async def _ask(self, match: OkeyMatch, arrival: rooms.Arrival, request: AtTable) -> None:
        seat = arrival.seat
        match request:
            case Leave():
                await match.give_up(arrival)
                self.say(messages.left(seat))
                self._lobby.left(match)
                self.freed()
            case Rematch():
                if self.playing:
                    raise Refusal("not-over", "this game is not over; ask for a rematch at its end")
                self._opted_in = True
                self._lobby.ask_rematch(match, seat)
            case Chat(text):
                match.spend_chat(seat)
                await self._opt_in(match, arrival)
                for client in match.players().values():
                    if client.extended:
                        client.say(messages.chat(seat, text))
            case AskState():
                await self._opt_in(match, arrival)
                self.say(self._dialect.state(match.view_for(seat), _seconds(match)))
            case Start():
                await match.start_as_host(arrival)
            case Remove(other):
                await match.remove_as_host(arrival, other)

    async def _opt_in(self, match: OkeyMatch, arrival: rooms.Arrival) -> None:
        if not self.extended:
            await match.opt_in(arrival)
            self._opted_in = True


def _seconds(match: OkeyMatch) -> int:
    return ceil(round(match.seconds_left or 0, 3))
