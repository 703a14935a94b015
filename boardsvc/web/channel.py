"""One HTTP connection: within the limits, and lenient toward small clients."""

import re
import typing
from collections.abc import Sequence
from http import HTTPStatus
from io import BytesIO

from twisted.internet.interfaces import IHalfCloseableProtocol, ITransport
from twisted.internet.protocol import connectionDone
from twisted.python.failure import Failure
from twisted.web.http import HTTPChannel
from twisted.web.http_headers import Headers
from zope.interface import implementer

from boardsvc.core.connection import LINGER, SHUTDOWN_GRACE, Connections
from boardsvc.core.connection.direct import DirectWriter
from boardsvc.core.connection.inbox import Inbox
from boardsvc.core.http import Exchange
from boardsvc.core.http.body import PADDING
from boardsvc.core.http.exchange import NO_LENGTH, RETRY_AFTER
from boardsvc.core.ports import sockets
from boardsvc.core.ports.addresses import Network
from boardsvc.core.ports.bans import Banned
from boardsvc.core.ports.quota import address_of
from boardsvc.core.refusal import Oversized, Refusal, Unavailable
from boardsvc.core.scheduling.tasks import Timer
from boardsvc.core.text.json import encode_json
from boardsvc.web.forwarded import UNNAMED_PROXY, client_address, why_outside
from boardsvc.web.gate import Gate

MAX_BODY = 64 * 1024
MAX_OPERATOR_BODY = 4 * 1024 * 1024  # for a class list
MAX_TARGET = 2048
BYTES_PER_JOB = 4096
READ_SIZE = 16 * 1024
#: How long a body that looks whole is given for the bytes that its Content-Length still promises.
STALLED_BODY = 5.0
#: How long a request stays held once its client has closed. One that has closed only its own half
#: looks like one that has gone, and a robot that times out leaves such a request at each retry.
HELD_AFTER_CLOSE = 60.0

_PADDING = PADDING.encode()
_NEXT_REQUEST = re.compile(rb"[%s]*+(\Z|[A-Z]+(\Z| [/*hH]| \Z))" % _PADDING)
_BLANK_LINE = re.compile(rb"\n\r?\n")
_SCHEME_AND_HOST = re.compile(rb"https?://[^/]*/?", re.IGNORECASE)


class Successor(typing.Protocol):
    """What a route can hand the connection over to. It gets all that happens on the socket."""

    def take_over(self, channel: "GuardedChannel", unread: bytes) -> None: ...
    def dataReceived(self, data: bytes) -> None: ...
    def readConnectionLost(self) -> None: ...
    def writeConnectionLost(self) -> None: ...
    def connectionLost(self) -> None: ...
    def shut_down(self) -> None: ...


class GuardedRequest(Exchange):
    """Keeps its body in memory. twisted.web would spool one of any size to a file."""

    channel: "GuardedChannel"

    def gotLength(self, length: int | None) -> None:
        self.content = BytesIO()
        self.channel.identify(self)
        if not self._fits(length or 0) or self.channel.expelled:
            self.requestHeaders.removeHeader(b"Expect")  # or `100 Continue` would follow the 413

    def handleContentChunk(self, data: bytes) -> None:
        if self._fits(self.content.tell() + len(data)):
            self.content.write(data)

    def process(self) -> None:
        if len(self.uri) > MAX_TARGET:
            reason = f"the path and query are longer than {MAX_TARGET} bytes"
            self.channel.expel(
                Oversized("target-too-long", reason), HTTPStatus.REQUEST_URI_TOO_LONG
            )
        elif not self.channel.expelled:
            self.body = self.content.getvalue()
            if absolute := _SCHEME_AND_HOST.match(self.path):
                self.path = b"/" + self.path[absolute.end() :]
            super().process()

    def getRequestHostname(self) -> bytes:
        # No route builds a URL, and Klein fails on a Host header that is not a host name.
        return b"localhost"

    def _fits(self, size: int) -> bool:
        if size <= MAX_BODY:
            return True
        limit = MAX_OPERATOR_BODY if self.channel.gate.is_operator(self.bearer) else MAX_BODY
        if size > limit:
            refusal = Oversized("body-too-large", f"the body is larger than {limit} bytes")
            self.channel.expel(refusal, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        return size <= limit


@implementer(IHalfCloseableProtocol)
class GuardedChannel(HTTPChannel):
    """Input waits in an inbox until the last reply is finished, and the client has room for more.

    HTTPChannel would answer a whole read of pipelined requests at once, and never stop reading
    from a client that has stopped reading from it. So it is handed one request's bytes at a time.
    """

    transport: ITransport
    websocket: Successor | None = None
    _upgrading: Successor | None = None
    #: The quickest way to write that cannot overtake the reply to the handshake.
    writer: DirectWriter | ITransport
    _has_replied = False

    def __init__(
        self,
        connections: Connections,
        gate: Gate,
        proxies: Sequence[Network],
    ) -> None:
        super().__init__()
        self.requestFactory = lambda channel, _queued: GuardedRequest(  # type: ignore[assignment,misc]
            channel, connections.inspector
        )
        self.expelled = False
        self.gate = gate
        self._proxies = proxies
        self._connections = connections
        self._fair_queue = connections.request_queue
        self._inbox = Inbox()
        self._has_job = False
        self._answering = False
        self._output_is_full = False
        self._last_request = False
        self._body_may_follow = False
        self._abort = Timer(connections.clock, lambda: sockets.abort(self.transport))
        self._stalled = Timer(connections.clock, self._refuse_unfinished_body)
        self._held = Timer(connections.clock, self._drop_held_request)

    def connectionMade(self) -> None:
        super().connectionMade()
        self._peer = self._address = address_of(self.transport.getPeer())
        try:
            self._connections.admit(self, self._address)
        except Refusal as refusal:
            self._turn_away(refusal)
            if not self._connections.let_linger(self):
                self.loseConnection()
        else:
            sockets.tune(self.transport)
            sockets.limit_reads(self.transport, READ_SIZE)

    def identify(self, request: Exchange) -> None:
        """Find whose request it is, and count the connection as theirs: a proxy reuses one."""
        try:
            request.address = client_address(request, self._peer, self._proxies)
            if request.address != self._address:
                self._address = request.address
                self._connections.move(self, request.address)
        except Refusal as refusal:
            self._turn_away(refusal)
        request.outside = why_outside(request, self._peer, self._proxies)
        if request.outside == UNNAMED_PROXY:
            self._connections.inspector.of_http_client(request.address).warn(
                "unnamed-proxy", UNNAMED_PROXY
            )

    def switch_to(self, successor: Successor, request: Exchange) -> bytes:
        """Make the reply to a handshake. `successor` takes over once that has gone."""
        self._upgrading = successor
        request.setResponseCode(HTTPStatus.SWITCHING_PROTOCOLS)
        request.setHeader(b"Content-Length", b"0")  # or twisted.web would send chunks
        return b""

    def writeHeaders(self, version: bytes, code: bytes, reason: bytes, headers: Headers) -> None:
        if self._upgrading is None:
            self._has_replied = True
            super().writeHeaders(version, code, reason, headers)
            return
        lines = [
            b"%s: %s\r\n" % (name, values[0])
            for name, values in headers.getAllRawHeaders()
            if not name.startswith(b"Content-")
        ]
        self.writer = self.transport if self._has_replied else DirectWriter(self.transport)
        self.writer.write(b"%s %s %s\r\n%s\r\n" % (version, code, reason, b"".join(lines)))

    def dataReceived(self, data: bytes) -> None:
        # Unlike HTTPChannel, do not restart the timeout: trickling bytes should not buy time.
        if self.websocket is not None:
            self.websocket.dataReceived(data)
        elif not self.expelled:
            self._inbox += data
            self._carry_on()

    def headerReceived(self, line: bytes) -> bool:
        try:
            return bool(super().headerReceived(line))
        except ValueError:  # a Content-Length with more digits than int() takes
            self._respondToBadRequestAndDisconnect()
            return False

    def allContentReceived(self) -> None:
        self._answering = True
        self._stalled.cancel()
        if self._inbox and self.length is not None and not self._next_is_a_request():
            # The rest of a body that outran its Content-Length. No request can be found after it.
            request = self.requests[0]
            request.excess = len(self._inbox)
            request.setHeader(b"Connection", b"close")
            self.persistent = False
        super().allContentReceived()

    def requestDone(self, request: Exchange) -> None:
        if self._upgrading is not None:
            self.websocket, self._upgrading = self._upgrading, None
            self.requests.clear()
            self.transport.unregisterProducer()  # type: ignore[attr-defined]
            unread = self._inbox.take(len(self._inbox))
            self._inbox.throttle(self.transport)
            self.websocket.take_over(self, unread)
            if self._last_request:  # its input ended while the handshake waited
                self._last_request = False
                self._held.cancel()
                self.websocket.readConnectionLost()
            return
        self._answering = False
        self._body_may_follow = request.lacks_length
        super().requestDone(request)
        self._carry_on()

    def pauseProducing(self) -> None:
        self._output_is_full = True
        super().pauseProducing()

    def resumeProducing(self) -> None:
        self._output_is_full = False
        super().resumeProducing()
        self._carry_on()

    def readConnectionLost(self) -> None:
        if self.websocket is not None:
            self.websocket.readConnectionLost()
        else:
            self._last_request = True  # a client that closes only its own half still gets its reply
            self._held.start(HELD_AFTER_CLOSE)
            self._carry_on()

    def writeConnectionLost(self) -> None:
        if self.websocket is not None:
            self.websocket.writeConnectionLost()

    def timeoutConnection(self) -> None:
        self._refuse_unfinished_body()
        self._abort.start(LINGER)
        self.loseConnection()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        if self.websocket is not None:
            self.websocket.connectionLost()
        elif refusal := sockets.tls_failure(reason):
            self._connections.inspector.of_http_client(self._address).refused(refusal)
        sockets.drop_producer(self.transport)
        self._inbox.discard()
        self._last_request = False
        super().connectionLost(reason)
        self.requests.clear()
        for timer in (self._abort, self._stalled, self._held):
            timer.close()
        self._connections.remove(self)

    def shut_down(self) -> None:
        """Finish the request that is under way, if any, and close."""
        if self.websocket is not None:
            self.websocket.shut_down()
            return
        self._abort.start(SHUTDOWN_GRACE)
        self._inbox.clear()
        if self._answering:
            self.readConnectionLost()
        else:
            self.loseConnection()

    def expel(self, refusal: Refusal, status: HTTPStatus) -> None:
        """Answer a request that no route will see, and close."""
        if self.expelled:
            return
        self.expelled = True
        self._inbox.clear()
        self._connections.inspector.of_http_client(self._address).refused(refusal)
        body = encode_json({"error": refusal.reason})
        headers = Headers(
            {
                b"Content-Type": [b"application/json"],
                b"Content-Length": [b"%d" % len(body)],
                b"Access-Control-Allow-Origin": [b"*"],
                b"Connection": [b"close"],
                b"Retry-After": [RETRY_AFTER] if isinstance(refusal, Unavailable) else [],
            }
        )
        self.writeHeaders(b"HTTP/1.1", b"%d" % status, status.phrase.encode(), headers)
        self.write(body)
        sockets.stop_writing(self.transport)
        self._abort.start(LINGER)

    def _turn_away(self, refusal: Refusal) -> None:
        match refusal:
            case Unavailable():
                self.expel(refusal, HTTPStatus.SERVICE_UNAVAILABLE)
            case Banned():
                self.expel(refusal, HTTPStatus.FORBIDDEN)
            case _:
                self.expel(refusal, HTTPStatus.BAD_REQUEST)

    @property
    def _is_ready(self) -> bool:
        return not (self._answering or self._output_is_full or self.expelled or self._closing)

    @property
    def _closing(self) -> bool:
        return bool(getattr(self.transport, "disconnecting", False))

    @property
    def _owes_a_reply(self) -> bool:
        if self.expelled:
            return False
        if self._answering:
            return not self.requests[0].endless
        return self._next_piece() > 0

    def _carry_on(self) -> None:
        if self._inbox and not self._has_job and self._is_ready and self._next_piece():
            self._has_job = True
            self._fair_queue.run(self._parse)
        self._inbox.throttle(self.transport)
        if self._last_request and not (self._closing or self._owes_a_reply):
            self._refuse_unfinished_body()
            self.loseConnection()

    def _next_is_a_request(self) -> bool:
        if not _NEXT_REQUEST.match(self._inbox):
            return False
        # A few capitals may be the start of a method, or the `Q` of a body counted in characters.
        everything = self.requests[0].content.getvalue() + self._inbox
        return not self._inbox.isalpha() or len(everything.decode(errors="replace")) != self.length

    def _next_piece(self) -> int:
        """How many bytes to parse next, none of them past this request's end. 0 means wait."""
        if not (inbox := self._inbox):  # as when the client has left since its job was queued
            return 0
        if not self.line_mode:
            if self.length is None:  # in chunks, whose last ends a line
                return inbox.find(b"\n") + 1 or len(inbox)
            return min(len(inbox), self.length - int(self.requests[0].content.tell()))
        if inbox.startswith((b"\n", b"\r\n")):
            return inbox.index(b"\n") + 1
        if blank_line := _BLANK_LINE.search(inbox):
            return blank_line.end()
        too_long = len(inbox) > self.totalHeadersSize
        return inbox.rfind(b"\n") + 1 or (len(inbox) if too_long else 0)

    def _parse(self) -> None:
        """One request at most."""
        try:
            parsed, unfinished = 0, self._is_ready
            while unfinished and parsed < BYTES_PER_JOB and (size := self._next_piece()):
                parsed += size
                unfinished = self._parse_piece(self._inbox.take(size))
        except Exception:
            sockets.abort(self.transport)
            raise
        self._has_job = False
        self._carry_on()

    def _parse_piece(self, piece: bytes) -> bool:
        """Whether the request that it belongs to still lacks more."""
        if not self.line_mode:
            self._watch_for_a_stall(piece)
            self.rawDataReceived(piece)
        # What follows a body is skipped. Hand-written clients often leave out the CR.
        elif lines := piece if self.requests else piece.lstrip(_PADDING):
            for line in lines.removesuffix(b"\n").split(b"\n"):
                if not self.expelled:
                    self.lineReceived(line.removesuffix(b"\r"))
        else:
            return True
        return bool(self.requests) and not (self._answering or self.expelled)

    def _watch_for_a_stall(self, piece: bytes) -> None:
        self._stalled.cancel()
        missing = (self.length or 0) - self.requests[0].content.tell() - len(piece)
        if missing > 0 and piece.rstrip(_PADDING).endswith(b"}"):
            self._stalled.start(STALLED_BODY)

    def _drop_held_request(self) -> None:
        if self._answering and not self.requests[0].startedWriting:
            sockets.abort(self.transport)
        else:
            self._held.start(HELD_AFTER_CLOSE)

    def _refuse_unfinished_body(self) -> None:
        if self.length and not (self.line_mode or self._answering):
            came = self.requests[0].content.tell()
            reason = f"`Content-Length` is {self.length}, but only {came} bytes of the body came"
            self.expel(Refusal("wrong-content-length", reason), HTTPStatus.BAD_REQUEST)

    # Private in Twisted, and tests/web/test_twisted.py notices if it is renamed.
    def _respondToBadRequestAndDisconnect(self) -> None:
        reason = "the request line, headers or chunks are not valid HTTP, or are over 16 KiB"
        if self._body_may_follow:
            reason += f"; before it, {NO_LENGTH}"
        self.expel(Refusal("malformed-http", reason), HTTPStatus.BAD_REQUEST)
