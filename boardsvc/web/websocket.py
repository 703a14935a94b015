"""One WebSocket connection, within the limits and with back-pressure.

The `websockets` library checks the handshake and reads the frames. It does no I/O here.
"""

from collections.abc import Iterable, Sequence
from http import HTTPStatus
from typing import cast

from twisted.internet.interfaces import IConsumer, IPushProducer, ITransport
from websockets.datastructures import Headers
from websockets.exceptions import InvalidHandshake, PayloadTooBig
from websockets.frames import Close, CloseCode, Frame, Opcode
from websockets.http11 import Request
from websockets.protocol import State
from websockets.server import ServerProtocol
from websockets.typing import Subprotocol
from zope.interface import implementer

from boardsvc.core.connection import CLOSE_WITHIN, LINGER, SHUTDOWN_GRACE, Connections
from boardsvc.core.connection.direct import DirectWriter
from boardsvc.core.connection.inbox import Inbox
from boardsvc.core.http import Exchange
from boardsvc.core.http.feeds import HEARTBEAT
from boardsvc.core.ports import sockets
from boardsvc.core.refusal import Oversized, Refusal
from boardsvc.core.scheduling.tasks import Timer
from boardsvc.web.channel import GuardedChannel
from boardsvc.web.forwarded import is_from_another_origin
from boardsvc.web.frames import frame, is_one_frame, whole_message

MAX_MESSAGE = 128 * 1024
BYTES_PER_JOB = 1024
STATUSES = {"not-a-websocket": HTTPStatus.UPGRADE_REQUIRED}
HANDSHAKE_HEADERS = (
    "Connection",
    "Upgrade",
    "Sec-WebSocket-Key",
    "Sec-WebSocket-Version",
    "Sec-WebSocket-Protocol",
)
#: The subprotocol of the console's pages.
CONSOLE = "console"

TEXT, BINARY, _CONTINUATION, _PONG = Opcode.TEXT, Opcode.BINARY, Opcode.CONT, Opcode.PONG


@implementer(IPushProducer)
class WebSocket:
    """Subclasses fill in `opened`, `received` and `closed`. A route returns `accept(request)`."""

    transport: ITransport
    _writer: DirectWriter | ITransport
    _quick_writer: DirectWriter | ITransport

    def __init__(self, request: Exchange, connections: Connections) -> None:
        self.address, self.outside = request.address, request.outside
        self.from_another_origin = is_from_another_origin(request)
        self.from_console = False
        self.connections = connections
        self.closing = False
        self.output_is_full = False
        self._inbox = Inbox()
        self._codec: ServerProtocol | None = None  # until a read is not one whole message
        self._opcode, self._message = TEXT, bytearray()
        self._reading = True
        self._has_job = False
        self._input_ended = False
        self._abort = Timer(connections.clock, self.abort)
        self._heartbeat = Timer(connections.clock, self._ping)

    def opened(self, channel: GuardedChannel) -> None:
        """The handshake is over."""

    def received(self, message: bytes, opcode: Opcode) -> None:
        raise NotImplementedError

    def closed(self) -> None:
        """The connection has gone."""

    def accept(self, request: Exchange) -> bytes:
        headers = Headers()
        try:
            for name in HANDSHAKE_HEADERS:
                for value in request.requestHeaders.getRawHeaders(name.encode(), []):
                    headers[name] = value.decode("latin-1")
            handshake = Request(
                request.path.decode("latin-1"), headers, method=request.method.decode()
            )
            key, _, subprotocol = _HANDSHAKES.process_request(handshake)
        except (InvalidHandshake, ValueError):
            request.setHeader(b"Upgrade", b"websocket")
            request.setHeader(b"Sec-WebSocket-Version", b"13")
            raise Refusal(
                "not-a-websocket", "this route takes only a WebSocket handshake"
            ) from None
        self.from_console = subprotocol == CONSOLE
        request.setHeader(b"Upgrade", b"websocket")
        request.setHeader(b"Connection", b"Upgrade")
        request.setHeader(b"Sec-WebSocket-Accept", key)
        if subprotocol is not None:
            request.setHeader(b"Sec-WebSocket-Protocol", subprotocol)
        return cast(GuardedChannel, request.channel).switch_to(self, request)

    def send(self, message: bytes, opcode: Opcode = TEXT) -> None:
        if not self.closing:
            self._writer.write(frame(opcode, message))

    def send_all(self, messages: Iterable[bytes], binary: bool) -> None:
        """In one write. Each goes as text if it can, unless all are to be `binary`."""
        frames = []
        for message in messages:
            frames.append(frame(BINARY if binary or not is_text(message) else TEXT, message))
        if not self.closing:
            self._writer.write(b"".join(frames))

    def write_through(self) -> None:
        """See `Connection.write_through`."""
        self._writer = self._quick_writer
        if isinstance(self._writer, DirectWriter):
            self._writer.outbox = self.connections.outbox

    def close(self, code: CloseCode = CloseCode.NORMAL_CLOSURE) -> None:
        self.send(Close(code, "").serialize(), Opcode.CLOSE)
        self._stop_writing()

    def abort(self) -> None:
        self.closing = True
        sockets.abort(self.transport)

    def expel(self, refusal: Refusal) -> None:
        self.connections.inspector.of_http_client(self.address).refused(refusal)
        too_big = isinstance(refusal, Oversized)
        self.close(CloseCode.MESSAGE_TOO_BIG if too_big else CloseCode.POLICY_VIOLATION)

    def shut_down(self) -> None:
        self.close(CloseCode.GOING_AWAY)
        self._abort.start(SHUTDOWN_GRACE)

    def set_reading(self, reading: bool) -> None:
        self._reading = reading
        self._carry_on()

    # What the HTTP channel passes on from the socket.

    def take_over(self, channel: GuardedChannel, unread: bytes) -> None:
        self.transport = channel.transport
        self._writer = channel.transport
        self._quick_writer = channel.writer
        self._inbox += unread
        cast(IConsumer, self.transport).registerProducer(self, True)
        self._heartbeat.start(HEARTBEAT)
        self.opened(channel)
        self._carry_on()

    def dataReceived(self, data: bytes) -> None:
        if self.closing:
            return
        must_wait = self._inbox or self.output_is_full or not self._reading
        if must_wait or len(data) > BYTES_PER_JOB or not is_one_frame(data):
            self._inbox += data
            self._carry_on()
        # A move waits in no queue, as on a game's own port.
        elif self._codec is None and (whole := whole_message(data)):
            self._deliver(*whole)
        else:
            self._read(data)

    def readConnectionLost(self) -> None:
        self._input_ended = True
        self._carry_on()

    def writeConnectionLost(self) -> None:
        self._abort.start(LINGER)

    def connectionLost(self) -> None:
        self.closing = True
        self._input_ended = False
        self._inbox.discard()
        self._abort.close()
        self._heartbeat.close()
        if self._codec is not None:  # each of these refers back to it
            self._codec.parser.close()
            self._codec.parser_exc = None
        self.closed()

    def pauseProducing(self) -> None:
        self.output_is_full = True

    def resumeProducing(self) -> None:
        self.output_is_full = False
        self._carry_on()

    def stopProducing(self) -> None:
        self.closing = True

    def _stop_writing(self) -> None:
        """The closing frame is written. Only our half closes, so that no reset destroys it."""
        if not self.closing:
            self.closing = True
            self._abort.start(CLOSE_WITHIN)
            self._inbox.clear()
            cast(IConsumer, self.transport).unregisterProducer()
            sockets.stop_writing(self.transport)
            self._carry_on()

    def _ping(self) -> None:
        self._heartbeat.start(HEARTBEAT)
        if not self.output_is_full:
            self.send(b"", Opcode.PING)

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
                self._read(self._inbox.take(BYTES_PER_JOB))
        except Exception:
            self.abort()
            raise
        self._has_job = False
        self._carry_on()

    def _read(self, data: bytes) -> None:
        codec = self._codec = self._codec or ServerProtocol(state=State.OPEN, max_size=MAX_MESSAGE)
        codec.receive_data(data)
        for each in cast("list[Frame]", codec.events_received()):
            if each.opcode in (TEXT, BINARY, _CONTINUATION) and not self.closing:
                self._gather(each)
        if replies := codec.data_to_send():  # pongs, or a closing frame
            self._reply(codec, replies)

    def _gather(self, part: Frame) -> None:
        if part.opcode is not _CONTINUATION:
            self._opcode = part.opcode
        self._message += part.data
        if part.fin:
            message = bytes(self._message)
            self._message.clear()
            self._deliver(self._opcode, message)

    def _deliver(self, opcode: Opcode, message: bytes) -> None:
        if opcode is TEXT and not is_text(message):
            self.close(CloseCode.INVALID_DATA)
        elif opcode is not _PONG:
            self.received(message, opcode)

    def _reply(self, codec: ServerProtocol, replies: list[bytes]) -> None:
        if isinstance(codec.parser_exc, PayloadTooBig):
            reason = f"a WebSocket message is longer than {MAX_MESSAGE} bytes"
            self._reading = False
            self.expel(Oversized("message-too-long", reason))
        elif not self.closing:
            self._writer.write(b"".join(replies))
            if codec.eof_sent:
                self._stop_writing()


def is_text(data: bytes) -> bool:
    return data.isascii() or data.decode(errors="ignore").encode() == data


def _agree(_: ServerProtocol, offered: Sequence[Subprotocol]) -> Subprotocol | None:
    """A client that offers subprotocols gives up unless one is agreed. All carry the same bytes."""
    return offered[0] if offered else None


# Checking a handshake leaves nothing behind that the next one reads.
_HANDSHAKES = ServerProtocol(select_subprotocol=_agree)
