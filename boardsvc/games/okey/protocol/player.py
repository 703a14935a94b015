"""One client as its room sees it, whether it is connected to this node or to another."""

from collections.abc import Callable

from boardsvc.core.interfaces.cluster import RemoteClient
from boardsvc.core.jsontext import JSONObject
from boardsvc.core.refusal import Refusal
from boardsvc.games.okey.lobby.rooms import Lobby
from boardsvc.games.okey.match import OkeyMatch, not_seated
from boardsvc.games.okey.rules.events import Event
from boardsvc.games.okey.rules.table import Table
from boardsvc.games.okey.wire import messages
from boardsvc.games.okey.wire.requests import Create, Join, JoinRandom, Play, Request


def second_room() -> Refusal:
    return Refusal("second-room", "you have a seat already; finish that game, or connect again")


class Player:
    def __init__(
        self,
        connection: RemoteClient,
        lobby: Lobby,
        dialect: messages.Dialect,
        engage: Callable[[str, int], None] = lambda role, match_id: None,
    ) -> None:
        self.match: OkeyMatch | None = None
        self._connection = connection
        self._lobby = lobby
        self._dialect = dialect
        self._engage = engage

    @property
    def address(self) -> str:
        return self._connection.address

    async def handle(self, request: Request) -> None:
        match request:
            case Play(number, move):
                if self.match is None or self.match.state.number != number:
                    raise not_seated()
                await self.match.move(self, move)
            case _ if self.match is not None:
                raise second_room()
            case Create(bots):
                await self._lobby.create(self, bots)
            case Join(number, token):
                await self._lobby.join(self, number, token)
            case JoinRandom():
                await self._lobby.join_random(self)

    def leave(self) -> None:
        if self.match is not None:
            self._lobby.leave(self.match, self)

    def seated(self, match: OkeyMatch, seat: int) -> None:
        self.match = match
        self._engage(f"player {seat}", match.id)
        self._say(*self._dialect.welcome(match.state, seat))

    def unseated(self, refusal: Refusal) -> None:
        self.match = None
        self._connection.dismiss(refusal)

    def witness(self, event: Event, table: Table, seat: int) -> None:
        self._say(*self._dialect.report(event, table, seat))
        if table.ending is not None:
            self.match = None
            self._connection.dismiss()

    def player_joined(self, seat: int) -> None:
        self._say(messages.joined(seat))

    def player_disconnected(self, seat: int) -> None:
        self._say(messages.disconnected(seat))

    def _say(self, *said: JSONObject) -> None:
        for message in said:
            self._connection.send(messages.encode(message))
