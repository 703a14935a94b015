"""Passing a client through to the node that owns its room. A single node never does."""

from boardsvc.core.interfaces.cluster import ForwardedSession, Peer, RemoteClient, Unreachable
from boardsvc.core.refusal import Refusal
from boardsvc.games.okey.match import not_seated
from boardsvc.games.okey.protocol.player import Player, second_room
from boardsvc.games.okey.record import RECORD
from boardsvc.games.okey.wire.requests import Join, Play, Request, read_request, write_request


class Passage:
    """At the client's node, which keeps the connection, with its framing, pace and limits."""

    def __init__(self, connection: RemoteClient) -> None:
        self.address = connection.address
        self.seated = False
        self._connection = connection
        self._visit: ForwardedSession | None = None

    async def join(self, owner: Peer, join: Join) -> None:
        self._number = join.number
        self._visit = await owner.open_session(RECORD.kind, self)
        try:
            await self._visit.handle(write_request(join))
        except Refusal:
            self.leave()
            raise
        self.seated = self._visit is not None

    async def handle(self, request: Request) -> None:
        if self._visit is None:
            raise Unreachable()
        if not isinstance(request, Play):
            raise second_room()
        if request.number != self._number:
            raise not_seated()
        await self._visit.handle(write_request(request))

    def leave(self) -> None:
        visit, self._visit, self.seated = self._visit, None, False
        if visit is not None:
            visit.leave()

    def send(self, message: bytes) -> None:
        self._connection.send(message)

    def dismiss(self, refusal: Refusal | None = None) -> None:
        self.leave()
        self._connection.dismiss(refusal)


class Guest:
    """At the owner."""

    def __init__(self, player: Player) -> None:
        self._player = player

    async def handle(self, request: bytes) -> None:
        await self._player.handle(read_request(request))

    def leave(self) -> None:
        self._player.leave()
