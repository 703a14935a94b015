"""The console's one WebSocket, which carries any number of requests side by side.

A browser keeps only six connections to a host for all its windows, and a feed would hold one.
Each request goes to the ordinary routes, so a game's own feeds need nothing more.
"""

from collections.abc import Iterable
from http import HTTPStatus
from typing import Any

from twisted.internet.error import ConnectionDone
from twisted.internet.interfaces import IAddress, IPushProducer
from twisted.python.failure import Failure
from twisted.web.http_headers import Headers
from twisted.web.resource import Resource

from boardsvc.core.connection import Connections
from boardsvc.core.http import Exchange, Routes, json_app
from boardsvc.core.refusal import Refusal, Unavailable
from boardsvc.core.scheduling.tasks import Timer
from boardsvc.core.text.json import JSONObject, decode_json, encode_json
from boardsvc.web import websocket
from boardsvc.web.channel import GuardedRequest
from boardsvc.web.stream import EVENT_STREAM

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
        self._from_elsewhere = _is_from_another_origin(request)

    def received(self, message: str | bytes) -> None:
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
        self.send(encode_json(value).decode())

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
        request.from_another_origin = self._from_elsewhere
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
            self._socket.send(self._id.to_bytes(ID_BYTES) + data)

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
        return bool(self._socket.request.isSecure())

    def _end(self, whole: bool) -> None:
        if self._open:
            self._open = False
            self._socket.send_json({"id": self._id, "end": whole})

    def _forget(self) -> None:
        self._open = False
        self.producer = None
        self._lost.cancel()
        self._socket.forget(self._id)


def _is_from_another_origin(request: Exchange) -> bool:
    """CORS does not hold for WebSockets: a browser opens one for any page."""
    origin = request.getHeader(b"Origin")
    hosts = [(request.getHeader(name) or b"").lower() for name in (b"Host", b"X-Forwarded-Host")]
    return origin is not None and origin.lower().rpartition(b"://")[2] not in filter(None, hosts)


class ConsoleSocketRoutes:
    app = json_app(websocket.STATUSES)

    def __init__(self, connections: Connections) -> None:
        self._connections = connections
        self.routes = Routes((PATH,), self.app, cors=True)

    @app.route(PATH, methods=["GET"])
    def upgrade(self, request: Exchange) -> Resource:
        return ConsoleSocket(request, self._connections).accept()
