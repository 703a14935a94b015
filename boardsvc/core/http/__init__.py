"""What every Klein route shares: whole JSON replies, and Refusals as HTTP errors."""

from collections.abc import Callable, Mapping
from importlib.resources.abc import Traversable
from io import BytesIO
from typing import TypeVar

from attrs import frozen
from klein import Klein
from twisted.internet.interfaces import ITransport
from twisted.logger import Logger
from twisted.python.failure import Failure
from twisted.web import http, server
from twisted.web.resource import Resource
from werkzeug.exceptions import MethodNotAllowed, NotFound

from boardsvc.core.connection.inspector import Inspector, Trace
from boardsvc.core.http.body import FormFields, names_a_secret, read_fields
from boardsvc.core.ports import sockets
from boardsvc.core.ports.quota import address_of
from boardsvc.core.record import UnreadableMatch
from boardsvc.core.refusal import Refusal, Unavailable, quote
from boardsvc.core.text.json import JSONObject, encode_json

T = TypeVar("T")

RETRY_AFTER = b"1"

COUNT_BYTES = "it must count the body's bytes, not its characters"
NO_LENGTH = "the request has no `Content-Length` header, so its body was not read"

log = Logger()


class HeadersOnly(Exception):
    """Ends a route that was asked with HEAD, once it has set its headers."""


@frozen
class Routes:
    """A Klein app that serves every path under `prefixes`, and names those paths in full.

    The site drops a path's last slash first, so routes are written without one.
    """

    prefixes: tuple[str, ...]
    app: Klein
    cors: bool = False
    #: Whether every request needs the operator's token.
    operator: bool = False
    #: A JSON file with these routes' share of the OpenAPI description: `paths` and `components`.
    openapi: Traversable | None = None

    def resource(self) -> Resource:
        return self.app.resource()


class Exchange(server.Request):
    """A request, as routes get it. Its body is parsed only if they ask for its `fields`."""

    content: BytesIO
    transport: ITransport

    def __init__(self, channel: http.HTTPChannel, inspector: Inspector) -> None:
        super().__init__(channel, parsePOSTFormSubmission=False)
        self.address = address_of(channel.getPeer())
        self.body = b""
        #: How many bytes came after the end that the headers gave, and cannot begin a request.
        self.excess = 0
        #: Set where the browser does not apply CORS itself, as on a WebSocket.
        self.from_another_origin = False
        #: Whether a refusal of this request belongs in the inspector.
        self.traced = True
        self._wanted_fields = False
        self._may_show_body = False
        #: Set by a route that never ends by itself, for which end of input means "gone".
        self.endless = False
        self._inspector = inspector
        self.trace: Trace | None = None

    def trace_as(self, kind: str, client: str) -> Trace:
        """Show this request, and its reply, in the inspector under that client."""
        self.trace = self._inspector.named(kind, client)
        self.trace.address = self.address
        self.trace.received(b"%s %s %s" % (self.method, self.path, self.body))
        return self.trace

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

    def argument(self, name: str) -> str | None:
        """A parameter of the query string."""
        values = (self.args or {}).get(name.encode())
        return values[-1].decode(errors="replace") if values else None

    def parameter(self, name: str, parse: Callable[[str], T]) -> T | None:
        """The same, through a flag's parser. None if it is missing or empty."""
        if not (text := self.argument(name)):
            return None
        try:
            return parse(text)
        except ValueError as error:
            raise Refusal("bad-parameter", f"`{name}` {error}, not {quote(text)}") from None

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
        if self.traced:
            (self.trace or self._trace_by_address()).refused(refusal)
        if status == http.SERVICE_UNAVAILABLE:
            self.setHeader(b"Retry-After", RETRY_AFTER)
        return self.reply({"error": refusal.reason, **extra}, status)

    def _trace_by_address(self) -> Trace:
        # A body that no route has read was meant for another route, and may hold its secrets.
        if self.body and (not self._may_show_body or names_a_secret(self.body)):
            self.body = b"(%d bytes, not shown)" % len(self.body)
        return self.trace_as("http", self.address)

    def _blame_length(self, refusal: Refusal) -> Refusal:
        if self.lacks_length:
            reason = NO_LENGTH if self.excess else f"{refusal.reason}; {NO_LENGTH}"
            return Refusal(refusal.code, reason)
        return self._cut_short() if self.excess else refusal

    def _cut_short(self) -> Refusal:
        length = len(self.body)
        reason = f"`Content-Length` is {length}, but {length + self.excess} bytes came"
        return Refusal("wrong-content-length", f"{reason}; {COUNT_BYTES}")


def json_app(statuses: Mapping[str, int] | None = None) -> Klein:
    """A Klein app whose every error is `{"error": "a sentence"}`.

    A Refusal that a route raises gets its code's status; by default 400, or 503 if Unavailable.
    """
    app = Klein()
    app.handle_errors(lambda _routes, request, failure: explain(request, failure, statuses or {}))
    return app


def explain(request: Exchange, failure: Failure, statuses: Mapping[str, int]) -> bytes:
    if failure.check(HeadersOnly):
        return b""
    refusal, status = _as_refusal(request, failure)
    if request.startedWriting:
        # Too late for a status. A broken connection at least cannot pass for a whole reply.
        sockets.abort(request.transport)
        return b""
    return request.refuse(refusal, statuses.get(refusal.code, status))


def _as_refusal(request: Exchange, failure: Failure) -> tuple[Refusal, int]:
    match failure.value:
        case Unavailable() as refusal:
            return refusal, http.SERVICE_UNAVAILABLE
        case UnreadableMatch() as refusal:
            return refusal, http.GONE
        case Refusal() as refusal:
            return refusal, http.BAD_REQUEST
        case NotFound():
            return Refusal("no-route", f"there is no route {quote(request.path)}"), http.NOT_FOUND
        case MethodNotAllowed(valid_methods=methods):
            allowed = ", ".join(sorted(methods or ()))
            request.setHeader(b"Allow", allowed)
            reason = f"{quote(request.path)} takes {allowed}, not {quote(request.method)}"
            return Refusal("wrong-method", reason), http.NOT_ALLOWED
    log.failure("A request for {path} failed", failure, path=quote(request.path))
    refusal = Refusal("internal-error", "the server failed; its log says why")
    return refusal, http.INTERNAL_SERVER_ERROR
