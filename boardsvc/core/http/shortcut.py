"""A quick way through a Klein app, for routes that are called all the time."""

from collections.abc import Mapping
from typing import Any

from attrs import frozen
from klein import Klein
from twisted.internet.defer import CancelledError, Deferred, maybeDeferred
from twisted.logger import Logger
from twisted.python.failure import Failure
from twisted.web.resource import Resource
from twisted.web.server import NOT_DONE_YET

from boardsvc.core.http.exchange import Exchange
from boardsvc.core.http.routes import Routes, explain

log = Logger()


@frozen(kw_only=True)
class QuickRoutes(Routes):
    """Skips Klein's matching and rendering, a third of a small request. Routes must give bytes."""

    statuses: Mapping[str, int] | None = None

    def resource(self) -> Resource:
        return _Shortcut(self.app)


class _Shortcut(Resource):
    """Finds a route with a fixed path in a dict, and leaves any other request to Klein."""

    isLeaf = True

    def __init__(self, app: Klein) -> None:
        super().__init__()
        self._app = app
        self._klein = app.resource()
        self._endpoints = {
            (method.encode(), *rule.rule.encode().split(b"/")[1:]): rule.endpoint
            for rule in app.url_map.iter_rules()
            for method in rule.methods or ()
            if not rule.arguments
        }

    def render(self, request: Exchange) -> Any:
        endpoint = self._endpoints.get((request.method, *(request.postpath or ())))
        if endpoint is None:
            return self._klein.render(request)
        left = request.notifyFinish()
        answer: Deferred[Any] = maybeDeferred(self._app.execute_endpoint, endpoint, request)
        left.addErrback(lambda _: answer.cancel())
        answer.addBoth(self._finish, request, left)
        return NOT_DONE_YET

    def _finish(self, outcome: bytes | Failure, request: Exchange, left: Deferred[None]) -> None:
        if not left.called:
            if isinstance(outcome, Failure):
                outcome = explain(request, outcome, self._app)
            request.write(outcome)
            request.finish()
        elif isinstance(outcome, Failure) and not outcome.check(CancelledError):
            log.failure("A request failed after its client had gone", outcome)
