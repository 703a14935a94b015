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
from boardsvc.core.jsontext import JSONObject, decode_json, encode_json
from boardsvc.core.refusal import Refusal, Unavailable
from boardsvc.core.scheduling.tasks import Timer
from boardsvc.web import websocket
from boardsvc.web.channel import GuardedRequest
from boardsvc.web.stream import EVENT_STREAM

PATH = "/api/v1/console"
MAX_REQUESTS = 32
ID_BYTES = 4


class ConsoleSocket(websocket.WebSocket):
    """In, as JSON: `{id, method, path, body?, token?, feed?}`, `{id, cancel}`, or `{ping}`.

    Out: `{id, status, why}`, then the body in binary frames that begin with the id, and then
    `{id, end}`, which is false if the reply broke off. `{pong}` answers a ping.
    """

    def __init__(self, request: Exchange, connections: Connections) -> None:
        super().__init__(request, connections)
        self.channels: dict[int, _Channel] = {}
        self._from_elsewhere = _is_from_another_origin(request)

    def received(self, message: str | bytes) -> None:
        try:
            self._handle(decode_json(message))
        except Refusal as refusal:
            self.expel(refusal)

    def closed(self) -> None:
        for channel in list(self.channels.values()):
            channel.cancel()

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
                if request_id in self.channels:
                    self.channels[request_id].cancel()
            case {"id": int(request_id), "method": str(method), "path": str(path)} if (
                0 <= request_id < 256**ID_BYTES
                and request_id not in self.channels
                and method.isalpha()
                and path.startswith("/")
            ):
                self._begin(_Channel(self, request_id), method, path, message)
            case _:
                raise Refusal("bad-message", "the console's socket takes only the console's words")

    def _begin(self, channel: "_Channel", method: str, path: str, options: JSONObject) -> None:
        if len(self.channels) > MAX_REQUESTS:
            reason = f"one window may have at most {MAX_REQUESTS} requests open"
            channel.expel(Unavailable("too-many-requests", reason), HTTPStatus.SERVICE_UNAVAILABLE)
            return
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
        self._socket.channels.pop(self._id, None)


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
