"""A game's TCP wire carried over the HTTP port, so that a page is a client like any other.

It goes over a WebSocket, or else one POST brings the server's bytes as events, and more POSTs
send the client's.
"""

import secrets
from collections.abc import Iterable, Sequence
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.error import ConnectionDone
from twisted.internet.interfaces import (
    IAddress,
    IConsumer,
    IPushProducer,
    IReactorTime,
    ITransport,
)
from twisted.internet.protocol import Protocol
from twisted.python.failure import Failure
from twisted.web import http
from twisted.web.resource import Resource
from zope.interface import implementer

from boardsvc.core.connection import Connection, Connections
from boardsvc.core.http import Exchange, Routes, json_app
from boardsvc.core.ports import sockets
from boardsvc.core.refusal import Refusal, Unavailable, quote
from boardsvc.core.scheduling.tasks import Timer
from boardsvc.web import websocket
from boardsvc.web.served_game import ServedGame
from boardsvc.web.stream import Stream, event_bytes, feeding, require_feed

FEED_PREFIX = "/api/v1/wires"
SOCKET_PREFIX = "/api/v1/ws"


@implementer(ITransport, IConsumer)
class Wire:
    """The transport of a game's protocol. It has room for output only while the page reads."""

    def __init__(self, request: Exchange, carrier: "Stream | GameSocket") -> None:
        self._peer: IAddress = request.getClientAddress()
        self._host: IAddress = request.transport.getHost()
        self._carrier = carrier

    def write(self, data: bytes) -> None:
        raise NotImplementedError

    def loseConnection(self) -> None:
        raise NotImplementedError

    def writeSequence(self, data: Iterable[bytes]) -> None:
        self.write(b"".join(data))

    def getPeer(self) -> IAddress:
        return self._peer

    def getHost(self) -> IAddress:
        return self._host

    def registerProducer(self, producer: Any, streaming: bool) -> None:
        self._carrier.producer = producer

    def unregisterProducer(self) -> None:
        self._carrier.producer = None


class FeedWire(Wire):
    def __init__(
        self, request: Exchange, feed: Stream, protocol: Protocol, clock: IReactorTime
    ) -> None:
        super().__init__(request, feed)
        self.protocol = protocol
        self.reading = True
        self.hung_up: Deferred[None] = Deferred()
        self._request = request
        if isinstance(protocol, Connection):
            protocol.on_seated = self._tell_seat
        self._closing = False
        # As with a socket, the protocol hears of the end in a later turn.
        self._end = Timer(clock, lambda: self.hung_up.callback(None))

    def write(self, data: bytes) -> None:
        if not self._closing:
            self._request.write(event_bytes("data", data.decode("latin-1")))

    def loseConnection(self) -> None:
        if not self._closing:
            self._closing = True
            self._end.start(0)

    def abortConnection(self) -> None:
        if not self._closing:
            self._closing = True
            sockets.abort(self._request.transport)

    def pauseProducing(self) -> None:
        self.reading = False

    def resumeProducing(self) -> None:
        self.reading = True

    def lost(self) -> None:
        self._closing = True
        self._end.cancel()
        self.protocol.connectionLost(Failure(ConnectionDone()))

    def _tell_seat(self, role: str, match_id: int) -> None:
        """No wire names its match's public id, and a page needs that to show the game."""
        if not self._closing:
            self._request.write(event_bytes("seat", {"role": role, "match": match_id}))


class SocketWire(Wire):
    _carrier: "GameSocket"

    @property
    def disconnecting(self) -> bool:  # Twisted's LineReceiver asks
        return self._carrier.closing

    def write(self, data: bytes) -> None:
        protocol = self._carrier.protocol
        for message in protocol.frames(data) if isinstance(protocol, Connection) else (data,):
            try:
                self._carrier.send(message.decode())
            except UnicodeDecodeError:
                self._carrier.send(message)

    def loseConnection(self) -> None:
        self._carrier.close()

    def abortConnection(self) -> None:
        self._carrier.abort()

    def pauseProducing(self) -> None:
        self._carrier.set_reading(False)

    def resumeProducing(self) -> None:
        self._carrier.set_reading(True)


class GameSocket(websocket.WebSocket):
    """What comes in is a stream of bytes, however it is framed. Each message out is one frame."""

    def __init__(self, request: Exchange, connections: Connections, protocol: Protocol) -> None:
        super().__init__(request, connections)
        self.protocol = protocol
        self.producer: IPushProducer | None = None

    def opened(self) -> None:
        if isinstance(self.protocol, Connection):
            self.protocol.use_frames()
            self.connections.remove(self.channel)  # the game's protocol counts itself
        self.protocol.makeConnection(SocketWire(self.request, self))

    def received(self, message: str | bytes) -> None:
        if message:
            self.protocol.dataReceived(message.encode() if isinstance(message, str) else message)

    def expel(self, refusal: Refusal) -> None:
        if isinstance(self.protocol, Connection):
            self.set_reading(False)
            self.protocol.expel(refusal)
        else:
            super().expel(refusal)

    def closed(self) -> None:
        self.protocol.connectionLost(Failure(ConnectionDone()))

    def pauseProducing(self) -> None:
        super().pauseProducing()
        if self.producer is not None:
            self.producer.pauseProducing()

    def resumeProducing(self) -> None:
        super().resumeProducing()
        if self.producer is not None and not self.output_is_full:
            self.producer.resumeProducing()


class WireRoutes:
    app = json_app({"no-wire": http.NOT_FOUND, **websocket.STATUSES})

    def __init__(self, served: Sequence[ServedGame], connections: Connections) -> None:
        self._factories = {s.kind: s.service.factory for s in served if s.service.factory}
        self._connections = connections
        # Each is a connection, and so is within the limit on those.
        self._wires: dict[tuple[str, str], FeedWire] = {}
        self.routes = Routes((FEED_PREFIX, SOCKET_PREFIX), self.app, cors=True)

    @app.route(f"{SOCKET_PREFIX}/<kind>", methods=["GET"])
    def upgrade(self, request: Exchange, kind: str) -> Resource:
        return GameSocket(request, self._connections, self._build(request, kind)).accept()

    @app.route(f"{FEED_PREFIX}/<kind>", methods=["POST"])
    async def connect(self, request: Exchange, kind: str) -> bytes:
        protocol, clock = self._build(request, kind), self._connections.clock
        require_feed(request)
        key = secrets.token_urlsafe(16)
        with feeding(request, clock) as feed:
            request.write(event_bytes("open", {"key": key}))
            wire = self._wires[kind, key] = FeedWire(request, feed, protocol, clock)
            try:
                protocol.makeConnection(wire)
                await wire.hung_up
            finally:
                del self._wires[kind, key]
                wire.lost()
        return event_bytes("end", None)

    @app.route(f"{FEED_PREFIX}/<kind>/<key>", methods=["POST"])
    def send(self, request: Exchange, kind: str, key: str) -> bytes:
        if (wire := self._wires.get((kind, key))) is None:
            raise Refusal("no-wire", "that wire is closed; open a new one")
        if not wire.reading:
            raise Unavailable("too-fast", "the game is still reading what you sent; wait a little")
        if request.body:
            wire.protocol.dataReceived(request.body)
        return request.reply({})

    def _build(self, request: Exchange, kind: str) -> Protocol:
        if kind not in self._factories:
            raise Refusal("no-wire", f"no game called {quote(kind)} is served over TCP here")
        protocol: Protocol | None = self._factories[kind].buildProtocol(request.getClientAddress())
        if protocol is None:
            raise Unavailable("no-room", f"{kind} takes no connection just now")
        return protocol
