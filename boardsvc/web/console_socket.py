"""The console's one WebSocket, which carries any number of requests side by side.

A browser keeps only six connections to a host for all its windows, and a feed would hold one.
Each request goes to the ordinary routes, so a game's own feeds need nothing more.
"""

import secrets
from collections.abc import Iterable, Sequence
from http import HTTPStatus
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.error import ConnectionDone
from twisted.internet.interfaces import IAddress, IConsumer, IPushProducer, IReactorTime, ITransport
from twisted.internet.protocol import Protocol
from twisted.python.failure import Failure
from twisted.web import http
from twisted.web.http_headers import Headers
from zope.interface import implementer

from boardsvc.core.connection import Connection, Connections
from boardsvc.core.http import Exchange, Routes, feeds, json_app, typed
from boardsvc.core.http.feeds import EVENT_STREAM, Event, streaming
from boardsvc.core.ports import sockets
from boardsvc.core.refusal import Refusal, Unavailable, quote
from boardsvc.core.scheduling.tasks import Timer
from boardsvc.core.text.json import JSONObject, decode_json, encode_json
from boardsvc.web import websocket
from boardsvc.web.channel import GuardedRequest
from boardsvc.web.served_game import ServedGame

PATH = "/api/v1/console"
MAX_REQUESTS = 32
#: GETs other than feeds that are answered at a time. A request under way is a hundred objects for
#: the garbage collector to walk, and one that waits is only its message.
MAX_GETS = 2
ID_BYTES = 4


class ConsoleSocket(websocket.WebSocket):
    """In, as JSON: `{id, method, path, body?, token?, feed?}`, `{id, cancel}`, or `{ping}`.

    Out: `{id, status, why}`, then the body in binary frames that begin with the id, and then
    `{id, end}`, which is false if the reply broke off. `{pong}` answers a ping.
    """

    def __init__(self, request: Exchange, connections: Connections) -> None:
        super().__init__(request, connections)
        self.channels: dict[int, _Channel] = {}
        self._waiting_gets: dict[int, JSONObject] = {}
        self._running_gets: set[int] = set()
        self.request = request
        self.gate = request.site.gate

    def received(self, message: bytes, opcode: object) -> None:
        try:
            self._handle(decode_json(message))
        except Refusal as refusal:
            self.expel(refusal)

    def closed(self) -> None:
        self._waiting_gets.clear()
        for channel in list(self.channels.values()):
            channel.cancel()

    def forget(self, request_id: int) -> None:
        self.channels.pop(request_id, None)
        if request_id in self._running_gets:
            self._running_gets.remove(request_id)
            if self._waiting_gets:
                self.connections.fair_queue.run_later(self._begin_next_get)

    def send_json(self, value: JSONObject) -> None:
        self.send(encode_json(value))

    def pauseProducing(self) -> None:
        super().pauseProducing()
        for channel in self.channels.values():
            if channel.producer is not None:
                channel.producer.pauseProducing()

    def resumeProducing(self) -> None:
        super().resumeProducing()
        for request_id, channel in list(self.channels.items()):
            if channel.producer is not None and not self.output_is_full:
                # To the back of the line, so that one long reply cannot starve the feeds.
                self.channels[request_id] = self.channels.pop(request_id)
                channel.producer.resumeProducing()

    def _handle(self, message: Any) -> None:
        match message:
            case {"ping": _}:
                self.send_json({"pong": True})
            case {"id": int(request_id), "cancel": _}:
                self._waiting_gets.pop(request_id, None)
                if request_id in self.channels:
                    self.channels[request_id].cancel()
            case {"id": int(request_id), "method": str(method), "path": str(path)} if (
                0 <= request_id < 256**ID_BYTES
                and request_id not in self.channels
                and request_id not in self._waiting_gets
                and method.isalpha()
                and path.startswith("/")
            ):
                self._admit(request_id, message)
            case _:
                raise Refusal("bad-message", "the console's socket takes only the console's words")

    def _admit(self, request_id: int, options: JSONObject) -> None:
        if len(self.channels) + len(self._waiting_gets) >= MAX_REQUESTS:
            reason = f"one window may have at most {MAX_REQUESTS} requests open"
            refusal = Unavailable("too-many-requests", reason)
            _Channel(self, request_id).expel(refusal, HTTPStatus.SERVICE_UNAVAILABLE)
        elif options["method"] == "GET" and not options.get("feed"):
            self._waiting_gets[request_id] = options
            self._begin_next_get()
        else:
            self._begin(request_id, options)

    def _begin_next_get(self) -> None:
        if self._waiting_gets and len(self._running_gets) < MAX_GETS:
            request_id = next(iter(self._waiting_gets))
            self._running_gets.add(request_id)
            self._begin(request_id, self._waiting_gets.pop(request_id))

    def _begin(self, request_id: int, options: JSONObject) -> None:
        channel, method, path = _Channel(self, request_id), options["method"], options["path"]
        request, body = channel.request, str(options.get("body", "")).encode()
        if (
            self.from_another_origin
            and not self.request.site.find(
                [p.encode() for p in path.partition("?")[0].split("/") if p]
            ).routes.cors
        ):
            channel.expel(
                Refusal("another-origin", "no page of another origin"), HTTPStatus.FORBIDDEN
            )
            return
        headers = request.requestHeaders
        for name, values in self.request.requestHeaders.getAllRawHeaders():
            if name in (b"Host", b"Origin") or name.startswith(b"X-Forwarded-"):
                headers.setRawHeaders(name, values)
        headers.setRawHeaders(b"Content-Length", [b"%d" % len(body)])
        if token := options.get("token"):
            headers.setRawHeaders(b"Authorization", [f"Bearer {token}"])
        if options.get("feed"):
            headers.setRawHeaders(b"Accept", [EVENT_STREAM])
        request.gotLength(len(body))
        if not channel.expelled:
            request.handleContentChunk(body)
            request.requestReceived(method.encode(), path.encode(), b"HTTP/1.0")  # has no chunks


class _Channel:
    """Stands in for the HTTP channel, and for its transport, of one request on the socket."""

    def __init__(self, socket: ConsoleSocket, request_id: int) -> None:
        self.site = socket.request.site
        self.transport = self
        self.producer: IPushProducer | None = None
        self.expelled = False
        self._socket = socket
        self._id = request_id
        self._open = True
        # As with a socket, a route hears in a later turn that it has closed its connection.
        self._lost = Timer(socket.connections.clock, self.cancel)
        self.request = GuardedRequest(self, socket.connections.inspector)  # type: ignore[arg-type]
        socket.channels[request_id] = self

    def identify(self, request: Exchange) -> None:
        request.address = self._socket.address

    @property
    def gate(self) -> Any:
        return self._socket.gate

    def cancel(self) -> None:
        self._forget()
        self.request.connectionLost(Failure(ConnectionDone()))

    def expel(self, refusal: Refusal, status: HTTPStatus) -> None:
        self.expelled = True
        self._socket.send_json({"id": self._id, "status": status})
        self.write(encode_json({"error": refusal.reason}))
        self.requestDone(self.request)

    def writeHeaders(self, version: bytes, code: bytes, phrase: bytes, headers: Headers) -> None:
        [why] = headers.getRawHeaders("X-Boardsvc-Reason", [None])[:1]
        if self._open:
            self._socket.send_json({"id": self._id, "status": int(code), "why": why})

    def write(self, data: bytes) -> None:
        if self._open:
            self._socket.send(self._id.to_bytes(ID_BYTES) + data, websocket.BINARY)

    def writeSequence(self, data: Iterable[bytes]) -> None:
        self.write(b"".join(data))

    def requestDone(self, request: Exchange) -> None:
        self._end(whole=True)
        self._forget()

    def loseConnection(self) -> None:
        if self._open:
            self._end(whole=False)
            self._lost.start(0)

    def registerProducer(self, producer: IPushProducer, streaming: bool) -> None:
        self.producer = producer
        if self._socket.output_is_full:
            producer.pauseProducing()

    def unregisterProducer(self) -> None:
        self.producer = None

    def getPeer(self) -> IAddress:
        return self._socket.transport.getPeer()

    def getHost(self) -> IAddress:
        return self._socket.transport.getHost()

    def isSecure(self) -> bool:
        return False

    def _end(self, whole: bool) -> None:
        if self._open:
            self._open = False
            self._socket.send_json({"id": self._id, "end": whole})

    def _forget(self) -> None:
        self._open = False
        self.producer = None
        self._lost.cancel()
        self._socket.forget(self._id)


class ConsoleSocketRoutes:
    app = json_app(websocket.STATUSES)

    def __init__(self, connections: Connections) -> None:
        self._connections = connections
        self.routes = Routes((PATH,), self.app, cors=True)

    @app.route(PATH, methods=["GET"])
    @typed(internet=True, status=101, refuses=[426])
    def upgrade(self, request: Exchange) -> bytes:
        return ConsoleSocket(request, self._connections).accept(request)


FEED_PREFIX = "/api/v1/wires"


def event_bytes(name: str, value: object) -> bytes:
    return feeds.event_bytes(Event(name, encode_json(value)))


@implementer(ITransport, IConsumer)
class Wire:
    """The transport of a game's protocol. It has room for output only while the page reads."""

    def __init__(self, request: Exchange, carrier: Any) -> None:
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
        self, request: Exchange, feed: Any, protocol: Protocol, clock: IReactorTime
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


class OldWireRoutes:
    app = json_app({"no-wire": http.NOT_FOUND, **websocket.STATUSES})

    def __init__(self, served: Sequence[ServedGame], connections: Connections) -> None:
        self._factories = {s.kind: s.service.factory for s in served if s.service.factory}
        self._connections = connections
        # Each is a connection, and so is within the limit on those.
        self._wires: dict[tuple[str, str], FeedWire] = {}
        self.routes = Routes((FEED_PREFIX,), self.app, cors=True)

    @app.route(f"{FEED_PREFIX}/<kind>", methods=["POST"])
    @typed(internet=True, media="*/*", refuses=[404])
    async def connect(self, request: Exchange, kind: str) -> bytes:
        protocol, clock = self._build(request, kind), self._connections.clock
        request.endless = True
        key = secrets.token_urlsafe(16)
        with streaming(request, EVENT_STREAM) as feed:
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
    @typed(internet=True, refuses=[404])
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
