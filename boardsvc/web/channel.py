"""One HTTP connection: within the limits, and lenient toward small clients."""

from http import HTTPStatus
from io import BytesIO

from twisted.internet.interfaces import IHalfCloseableProtocol, ITransport
from twisted.internet.protocol import connectionDone
from twisted.protocols.basic import LineReceiver
from twisted.python.failure import Failure
from twisted.web.http import HTTPChannel
from zope.interface import implementer

from boardsvc.core.connection import LINGER, SHUTDOWN_GRACE, Connections
from boardsvc.core.http import RETRY_AFTER, Exchange
from boardsvc.core.jsontext import encode_json
from boardsvc.core.ports import sockets
from boardsvc.core.ports.quota import address_of
from boardsvc.core.refusal import Oversized, Refusal, Unavailable
from boardsvc.core.scheduling.fair_queue import FairQueue
from boardsvc.core.scheduling.tasks import Timer

MAX_BODY = 64 * 1024
MAX_TARGET = 2048
MAX_INBOX = 64 * 1024
BYTES_PER_JOB = 4096


class GuardedRequest(Exchange):
    """Keeps its body in memory. twisted.web would spool one of any size to a file."""

    channel: "GuardedChannel"

    def gotLength(self, length: int | None) -> None:
        self.content = BytesIO()
        self._fits(length or 0)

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
            super().process()

    def getRequestHostname(self) -> bytes:
        # No route builds a URL, and Klein fails on a Host header that is not a host name.
        return b"localhost"

    def _fits(self, size: int) -> bool:
        if size > MAX_BODY:
            refusal = Oversized("body-too-large", f"the body is larger than {MAX_BODY} bytes")
            self.channel.expel(refusal, HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        return size <= MAX_BODY


@implementer(IHalfCloseableProtocol)
class GuardedChannel(HTTPChannel):
    """Input waits in an inbox until the last reply is finished, and the client has room for more.

    HTTPChannel would answer a whole read of pipelined requests at once, and never stop reading
    from a client that has stopped reading from it.
    """

    transport: ITransport
    delimiter = b"\n"  # hand-written clients often leave out the CR

    def __init__(self, connections: Connections, fair_queue: FairQueue) -> None:
        super().__init__()
        self.requestFactory = lambda channel, _queued: GuardedRequest(  # type: ignore[assignment,misc]
            channel, connections.inspector
        )
        self.expelled = False
        self._connections = connections
        self._fair_queue = fair_queue
        self._inbox = bytearray()
        self._has_job = False
        self._throttled = False
        self._last_request = False
        self._abort = Timer(connections.clock, lambda: sockets.abort(self.transport))

    def connectionMade(self) -> None:
        super().connectionMade()
        self._address = address_of(self.transport.getPeer())
        try:
            self._connections.admit(self, self._address)
        except Unavailable as refusal:
            self.expel(refusal, HTTPStatus.SERVICE_UNAVAILABLE)
            if not self._connections.let_linger(self):
                self.loseConnection()
        else:
            sockets.tune(self.transport)

    def dataReceived(self, data: bytes) -> None:
        # Unlike HTTPChannel, do not restart the timeout: trickling bytes should not buy time.
        if not self.expelled:
            self._inbox += data
            self._carry_on()

    def lineReceived(self, line: bytes) -> None:
        if not self.expelled:
            super().lineReceived(line.removesuffix(b"\r"))

    def lineLengthExceeded(self, line: bytes) -> None:
        self._respondToBadRequestAndDisconnect()

    def headerReceived(self, line: bytes) -> bool:
        try:
            return bool(super().headerReceived(line))
        except ValueError:  # a Content-Length with more digits than int() takes
            self._respondToBadRequestAndDisconnect()
            return False

    def allContentReceived(self) -> None:
        self._inbox[:0] = b"".join([*self._dataBuffer, self.clearLineBuffer()])
        self._dataBuffer.clear()
        super().allContentReceived()

    def requestDone(self, request: Exchange) -> None:
        super().requestDone(request)
        self._carry_on()

    def resumeProducing(self) -> None:
        super().resumeProducing()
        self._carry_on()

    def readConnectionLost(self) -> None:
        self._last_request = True  # a client that closes only its own half still gets its reply
        self._carry_on()

    def writeConnectionLost(self) -> None:
        pass

    def timeoutConnection(self) -> None:
        self._abort.start(LINGER)
        self.loseConnection()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._inbox.clear()
        self._throttled = self._last_request = False
        super().connectionLost(reason)
        self._abort.cancel()
        self._connections.remove(self)

    def shut_down(self) -> None:
        """Finish the request that is under way, if any, and close."""
        self._abort.start(SHUTDOWN_GRACE)
        self._inbox.clear()
        self.readConnectionLost()

    def expel(self, refusal: Refusal, status: HTTPStatus) -> None:
        """Answer a request that no route will see, and close."""
        if self.expelled:
            return
        self.expelled = True
        self._inbox.clear()
        self._connections.inspector.named("http", self._address).refused(refusal)
        body = encode_json({"error": refusal.reason})
        headers = [
            (b"Content-Type", b"application/json"),
            (b"Content-Length", b"%d" % len(body)),
            (b"Access-Control-Allow-Origin", b"*"),
            (b"Connection", b"close"),
            *([(b"Retry-After", RETRY_AFTER)] if isinstance(refusal, Unavailable) else []),
        ]
        self.writeHeaders(b"HTTP/1.1", b"%d" % status, status.phrase.encode(), headers)
        self.write(body)
        sockets.stop_writing(self.transport)
        self._abort.start(LINGER)

    @property
    def _can_parse(self) -> bool:
        waiting = self._handlingRequest or self._waitingForTransport
        return bool(self._inbox) and not (waiting or self.expelled or self._closing)

    @property
    def _closing(self) -> bool:
        return bool(getattr(self.transport, "disconnecting", False))

    @property
    def _owes_a_reply(self) -> bool:
        if self.expelled:
            return False
        return not self.requests[0].endless if self._handlingRequest else bool(self._inbox)

    def _carry_on(self) -> None:
        if self._can_parse and not self._has_job:
            self._has_job = True
            self._fair_queue.run(self._parse)
        if len(self._inbox) > MAX_INBOX:
            self._throttled = True
            self._networkProducer.pauseProducing()
        elif self._throttled:
            self._throttled = False
            self._networkProducer.resumeProducing()
        if self._last_request and not (self._closing or self._owes_a_reply):
            self.loseConnection()

    def _parse(self) -> None:
        if self._can_parse:
            data = bytes(self._inbox[:BYTES_PER_JOB])
            del self._inbox[:BYTES_PER_JOB]
            try:
                LineReceiver.dataReceived(self, data)
            except Exception:
                sockets.abort(self.transport)
                raise
        self._has_job = False
        self._carry_on()

    def _send100Continue(self) -> None:
        if not self.expelled:
            super()._send100Continue()

    def _respondToBadRequestAndDisconnect(self) -> None:
        reason = "the request line, headers or chunks are not valid HTTP, or are over 16 KiB"
        self.expel(Refusal("malformed-http", reason), HTTPStatus.BAD_REQUEST)
