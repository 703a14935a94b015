"""A Klein app on the HTTP port, whose Refusals and failures are JSON errors."""

from collections.abc import Mapping
from importlib.resources.abc import Traversable

from attrs import frozen
from klein import Klein
from twisted.logger import Logger
from twisted.python.failure import Failure
from twisted.web import http
from twisted.web.resource import Resource
from werkzeug.exceptions import MethodNotAllowed, NotFound

from boardsvc.core.http.caller import Forbidden
from boardsvc.core.http.exchange import Exchange
from boardsvc.core.http.feeds import HeadersOnly
from boardsvc.core.ports import sockets
from boardsvc.core.record import UnreadableMatch
from boardsvc.core.refusal import Refusal, Unavailable, quote

log = Logger()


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
    #: For routes that are not `typed`: a JSON file of OpenAPI `paths` and `components`.
    openapi: Traversable | None = None

    def resource(self) -> Resource:
        return self.app.resource()


def json_app(statuses: Mapping[str, int] | None = None) -> Klein:
    """A Klein app whose every error is `{"error": "a sentence"}`.

    A Refusal that a route raises gets its code's status; by default 400, or 503 if Unavailable.
    """
    # Klein makes an app of the same class for each object that has routes.
    app: Klein = type("JSONApp", (Klein,), {"statuses": statuses or {}})()
    app.handle_errors(lambda _routes, request, failure: explain(request, failure, app))
    return app


def explain(request: Exchange, failure: Failure, app: Klein) -> bytes:
    if failure.check(HeadersOnly):
        return b""
    refusal, status = _as_refusal(request, failure, app)
    if request.startedWriting:
        # Too late for a status. A broken connection at least cannot pass for a whole reply.
        sockets.abort(request.transport)
        return b""
    return request.refuse(refusal, status)


def internal_error() -> Refusal:
    return Refusal("internal-error", "the server failed; its log says why")


def status_of(refusal: Refusal, app: Klein) -> int:
    statuses: Mapping[str, int] = getattr(app, "statuses", {})
    match refusal:
        case _ if refusal.code in statuses:
            return statuses[refusal.code]
        case Unavailable():
            return http.SERVICE_UNAVAILABLE
        case UnreadableMatch():
            return http.GONE
        case Forbidden():
            return http.FORBIDDEN
    return http.BAD_REQUEST


def _as_refusal(request: Exchange, failure: Failure, app: Klein) -> tuple[Refusal, int]:
    match failure.value:
        case Refusal() as refusal:
            return refusal, status_of(refusal, app)
        case NotFound():
            return Refusal("no-route", f"there is no route {quote(request.path)}"), http.NOT_FOUND
        case MethodNotAllowed(valid_methods=methods):
            allowed = ", ".join(sorted(methods or ()))
            request.setHeader(b"Allow", allowed)
            reason = f"{quote(request.path)} takes {allowed}, not {quote(request.method)}"
            return Refusal("wrong-method", reason), http.NOT_ALLOWED
    log.failure("A request for {path} failed", failure, path=quote(request.path))
    return internal_error(), http.INTERNAL_SERVER_ERROR
