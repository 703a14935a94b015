"""A game's TCP wire carried over a WebSocket, so that a page is a client like any other."""

import socket
from collections.abc import Iterable, Sequence
from typing import Any

from twisted.internet.error import ConnectionDone
from twisted.internet.interfaces import IAddress, IConsumer, IPushProducer, ITransport
from twisted.internet.protocol import Factory, Protocol
from twisted.python.failure import Failure
from twisted.web import http
from websockets.frames import Opcode
from zope.interface import implementer

from boardsvc.core.connection import Connection, Connections
from boardsvc.core.host import Host
from boardsvc.core.http import Exchange, Routes, json_app, typed
from boardsvc.core.ports import sockets
from boardsvc.core.refusal import Refusal, Unavailable, quote
from boardsvc.core.text.json import encode_json
from boardsvc.web import websocket
from boardsvc.web.channel import GuardedChannel
from boardsvc.web.forwarded import has_outside_name, is_forwarded
from boardsvc.web.gate import Gate
from boardsvc.web.served_game import ServedGame
from boardsvc.web.websocket import TEXT

PREFIX = "/api/v1/ws"


@implementer(ITransport, IConsumer)
class Wire:
    """The transport of a game's protocol. It has room for output only while the page reads."""

    def __init__(self, carrier: "GameSocket") -> None:
        self._socket = carrier

    @property
    def disconnecting(self) -> bool:  # Twisted's LineReceiver asks
        return self._socket.closing

    def write(self, data: bytes) -> None:
        protocol = self._socket.protocol
        messages = protocol.frames(data) if isinstance(protocol, Connection) else (data,)
        self._socket.send_all(messages, self._socket.from_console)

    def write_through(self) -> None:
        self._socket.write_through()

    def writeSequence(self, data: Iterable[bytes]) -> None:
        self.write(b"".join(data))

    def getPeer(self) -> IAddress:
        return self._socket.peer

    def getHost(self) -> IAddress:
        return self._socket.transport.getHost()

    def getHandle(self) -> socket.socket | None:
        """What a proxy's TCP acknowledges says nothing of its client."""
        return None if self._socket.is_proxied else sockets.socket_of(self._socket.transport)

    def loseConnection(self) -> None:
        self._socket.close()

    def abortConnection(self) -> None:
        self._socket.abort()

    def registerProducer(self, producer: Any, streaming: bool) -> None:
        self._socket.producer = producer

    def unregisterProducer(self) -> None:
        self._socket.producer = None

    def pauseProducing(self) -> None:
        self._socket.set_reading(False)

    def resumeProducing(self) -> None:
        self._socket.set_reading(True)


class GameSocket(websocket.WebSocket):
    """What comes in is a stream of bytes, however it is framed. Each message out is one frame.

    With the console's subprotocol the game has the binary frames alone. A text frame that comes
    is a ping, and one that goes is `{pong}`, or `{role, match, secret}`: no wire names its match's
    public id, and a page needs that to show the game.
    """

    def __init__(
        self, request: Exchange, connections: Connections, protocol: Protocol, gate: Gate
    ) -> None:
        super().__init__(request, connections)
        self.peer = request.getClientAddress()
        self.protocol: Protocol | None = protocol
        self.producer: IPushProducer | None = None
        self._gate = gate
        if request.getHeader(b"Origin") is not None:
            self.from_another_origin |= has_outside_name(request)
        self.is_proxied = is_forwarded(request)

    def opened(self, channel: GuardedChannel) -> None:
        protocol = self.protocol
        assert protocol is not None
        if isinstance(protocol, Connection):
            protocol.use_frames()
            protocol.from_another_origin = self.from_another_origin
            protocol.outside = self.outside
            if self.from_console:
                protocol.on_seated = self._tell_seat
            self.connections.remove(channel)  # the game's protocol counts itself
        protocol.makeConnection(Wire(self))

    def received(self, message: bytes, opcode: Opcode) -> None:
        if self.from_console and opcode is TEXT:
            self.send(b'{"pong":true}')
        elif message and self.protocol is not None:
            self.protocol.dataReceived(message)

    def expel(self, refusal: Refusal) -> None:
        if isinstance(self.protocol, Connection):
            self.protocol.expel(refusal)
        else:
            super().expel(refusal)

    def closed(self) -> None:
        protocol, self.protocol, self.producer = self.protocol, None, None
        if protocol is not None and protocol.connected:
            protocol.connectionLost(Failure(ConnectionDone()))

    def pauseProducing(self) -> None:
        super().pauseProducing()
        if self.producer is not None:
            self.producer.pauseProducing()

    def resumeProducing(self) -> None:
        super().resumeProducing()
        if self.producer is not None and not self.output_is_full:
            self.producer.resumeProducing()

    def _tell_seat(self, role: str, match_id: int) -> None:
        secret = self._gate.secret_of(match_id)
        self.send(encode_json({"role": role, "match": match_id, "secret": secret}))


class WireRoutes:
    app = json_app({"no-wire": http.NOT_FOUND, **websocket.STATUSES})

    def __init__(self, served: Sequence[ServedGame], host: Host, gate: Gate) -> None:
        self._plain = host.plain_wires
        self._factories = {s.kind: s.service.factory for s in served if s.service.factory}
        self._connections = host.connections
        self._gate = gate
        self.routes = Routes((PREFIX,), self.app, cors=True)

    @app.route(f"{PREFIX}/<kind>", methods=["GET"])
    @typed(internet=True, status=101, refuses=[404, 426, 503])
    def upgrade(self, request: Exchange, kind: str) -> bytes:
        """Connect to a TCP game over a WebSocket

        Text and binary frames in are one stream of bytes. Each message out is one frame: text, or
        binary if it is not UTF-8.
        """
        if kind not in self._factories:
            raise Refusal("no-wire", f"no game called {quote(kind)} is served over TCP here")
        return self._connect(request, kind, self._factories[kind])

    @app.route(f"{PREFIX}/<kind>/plain", methods=["GET"])
    @typed(internet=True, status=101, refuses=[404, 426, 503])
    def upgrade_to_plain(self, request: Exchange, kind: str) -> bytes:
        """Play a game in turns by choosing among its legal moves, in JSON over a WebSocket"""
        if kind not in self._plain:
            raise Refusal("no-wire", f"no game called {quote(kind)} has a plain wire here")
        return self._connect(request, kind, self._plain[kind])

    def _connect(self, request: Exchange, kind: str, factory: Factory[Any]) -> bytes:
        if (protocol := factory.buildProtocol(request.getClientAddress())) is None:
            raise Unavailable("no-room", f"{kind} takes no connection just now")
        return GameSocket(request, self._connections, protocol, self._gate).accept(request)
