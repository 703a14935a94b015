"""The HTTP port's factory: it hands each request to the Klein app that owns its path."""

from collections.abc import Sequence
from typing import Any

from twisted.internet.interfaces import IAddress
from twisted.internet.protocol import Factory
from twisted.web import http
from twisted.web.resource import IResource, Resource

from boardsvc.core.connection import Connections
from boardsvc.core.http import Exchange, Routes
from boardsvc.core.refusal import Refusal
from boardsvc.core.scheduling.fair_queue import FairQueue
from boardsvc.web.access import OperatorAccess
from boardsvc.web.channel import GuardedChannel

EXPOSED_HEADERS = b"X-Boardsvc-Reason, Retry-After, Content-Disposition"


class Site(Factory[Any]):
    """Stands in for twisted.web's Site, less its sessions and its log of query strings."""

    displayTracebacks = False

    def __init__(
        self, connections: Connections, routes: Sequence[Routes], access: OperatorAccess
    ) -> None:
        self._access = access
        self._connections = connections
        self._fair_queue = FairQueue(connections.clock)
        mounts = [
            ([part.encode() for part in prefix.split("/") if part], each.resource(), each)
            for each in routes
            for prefix in each.prefixes
        ]
        self._mounts = sorted(mounts, key=lambda mount: -len(mount[0]))

    def buildProtocol(self, addr: IAddress | None) -> GuardedChannel:
        channel = GuardedChannel(self._connections, self._fair_queue)
        channel.site = self  # type: ignore[attr-defined]
        channel.callLater = self._connections.clock.callLater  # type: ignore[method-assign,assignment]
        channel.timeOut = self._connections.idle_timeout or None  # type: ignore[assignment]
        return channel

    def getResourceFor(self, request: Exchange) -> IResource:
        # With no empty parts, Klein has no reason to redirect, which loses small clients' bodies.
        # Bytes that are not UTF-8, which it would log a traceback for, match no route.
        parts = b"/".join(request.postpath or ()).decode(errors="replace").encode().split(b"/")
        path = request.postpath = [part for part in parts if part] or [b""]
        request.setHeader(b"Server", b"boardsvc")
        request.setHeader(b"X-Content-Type-Options", b"nosniff")
        resource, routes = next(
            (resource, routes)
            for prefix, resource, routes in self._mounts
            if path[: len(prefix)] == prefix
        )
        if request.from_another_origin and not routes.cors:
            reason = "this route answers no page of another origin; a proxy must pass `Host` on"
            return _Refused(Refusal("another-origin", reason), http.FORBIDDEN)
        if routes.operator and not self._access.admits(request.getHeader(b"Authorization")):
            request.setHeader(b"WWW-Authenticate", b"Bearer")
            reason = "this needs `Authorization: Bearer` with the token that `boardsvc open` prints"
            return _Refused(Refusal("not-operator", reason), http.UNAUTHORIZED)
        if routes.cors:
            request.setHeader(b"Access-Control-Allow-Origin", b"*")
            request.setHeader(b"Access-Control-Expose-Headers", EXPOSED_HEADERS)
            if request.method == b"OPTIONS":
                return _Preflight()
        return resource


class _Refused(Resource):
    def __init__(self, refusal: Refusal, status: int) -> None:
        super().__init__()
        self._refusal = refusal
        self._status = status

    def render(self, request: Exchange) -> bytes:
        return request.refuse(self._refusal, self._status)


class _Preflight(Resource):
    def render_OPTIONS(self, request: Exchange) -> bytes:
        request.setResponseCode(http.NO_CONTENT)
        request.setHeader(b"Access-Control-Allow-Methods", b"GET, POST, OPTIONS")
        request.setHeader(b"Access-Control-Allow-Headers", b"Authorization, Content-Type, *")
        # A browser asks this of a server on the LAN, for a page that is on the internet.
        request.setHeader(b"Access-Control-Allow-Private-Network", b"true")
        request.setHeader(b"Access-Control-Max-Age", b"86400")
        return b""
