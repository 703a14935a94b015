"""One client's TCP connection."""

from attrs import frozen
from twisted.internet.interfaces import IAddress
from twisted.internet.protocol import Factory

from boardsvc.core.commands import BYTES_PER_TURN, CommandConnection
from boardsvc.core.connection import Connections
from boardsvc.core.jsontext import JSONObject
from boardsvc.core.refusal import Refusal, Unavailable
from boardsvc.games.okey.lobby import Lobby
from boardsvc.games.okey.match import OkeyMatch, not_seated
from boardsvc.games.okey.rules.events import Event
from boardsvc.games.okey.rules.table import Table
from boardsvc.games.okey.rules.turns import Throw
from boardsvc.games.okey.wire import messages
from boardsvc.games.okey.wire.framing import Framer
from boardsvc.games.okey.wire.requests import Create, Join, JoinRandom, Play, Request, RequestParser

_BYTES_A_TILE = 64


@frozen
class Manners:
    """How the server speaks on this port."""

    dialect: messages.Dialect
    greeting: bool
    lines: bool
    gap: float


class OkeyProtocol(CommandConnection[Request]):
    kind = "okey"

    def __init__(self, connections: Connections, lobby: Lobby, manners: Manners) -> None:
        super().__init__(connections, RequestParser(self._use_lines), manners.gap)
        self._lobby = lobby
        self._manners = manners
        self._match: OkeyMatch | None = None
        self._lookahead = Framer(self._use_lines)
        self._lookahead_left = BYTES_PER_TURN
        if manners.lines:
            self._use_lines()

    def opened(self) -> None:
        if self._manners.greeting:
            self._say(messages.GREETING)

    def received(self, data: bytes) -> None:
        # The parser waits while a command is handled, and so would see a newline that came in a
        # packet of its own only after the reply had gone.
        if self._lookahead_left > 0:
            self._lookahead.feed(data[: self._lookahead_left])
            self._lookahead_left -= len(data)
        super().received(data)

    async def handle(self, command: Request) -> None:
        match command:
            case Play(number, move):
                if self._match is None or self._match.state.number != number:
                    raise not_seated()
                await self._match.move(self, move)
            case _ if self._match is not None:
                raise Refusal(
                    "second-room", "you have a seat already; finish that game, or connect again"
                )
            case Create(bots):
                await self._lobby.create(self, bots)
            case Join(number, token):
                await self._lobby.join(self, number, token)
            case JoinRandom():
                await self._lobby.join_random(self)

    def size_of(self, command: Request) -> int:
        match command:
            case Join(token=str(token)):
                return len(token)
            case Play(move=Throw(kept)):
                return len(kept) * _BYTES_A_TILE
        return 0

    def explain(self, refusal: Refusal) -> None:
        self._say(messages.error(refusal))

    def say_goodbye(self) -> None:
        cure = "join with your game_id and token" if self._match else "connect again"
        self.explain(
            Unavailable("shutdown", f"the server is shutting down; {cure} when it is back")
        )

    def departed(self) -> None:
        if self._match is not None:
            self._lobby.leave(self._match, self)

    def seated(self, match: OkeyMatch, seat: int) -> None:
        self._match = match
        self.engage(f"player {seat} in match {match.id}")
        self._say(*self._manners.dialect.welcome(match.state, seat))

    def replaced(self) -> None:
        self._match = None
        self.expel(Refusal("replaced", "another connection took your seat with its token"))

    def witness(self, event: Event, table: Table, seat: int) -> None:
        self._say(*self._manners.dialect.report(event, table, seat))
        if table.ending is not None:
            self._match = None
            self.disengage()

    def player_joined(self, seat: int) -> None:
        self._say(messages.joined(seat))

    def player_disconnected(self, seat: int) -> None:
        self._say(messages.disconnected(seat))

    def _use_lines(self) -> None:
        self.outbox.end_lines()

    def _say(self, *said: JSONObject) -> None:
        for message in said:
            self.send(messages.encode(message))


class OkeyFactory(Factory[OkeyProtocol]):
    def __init__(self, connections: Connections, lobby: Lobby, manners: Manners) -> None:
        self._connections = connections
        self._lobby = lobby
        self._manners = manners

    def buildProtocol(self, addr: IAddress | None) -> OkeyProtocol:
        return OkeyProtocol(self._connections, self._lobby, self._manners)
