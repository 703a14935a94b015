"""A game's TCP wire carried over HTTP, so that a page is a client like any other.

One POST holds the connection and brings the server's bytes as events; more POSTs send bytes.
"""

import secrets
from collections.abc import Iterable, Sequence
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.error import ConnectionDone
from twisted.internet.interfaces import IAddress, IConsumer, IReactorTime, ITransport
from twisted.internet.protocol import Protocol
from twisted.python.failure import Failure
from twisted.web import http
from zope.interface import implementer

from boardsvc.core.connection import Connection
from boardsvc.core.http import Exchange, Routes, json_app
from boardsvc.core.ports import sockets
from boardsvc.core.refusal import Refusal, Unavailable, quote
from boardsvc.core.scheduling.tasks import Timer
from boardsvc.web.served_game import ServedGame
from boardsvc.web.stream import Stream, event_bytes, feeding, require_feed

PREFIX = "/api/v1/wires"


@implementer(ITransport, IConsumer)
class Wire:
    """The transport of a game's protocol. It has room for output only while the page reads."""

    def __init__(
        self, request: Exchange, feed: Stream, protocol: Protocol, clock: IReactorTime
    ) -> None:
        self.protocol = protocol
        self.reading = True
        self.hung_up: Deferred[None] = Deferred()
        self._request = request
        self._feed = feed
        self._peer: IAddress = request.getClientAddress()
        if isinstance(protocol, Connection):
            protocol.on_seated = self._tell_seat
        self._closing = False
        # As with a socket, the protocol hears of the end in a later turn.
        self._end = Timer(clock, self._finish)

    def write(self, data: bytes) -> None:
        if not self._closing:
            self._request.write(event_bytes("data", data.decode("latin-1")))

    def writeSequence(self, data: Iterable[bytes]) -> None:
        self.write(b"".join(data))

    def loseConnection(self) -> None:
        if not self._closing:
            self._closing = True
            self._end.start(0)

    def abortConnection(self) -> None:
        if not self._closing:
            self._closing = True
            sockets.abort(self._request.transport)

    def getPeer(self) -> IAddress:
        return self._peer

    def getHost(self) -> IAddress:
        return self._request.transport.getHost()

    def registerProducer(self, producer: Any, streaming: bool) -> None:
        self._feed.producer = producer

    def unregisterProducer(self) -> None:
        self._feed.producer = None

    def pauseProducing(self) -> None:
        self.reading = False

    def resumeProducing(self) -> None:
        self.reading = True

    def lost(self) -> None:
        self._closing = True
        self._end.cancel()
        self.protocol.connectionLost(Failure(ConnectionDone()))

    def _finish(self) -> None:
        self.hung_up.callback(None)

    def _tell_seat(self, role: str, match_id: int) -> None:
        """No wire names its match's public id, and a page needs that to show the game."""
        if not self._closing:
            self._request.write(event_bytes("seat", {"role": role, "match": match_id}))


class WireRoutes:
    app = json_app({"no-wire": http.NOT_FOUND})

    def __init__(self, served: Sequence[ServedGame], clock: IReactorTime) -> None:
        self._factories = {s.kind: s.service.factory for s in served if s.service.factory}
        self._clock = clock
        # Each is a connection, and so is within the limit on those.
        self._wires: dict[tuple[str, str], Wire] = {}
        self.routes = Routes((PREFIX,), self.app)

    @app.route(f"{PREFIX}/<kind>", methods=["POST"])
    async def connect(self, request: Exchange, kind: str) -> bytes:
        if kind not in self._factories:
            raise Refusal("no-wire", f"no game called {quote(kind)} is served over TCP here")
        require_feed(request)
        protocol = self._factories[kind].buildProtocol(request.getClientAddress())
        if protocol is None:
            raise Unavailable("no-room", f"{kind} takes no connection just now")
        key = secrets.token_urlsafe(16)
        with feeding(request, self._clock) as feed:
            request.write(event_bytes("open", {"key": key}))
            wire = self._wires[kind, key] = Wire(request, feed, protocol, self._clock)
            try:
                protocol.makeConnection(wire)
                await wire.hung_up
            finally:
                del self._wires[kind, key]
                wire.lost()
        return event_bytes("end", None)

    @app.route(f"{PREFIX}/<kind>/<key>", methods=["POST"])
    def send(self, request: Exchange, kind: str, key: str) -> bytes:
        if (wire := self._wires.get((kind, key))) is None:
            raise Refusal("no-wire", "that wire is closed; open a new one")
        if not wire.reading:
            raise Unavailable("too-fast", "the game is still reading what you sent; wait a little")
        if request.body:
            wire.protocol.dataReceived(request.body)
        return request.reply({})
