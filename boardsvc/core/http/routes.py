"""A Klein app on the HTTP port, whose Refusals and failures are JSON errors."""

from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from importlib.resources.abc import Traversable
from typing import Any

from attrs import frozen
from klein import Klein
from twisted.internet.defer import CancelledError, Deferred, maybeDeferred
from twisted.logger import Logger
from twisted.python.failure import Failure
from twisted.web import http
from twisted.web.resource import Resource
from twisted.web.server import NOT_DONE_YET
from werkzeug.exceptions import HTTPException, MethodNotAllowed, NotFound

from boardsvc.core.http.caller import Caller, Forbidden
from boardsvc.core.http.exchange import Exchange
from boardsvc.core.http.feeds import HeadersOnly, forget_traceback
from boardsvc.core.http.operations import Operation, operation_of
from boardsvc.core.ports import sockets
from boardsvc.core.record import UnreadableMatch
from boardsvc.core.refusal import Refusal, Unavailable, quote

PATHS_REMEMBERED = 1024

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

    def resource(self) -> "Dispatcher":
        return Dispatcher(self.app)


class Dispatcher(Resource):
    """Calls typed routes itself, and leaves any other to Klein.

    Klein's rendering is a third of a small request, and leaves the request in a reference cycle.
    """

    isLeaf = True

    def __init__(self, app: Klein) -> None:
        super().__init__()
        self._app = app
        self._klein = app.resource()
        self.find = lru_cache(PATHS_REMEMBERED)(partial(_find_typed, app))

    def render(self, request: Exchange) -> Any:
        path = b"/".join(request.postpath or ())
        if (found := self.find(request.method, path)) is None:
            return self._klein.render(request)
        left = request.notifyFinish()
        answer: Deferred[Any] = maybeDeferred(found.call, request)
        left.addErrback(lambda _: answer.cancel())
        answer.addBoth(self._finish, request, left)
        return NOT_DONE_YET

    def _finish(
        self, outcome: bytes | Failure | None, request: Exchange, left: Deferred[None]
    ) -> None:
        if not left.called:
            body = explain(request, outcome, self._app) if isinstance(outcome, Failure) else outcome
            request.write(body or b"")
            request.finish()
        elif isinstance(outcome, Failure) and not outcome.check(CancelledError, Refusal):
            log.failure("A request failed after its client had gone", outcome)
        if isinstance(outcome, Failure) and outcome.check(CancelledError, Refusal):
            forget_traceback(outcome.value)
            outcome.tb = None


@frozen
class Found:
    operation: Operation
    call: Callable[[Caller], Any]


def _find_typed(app: Klein, method: bytes, path: bytes) -> Found | None:
    """The typed route of a path, which has no slash at either end."""
    try:
        endpoint, arguments = app.url_map.bind("").match(f"/{path.decode()}", method.decode())
    except HTTPException:
        return None
    if (operation := operation_of(app.endpoints[endpoint])) is None:
        return None
    execute: Any = app.execute_endpoint
    return Found(operation, partial(execute, endpoint, **arguments))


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
