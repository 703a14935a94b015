"""One HTTP request and its reply, as a route gets them."""

from collections.abc import Callable
from io import BytesIO
from typing import Any, TypeVar

from twisted.internet.address import IPv4Address, IPv6Address, UNIXAddress
from twisted.internet.interfaces import IAddress, ITransport
from twisted.web import http, server

from boardsvc.core.connection.inspector import Inspector, Trace
from boardsvc.core.http.body import FormFields, names_a_secret, read_fields
from boardsvc.core.http.caller import Caller
from boardsvc.core.http.feeds import EVENT_STREAM, Feed, send_events
from boardsvc.core.ports import sockets
from boardsvc.core.ports.quota import LOCAL, address_of
from boardsvc.core.refusal import Refusal, quote
from boardsvc.core.text.json import JSONObject, encode_json

T = TypeVar("T")

RETRY_AFTER = b"1"

COUNT_BYTES = "it must count the body's bytes, not its characters"
NO_LENGTH = "the request has no `Content-Length` header, so its body was not read"


class Exchange(server.Request, Caller):
    """A request, as routes get it. Its body is parsed only if they ask for its `fields`."""

    content: BytesIO
    transport: ITransport
    #: Set by the site. For a request to localhost, where other devices reach us, if they can.
    lan_origin: Callable[["Exchange"], str | None]

    def __init__(self, channel: http.HTTPChannel, inspector: Inspector) -> None:
        super().__init__(channel, parsePOSTFormSubmission=False)
        self.address = address_of(channel.getPeer())
        self.body = b""
        #: How many bytes came after the end that the headers gave, and cannot begin a request.
        self.excess = 0
        self._wanted_fields = False
        self._may_show_body = False
        #: Set by a route that never ends by itself, for which end of input means "gone".
        self.endless = False
        self._inspector = inspector
        self.trace: Trace | None = None

    @property
    def bearer(self) -> str:  # type: ignore[override]
        scheme, _, token = (self.getHeader(b"Authorization") or b"").partition(b" ")
        return token.strip().decode(errors="replace") if scheme.lower() == b"bearer" else ""

    @property
    def from_console(self) -> bool:  # type: ignore[override]
        return self.requestHeaders.hasHeader(b"X-Boardsvc-Console")

    @property
    def wants_feed(self) -> bool:  # type: ignore[override]
        return EVENT_STREAM.encode() in (self.getHeader(b"Accept") or b"")

    @property
    def last_event_id(self) -> int | None:  # type: ignore[override]
        resume = (self.getHeader(b"Last-Event-ID") or b"")[:16]
        return int(resume) if resume.isdigit() else None

    def origin(self) -> str:
        """What a link for another device begins with, such as `http://192.168.1.20:8080`."""
        secure = (
            sockets.is_secure(self.transport) or self.getHeader(b"X-Forwarded-Proto") == b"https"
        )
        host = self.getHeader(b"X-Forwarded-Host") or self.getHeader(b"Host") or b"localhost"
        asked = f"{'https' if secure else 'http'}://{host.decode('latin-1')}"
        return self.lan_origin(self) or asked

    def getClientAddress(self) -> IAddress:
        peer: IAddress = super().getClientAddress()
        if address_of(peer) == self.address:
            return peer
        if self.address == LOCAL:
            return UNIXAddress(None)
        kind = IPv6Address if ":" in self.address else IPv4Address
        return kind("TCP", self.address, getattr(peer, "port", 0))

    def trace_as(self, kind: str, client: str) -> Trace:
        """Show this request, and its reply, in the inspector under that client."""
        return self._begin(self._inspector.named(kind, client))

    def fields(self, keyed: bool = False) -> JSONObject:
        """What the body holds, as JSON or as a form. See `read_fields`."""
        self._wanted_fields, self._may_show_body = True, not keyed
        try:
            fields = read_fields(self.body, keyed)
        except Refusal as refusal:
            if self.excess:
                raise self._cut_short() from None
            # The rest of the body may still be on its way.
            if not (self.body.isascii() or self.body.rstrip().endswith(b"}")):
                hint = f"if `Content-Length` cut the body short, {COUNT_BYTES}"
                raise Refusal(refusal.code, f"{refusal.reason}; {hint}") from None
            raise
        # Unlike JSON, a form that has lost its end still reads: `e7e8q` would be `e7e8`.
        if self.excess and self.body and isinstance(fields, FormFields):
            raise self._cut_short()
        return fields

    @property
    def lacks_length(self) -> bool:
        """Whether a body was to be expected, and no header says where it ends."""
        headers = self.requestHeaders
        return self.method in (b"POST", b"PUT", b"PATCH") and not (
            self.body
            or headers.hasHeader(b"Content-Length")
            or headers.hasHeader(b"Transfer-Encoding")
        )

    def parameter(self, name: str, parse: Callable[[str], T]) -> T | None:
        """The same, through a flag's parser. None if it is missing or empty."""
        if not (text := self.argument(name)):
            return None
        try:
            return parse(text)
        except ValueError as error:
            raise Refusal("bad-parameter", f"`{name}` {error}, not {quote(text)}") from None

    def answer(self, result: Any) -> Any:
        if isinstance(result, Feed):
            self.endless = True
            return send_events(self, result, self._inspector.clock)
        return self.reply(result) if isinstance(result, dict | list) else result

    def reply(self, value: object, status: int = http.OK) -> bytes:
        """Give a route's result as JSON."""
        return self.reply_bytes(encode_json(value), "application/json", status)

    def reply_bytes(self, body: bytes, content_type: str, status: int = http.OK) -> bytes:
        self.setResponseCode(status)
        self.setHeader(b"Content-Type", content_type)
        # Never chunked: small clients misread chunks.
        self.setHeader(b"Content-Length", b"%d" % len(body))
        if self.trace is not None:
            self.trace.sent(b"%d %s" % (status, body))
        return body

    def refuse(self, refusal: Refusal, status: int, **extra: object) -> bytes:
        if self._wanted_fields and status < http.INTERNAL_SERVER_ERROR and not self.body:
            refusal = self._blame_length(refusal)
        # A page that asks for what has gone has no fault that the operator could mend.
        if self.trace or not (self.from_console and status in (http.NOT_FOUND, http.GONE)):
            (self.trace or self._trace_by_address()).refused(refusal)
        if status == http.SERVICE_UNAVAILABLE:
            self.setHeader(b"Retry-After", RETRY_AFTER)
        return self.reply({"error": refusal.reason, **extra}, status)

    def _begin(self, trace: Trace) -> Trace:
        self.trace = trace
        trace.address = self.address
        trace.from_console = self.from_console
        trace.received(b"%s %s %s" % (self.method, self.path, self.body))
        return trace

    def _trace_by_address(self) -> Trace:
        # A body that no route has read was meant for another route, and may hold its secrets.
        if self.body and (not self._may_show_body or names_a_secret(self.body)):
            self.body = b"(%d bytes, not shown)" % len(self.body)
        return self._begin(self._inspector.of_http_client(self.address, self.from_console))

    def _blame_length(self, refusal: Refusal) -> Refusal:
        if self.lacks_length:
            reason = NO_LENGTH if self.excess else f"{refusal.reason}; {NO_LENGTH}"
            return Refusal(refusal.code, reason)
        return self._cut_short() if self.excess else refusal

    def _cut_short(self) -> Refusal:
        length = len(self.body)
        reason = f"`Content-Length` is {length}, but {length + self.excess} bytes came"
        return Refusal("wrong-content-length", f"{reason}; {COUNT_BYTES}")
