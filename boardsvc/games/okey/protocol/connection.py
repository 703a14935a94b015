"""One client's TCP connection."""

from attrs import frozen
from twisted.internet.interfaces import IAddress
from twisted.internet.protocol import Factory
from twisted.internet.task import deferLater

from boardsvc.core.commands import BYTES_PER_TURN, CommandConnection
from boardsvc.core.connection import Connections
from boardsvc.core.interfaces.cluster import OwnedByAnotherNode, Unreachable
from boardsvc.core.interfaces.journal import LeaseLost
from boardsvc.core.refusal import Refusal, Unavailable
from boardsvc.games.okey.lobby.rooms import Lobby
from boardsvc.games.okey.protocol.passage import Passage
from boardsvc.games.okey.protocol.player import Player
from boardsvc.games.okey.rules.turns import Throw
from boardsvc.games.okey.wire import messages
from boardsvc.games.okey.wire.framing import Framer
from boardsvc.games.okey.wire.requests import Join, Play, Request, RequestParser

# A join outwaits the lease of a node that has gone.
JOIN_WITHIN = 15.0
JOIN_AGAIN_AFTER = 0.25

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
        self._player = Player(self, lobby, manners.dialect, self.engage)
        self._passage: Passage | None = None
        self._lookahead = Framer(self._use_lines)
        self._lookahead_left = BYTES_PER_TURN
        if manners.lines:
            self._use_lines()

    def opened(self) -> None:
        self.write_through()
        if self._manners.greeting:
            self.send(messages.encode(messages.GREETING))

    def received(self, data: bytes) -> None:
        # The parser waits while a command is handled, and so would see a newline that came in a
        # packet of its own only after the reply had gone.
        if self._lookahead_left > 0:
            self._lookahead.feed(data[: self._lookahead_left])
            self._lookahead_left -= len(data)
        super().received(data)

    async def handle(self, command: Request) -> None:
        if self._passage is not None:
            await self._passage.handle(command)
        elif isinstance(command, Join):
            await self._join(command)
        else:
            await self._player.handle(command)

    def size_of(self, command: Request) -> int:
        match command:
            case Join(token=str(token)):
                return len(token)
            case Play(move=Throw(kept)):
                return len(kept) * _BYTES_A_TILE
        return 0

    def explain(self, refusal: Refusal) -> None:
        self.send(messages.encode(messages.error(refusal)))

    def say_goodbye(self) -> None:
        seated = self._player.match or self._passage
        cure = "join with your game_id and token" if seated else "connect again"
        self.explain(
            Unavailable("shutdown", f"the server is shutting down; {cure} when it is back")
        )

    def departed(self) -> None:
        (self._passage or self._player).leave()

    def dismiss(self, refusal: Refusal | None = None) -> None:
        self._passage = None
        if refusal is None:
            self.disengage()
        else:
            self.expel(refusal)

    async def _join(self, join: Join) -> None:
        deadline = self.clock.seconds() + JOIN_WITHIN
        while True:
            try:
                return await self._join_once(join)
            except (LeaseLost, Unreachable):
                await deferLater(self.clock, JOIN_AGAIN_AFTER)
                # A client that has hung up may be back in its seat, by another connection.
                if self._ended or self.closing or self.clock.seconds() >= deadline:
                    raise

    async def _join_once(self, join: Join) -> None:
        try:
            await self._player.handle(join)
        except OwnedByAnotherNode as elsewhere:
            await self._pass_through(elsewhere, join)

    async def _pass_through(self, elsewhere: OwnedByAnotherNode, join: Join) -> None:
        passage = Passage(self)
        with self._lobby.joining_elsewhere(self.address, join.token):
            await passage.join(elsewhere.owner, join)
        if passage.seated:
            self._passage = passage
            self.engage("player at another node", elsewhere.match_id)

    def _use_lines(self) -> None:
        self.send_queue.end_lines()


class OkeyFactory(Factory[OkeyProtocol]):
    def __init__(self, connections: Connections, lobby: Lobby, manners: Manners) -> None:
        self._connections = connections
        self._lobby = lobby
        self._manners = manners

    def buildProtocol(self, addr: IAddress | None) -> OkeyProtocol:
        return OkeyProtocol(self._connections, self._lobby, self._manners)
