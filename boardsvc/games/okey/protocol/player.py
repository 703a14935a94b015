"""One client as its room sees it, whether it is connected to this node or to another."""

from collections.abc import Awaitable, Callable

from boardsvc.core.interfaces.cluster import RemoteClient
from boardsvc.core.refusal import Refusal
from boardsvc.core.text.json import JSONObject
from boardsvc.games.okey.lobby.rooms import Lobby
from boardsvc.games.okey.match import OkeyMatch, not_seated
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
)


class Player:
    """After the end it stays at its table, for a rematch, until it enters another room."""

    def __init__(
        self,
        connection: RemoteClient,
        lobby: Lobby,
        dialect: Dialect,
        engage: Callable[[str, int], None] = lambda role, match_id: None,
    ) -> None:
        self._connection = connection
        self._lobby = lobby
        self._dialect = dialect
        self._engage = engage
        self._match: OkeyMatch | None = None
        self._seat = 0
        self._joining: Join | None = None
        self._opted_in = False  # after the end, when the record can no longer say so

    @property
    def address(self) -> str:
        return self._connection.address

    @property
    def playing(self) -> bool:
        return self._match is not None and self._match.state.ending is None

    @property
    def extended(self) -> bool:
        """Whether it may be sent the kinds of message that the original protocol lacks."""
        person = self._match.state.people.get(self._seat) if self._match else None
        return self._opted_in or (person is not None and person.extended)

    async def enter(self, entry: Entry) -> None:
        self.make_free()
        match entry:
            case Create(bots, choices, wishes):
                await self._lobby.create(self, bots, choices, wishes)
            case JoinRandom(choices, wishes):
                await self._lobby.join_random(self, choices, wishes)
            case Join(number, token, wishes):
                self._joining = entry
                try:
                    result = await self._lobby.join(self, number, token, wishes)
                finally:
                    self._joining = None
                if result is not None and token is not None:
                    self._say(*self._dialect.welcome(result, token, 0))
                    self._connection.dismiss()

    def handle(self, request: AtTable) -> Awaitable[object] | None:
        match = self._match
        if match is None:
            raise not_seated()
        if not isinstance(request, Play):
            return self._ask(match, request)
        if match.state.ending or request.number not in (match.state.room.number, None):
            raise not_seated()
        return match.move(self, request.move)

    def make_free(self) -> None:
        if self.playing:
            raise Refusal("second-room", "you have a seat already; finish that game, or leave it")
        if self._match is not None:
            self.leave()
            self.freed()

    def leave(self) -> None:
        match, self._match = self._match, None
        if match is not None:
            self._lobby.leave(match, self)

    def seated(self, match: OkeyMatch, seat: int) -> None:
        self._match, self._seat, self._opted_in = match, seat, False
        self._engage(f"player {seat}", match.id)
        view, join = match.view_for(seat), self._joining
        token = (join and join.token) or match.state.people[seat].token
        rejoined = join and (join.token or view.deal)
        with_state = bool(join and rejoined and (join.wishes.name or join.wishes.declare))
        self._say(*self._dialect.welcome(view, token, match.seconds_left, with_state=with_state))

    def unseated(self, refusal: Refusal) -> None:
        self._match = None
        self._connection.dismiss(refusal)

    def freed(self) -> None:
        self._match = None
        self._connection.dismiss()

    def tell(self, event: Event, view: SeatView) -> None:
        if (match := self._match) is None:
            return
        to_move = view.deal is not None and view.deal.turn == view.seat
        for message in self._dialect.report(event, view, match.seconds_left if to_move else 0):
            self._connection.send(message)
        if view.ending is not None:
            self._lobby.offer_rematch(match)
            if not self.extended:
                self._connection.dismiss()

    def refused(self, refusal: Refusal) -> None:
        self._say(messages.error(refusal))

    def player_joined(self, seat: int, view: SeatView) -> None:
        self._say(messages.joined(seat, view))

    def player_disconnected(self, seat: int) -> None:
        if self.playing or self.extended:
            self._say(messages.disconnected(seat))

    def player_left(self, seat: int) -> None:
        if self.extended:
            self._say(messages.left(seat))
        else:
            self.player_disconnected(seat)

    def player_said(self, seat: int, text: str) -> None:
        if self.extended:
            self._say(messages.chat(seat, text))

    def player_wants_rematch(self, seat: int) -> None:
        if self.extended:
            self._say(messages.wants_rematch(seat))

    async def _ask(self, match: OkeyMatch, request: AtTable) -> None:
        seat = self._seat
        match request:
            case Leave():
                await match.give_up(self)
                self._say(messages.left(seat))
                self._lobby.left(match)
                self.freed()
            case Rematch():
                if self.playing:
                    raise Refusal("not-over", "this game is not over; ask for a rematch at its end")
                self._opted_in = True
                self._lobby.ask_rematch(match, seat)
            case Chat(text):
                match.chat_limit.spend(seat)
                await self._opt_in(match)
                for client in match.players():
                    client.player_said(seat, text)
            case AskState():
                await self._opt_in(match)
                self._say(self._dialect.state(match.view_for(seat), match.seconds_left))

    async def _opt_in(self, match: OkeyMatch) -> None:
        if not self.extended:
            await match.opt_in(self)
            self._opted_in = True

    def _say(self, *said: JSONObject) -> None:
        for message in said:
            self._connection.send(messages.encode(message))
