"""The HTTP port's factory: it hands each request to the Klein app that owns its path."""

from collections.abc import Callable, Sequence
from typing import Any

from attrs import frozen
from twisted.internet.interfaces import IAddress, IProtocolNegotiationFactory
from twisted.internet.protocol import Factory
from twisted.web import http
from twisted.web.resource import IResource, Resource
from zope.interface import implementer

from boardsvc.core.connection import Connections
from boardsvc.core.http import Exchange, Routes
from boardsvc.core.http.routes import Dispatcher
from boardsvc.core.ports.addresses import Network
from boardsvc.core.refusal import Refusal
from boardsvc.web.channel import GuardedChannel
from boardsvc.web.gate import Gate, NotOperator

EXPOSED_HEADERS = b"X-Boardsvc-Reason, X-Boardsvc-Code, Retry-After, Content-Disposition"


@frozen
class Mount:
    prefix: list[bytes]
    routes: Routes
    resource: Dispatcher


@implementer(IProtocolNegotiationFactory)
class Site(Factory[Any]):
    """Stands in for twisted.web's Site, less its sessions and its log of query strings."""

    displayTracebacks = False

    def __init__(
        self,
        connections: Connections,
        gate: Gate,
        proxies: Sequence[Network] = (),
        lan_origin: Callable[[Exchange], str | None] = lambda request: None,
    ) -> None:
        self._lan_origin = lan_origin
        self.gate = gate
        self.mounts: list[Mount] = []
        self._connections = connections
        self._proxies = proxies

    def mount(self, routes: Routes) -> None:
        resource = routes.resource()
        self.mounts += (Mount(split(each.encode()), routes, resource) for each in routes.prefixes)
        self.mounts.sort(key=lambda mount: -len(mount.prefix))

    def find(self, parts: list[bytes]) -> Mount:
        """The longest prefix wins. One of the routes must have `/`."""
        return next(each for each in self.mounts if parts[: len(each.prefix)] == each.prefix)

    def acceptableProtocols(self) -> list[bytes]:
        return [b"http/1.1"]

    def buildProtocol(self, addr: IAddress | None) -> GuardedChannel:
        channel = GuardedChannel(self._connections, self.gate, self._proxies)
        channel.site = self  # type: ignore[attr-defined]
        channel.callLater = self._connections.clock.callLater  # type: ignore[method-assign,assignment]
        channel.timeOut = self._connections.idle_timeout or None  # type: ignore[assignment]
        return channel

    def getResourceFor(self, request: Exchange) -> IResource:
        parts = split(b"/".join(request.postpath or ()))
        request.postpath = parts or [b""]
        request.setHeader(b"Server", b"boardsvc")
        request.setHeader(b"X-Content-Type-Options", b"nosniff")
        request.lan_origin = self._lan_origin
        mount = self.find(parts)
        try:
            self.gate.enter(request, mount.routes)
        except NotOperator as refusal:
            request.setHeader(b"WWW-Authenticate", b"Bearer")
            return _Refused(refusal, http.UNAUTHORIZED)
        if mount.routes.cors:
            request.setHeader(b"Access-Control-Allow-Origin", b"*")
            request.setHeader(b"Access-Control-Expose-Headers", EXPOSED_HEADERS)
            if request.method == b"OPTIONS":
                return _Preflight()
        return mount.resource


def split(path: bytes) -> list[bytes]:
    """With no empty parts, Klein has no reason to redirect, which loses small clients' bodies.

    Bytes that are not UTF-8, which it would log a traceback for, match no route.
    """
    return [part for part in path.decode(errors="replace").encode().split(b"/") if part]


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
