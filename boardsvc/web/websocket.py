"""One WebSocket connection, with the limits and the back-pressure that twisted.web's lacks."""

from http import HTTPStatus
from typing import TYPE_CHECKING, Any, cast

from twisted.internet.interfaces import IConsumer, IPushProducer, ITransport
from twisted.internet.task import LoopingCall
from twisted.python.failure import Failure
from twisted.web.resource import Resource
from twisted.web.websocket import WebSocketResource, WebSocketTransport
from wsproto import ConnectionType
from wsproto.frame_protocol import CloseReason
from wsproto.handshake import H11Handshake
from wsproto.utilities import LocalProtocolError
from zope.interface import implementer

from boardsvc.core.connection import CLOSE_WITHIN, LINGER, SHUTDOWN_GRACE, Connections
from boardsvc.core.connection.inbox import Inbox
from boardsvc.core.http import Exchange
from boardsvc.core.ports import sockets
from boardsvc.core.refusal import Oversized, Refusal
from boardsvc.core.scheduling.tasks import Timer
from boardsvc.web.stream import HEARTBEAT

if TYPE_CHECKING:
    from boardsvc.web.channel import GuardedChannel

MAX_MESSAGE = 128 * 1024
BYTES_PER_JOB = 1024
STATUSES = {"not-a-websocket": HTTPStatus.UPGRADE_REQUIRED}


@implementer(IPushProducer)
class WebSocket:
    """Subclasses fill in `opened`, `received` and `closed`. A route returns `accept()`.

    Twisted's codec sits inside this object: it is handed the socket's bytes from the inbox, calls
    back with whole messages, and takes this object for its transport.
    """

    transport: ITransport

    def __init__(self, request: Exchange, connections: Connections) -> None:
        self.request = request
        self.channel = cast("GuardedChannel", request.channel)
        self.connections = connections
        self.closing = False
        self.output_is_full = False
        self._inbox = Inbox()
        self._reading = True
        self._has_job = False
        self._input_ended = False
        self._abort = Timer(connections.clock, self.abort)
        self._heartbeat = LoopingCall(self._ping)
        self._heartbeat.clock = connections.clock

    def opened(self) -> None:
        """The handshake is over."""

    def received(self, message: str | bytes) -> None:
        raise NotImplementedError

    def closed(self) -> None:
        """The connection has gone."""

    def accept(self) -> Resource:
        """What answers the handshake. Twisted would log a bad one, and reply in plain text."""
        request = self.request
        headers = request.requestHeaders.getAllRawHeaders()
        try:
            H11Handshake(ConnectionType.SERVER).initiate_upgrade_connection(
                [(name, value) for name, values in headers for value in values], request.path
            )
            is_handshake = request.method == b"GET"
        except Exception:  # wsproto's own, h11's, or a codec's
            is_handshake = False
        if not is_handshake:
            request.setHeader(b"Upgrade", b"websocket")
            request.setHeader(b"Sec-WebSocket-Version", b"13")
            raise Refusal("not-a-websocket", "this route takes only a WebSocket handshake")
        self.channel.websocket = self
        return WebSocketResource(self)

    def send(self, message: str | bytes) -> None:
        if self.closing:
            return
        if isinstance(message, str):
            self._frames.sendTextMessage(message)
        else:
            self._frames.sendBytesMessage(message)

    def close(self, code: int = CloseReason.NORMAL_CLOSURE) -> None:
        if not self.closing:
            self._frames.loseConnection(code)

    def abort(self) -> None:
        self.closing = True
        sockets.abort(self.transport)

    def expel(self, refusal: Refusal) -> None:
        self.connections.inspector.named("http", self.request.address).refused(refusal)
        too_big = isinstance(refusal, Oversized)
        self.close(CloseReason.MESSAGE_TOO_BIG if too_big else CloseReason.POLICY_VIOLATION)

    def shut_down(self) -> None:
        self.close(CloseReason.GOING_AWAY)
        self._abort.start(SHUTDOWN_GRACE)

    def set_reading(self, reading: bool) -> None:
        self._reading = reading
        self._carry_on()

    # What the HTTP channel passes on from the socket.

    def take_over(self, transport: ITransport, codec: Any, unread: bytes) -> None:
        self.transport = transport
        self._codec = codec
        self._inbox += unread
        cast(IConsumer, transport).registerProducer(self, True)
        codec.makeConnection(self)

    def dataReceived(self, data: bytes) -> None:
        if not self.closing:
            self._inbox += data
            self._carry_on()

    def readConnectionLost(self) -> None:
        self._input_ended = True
        self._carry_on()

    def writeConnectionLost(self) -> None:
        self._abort.start(LINGER)

    def connectionLost(self, reason: Failure) -> None:
        self.closing = True
        self._input_ended = False
        self._inbox.discard()
        self._abort.cancel()
        if self._heartbeat.running:
            self._heartbeat.stop()
            self.closed()

    def pauseProducing(self) -> None:
        self.output_is_full = True

    def resumeProducing(self) -> None:
        self.output_is_full = False
        self._carry_on()

    def stopProducing(self) -> None:
        self.closing = True

    # What the codec calls.

    def buildProtocol(self, request: object) -> "WebSocket":
        return self

    def negotiationStarted(self, transport: WebSocketTransport) -> None:
        self._frames = transport

    def negotiationFinished(self) -> None:
        self._heartbeat.start(HEARTBEAT, now=False)
        self.opened()
        self._carry_on()

    def textMessageReceived(self, message: str) -> None:
        if not self.closing:
            self.received(message)

    def bytesMessageReceived(self, data: bytes | bytearray) -> None:
        if not self.closing:
            self.received(bytes(data))

    def pongReceived(self, payload: bytes) -> None:
        pass

    def write(self, data: bytes) -> None:
        self.transport.write(data)

    def loseConnection(self) -> None:
        """The closing frame is written. Only our half closes, so that no reset destroys it."""
        if not self.closing:
            self.closing = True
            self._abort.start(CLOSE_WITHIN)
            self._inbox.clear()
            cast(IConsumer, self.transport).unregisterProducer()
            sockets.stop_writing(self.transport)
            self._carry_on()

    def _ping(self) -> None:
        if not (self.closing or self.output_is_full):
            self._frames.ping()

    @property
    def _can_parse(self) -> bool:
        # Even a ping asks for output, so a client that does not read is not read either.
        return bool(self._inbox) and self._reading and not (self.output_is_full or self.closing)

    def _carry_on(self) -> None:
        if self._can_parse and not self._has_job:
            self._has_job = True
            self.connections.fair_queue.run(self._parse)
        self._inbox.throttle(self.transport)
        if self._input_ended and not self._inbox:
            self._input_ended = False
            self.closing = True
            self._abort.start(LINGER)
            cast(IConsumer, self.transport).unregisterProducer()
            self.transport.loseConnection()

    def _parse(self) -> None:
        try:
            if self._can_parse:
                self._codec.dataReceived(self._inbox.take(BYTES_PER_JOB))
        except LocalProtocolError:
            pass  # a frame came after the closing one, and can have no answer
        except Exception:
            self.abort()
            raise
        # The codec gathers a message of any size, and has no public way to tell how far it is.
        gathered = len(self._codec._textBuffer.data) + len(self._codec._bytesBuffer.data)
        if gathered > MAX_MESSAGE and not self.closing:
            reason = f"a WebSocket message is longer than {MAX_MESSAGE} bytes"
            self.expel(Oversized("message-too-long", reason))
        self._has_job = False
        self._carry_on()
