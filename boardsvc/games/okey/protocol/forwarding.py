"""Forwarding a client to the node that owns its room. A single node never does."""

from boardsvc.core.interfaces.cluster import ForwardedSession, Peer, RemoteClient, Unreachable
from boardsvc.core.refusal import Refusal
from boardsvc.games.okey.protocol.player import Player
from boardsvc.games.okey.record import RECORD
from boardsvc.games.okey.wire.requests import (
    AtTable,
    Entry,
    Join,
    JoinRandom,
    read_request,
    write_request,
)

# In place of a request: the client wants another room, which it may have if this game is over.
_MAKE_FREE = b"free"


class Forwarder:
    """At the client's node, which keeps the connection, with its framing, pace and limits."""

    def __init__(self, connection: RemoteClient) -> None:
        self.address = connection.address
        self.seated = False
        self._connection = connection
        self._session: ForwardedSession | None = None

    async def join(self, owner: Peer, join: Join | JoinRandom) -> None:
        self._session = await owner.open_session(RECORD.kind, self)
        try:
            await self._forward(write_request(join))
        except Refusal:
            self.leave()
            raise
        self.seated = self._session is not None

    async def handle(self, request: AtTable) -> None:
        await self._forward(write_request(request))

    async def make_free(self) -> None:
        await self._forward(_MAKE_FREE)

    def leave(self) -> None:
        session, self._session, self.seated = self._session, None, False
        if session is not None:
            session.leave()

    def send(self, message: bytes) -> None:
        self._connection.send(message)

    def dismiss(self, refusal: Refusal | None = None) -> None:
        self.leave()
        self._connection.dismiss(refusal)

    async def _forward(self, request: bytes) -> None:
        if self._session is None:
            raise Unreachable()
        await self._session.handle(request)


class OwnerSession:
    """At the owner."""

    def __init__(self, player: Player) -> None:
        self._player = player

    async def handle(self, request: bytes) -> None:
        if request == _MAKE_FREE:
            self._player.make_free()
        elif isinstance(command := read_request(request), Entry):
            await self._player.enter(command)
        elif isinstance(command, AtTable) and (waiting := self._player.handle(command)):
            await waiting

    def leave(self) -> None:
        self._player.leave(dropped=True)
