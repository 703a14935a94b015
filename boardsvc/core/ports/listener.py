"""One listening port, which fails loudly and lets nobody in until it is told to."""

import errno
import os
import socket
from typing import Any, cast

from twisted.application.service import Service
from twisted.internet import endpoints
from twisted.internet.defer import Deferred, maybeDeferred
from twisted.internet.error import CannotListenError
from twisted.internet.interfaces import IStreamServerEndpoint
from twisted.internet.protocol import Factory
from twisted.python.failure import Failure

from boardsvc.core.flags import Flag, Settings, StartupError
from boardsvc.core.flags.server import INTERFACE, KEEPALIVE
from boardsvc.core.ports import sockets
from boardsvc.core.ports.accept_limit import Acceptor
from boardsvc.core.ports.proxy_protocol import ProxiedFactory
from boardsvc.core.ports.quota import address_of, is_loopback
from boardsvc.core.ports.tls import split_off_tls
from boardsvc.core.ports.tls_transport import TLSFactory
from boardsvc.core.system.iocp import CompletionAcceptor

PROXIED = "haproxy:"
BACKLOG = 4096  # Twisted's 50 drops clients when a whole team connects at once


class Listener(Service):
    """Unlike StreamServerEndpointService, it does not log a taken port and carry on."""

    def __init__(
        self, reactor: Any, flag: Flag[int | str | None], settings: Settings, factory: Factory[Any]
    ) -> None:
        self.flag = flag
        self._reactor = reactor
        self._where = settings[flag]
        self._interface = settings[INTERFACE]
        self._keepalive = settings[KEEPALIVE]
        self._factory = factory
        #: Whether a PROXY header comes first, before even TLS.
        self.is_proxied = str(self._where).lower().startswith(PROXIED)
        if self.is_proxied:
            inner = str(self._where)[len(PROXIED) :]
            self._where = int(inner) if inner.isdecimal() else inner
        self._is_secure = str(self._where).lower().startswith(("ssl:", "tls:"))
        self._port: Any = None

    @property
    def host(self) -> str | None:
        return getattr(self._port.getHost(), "host", None)

    @property
    def port_number(self) -> int | None:
        return getattr(self._port.getHost(), "port", None)

    @property
    def is_local(self) -> bool:
        """Whether only this machine can reach it."""
        return is_loopback(address_of(self._port.getHost()))

    @property
    def scheme(self) -> str:
        """Of its URLs, if it is the HTTP port."""
        return "https" if self._is_secure else "http"

    @property
    def address(self) -> str:
        host = self._port.getHost()
        if self.port_number is None:
            return host.name.decode() if isinstance(host.name, bytes) else str(host.name)
        return f"[{host.host}]:{host.port}" if ":" in host.host else f"{host.host}:{host.port}"

    def privilegedStartService(self) -> None:
        if self._port is not None:
            return
        outcomes: list[Any] = []
        # Every endpoint that Twisted ships has listened, or failed, by the time that it returns.
        maybeDeferred(self._listen).addBoth(outcomes.append)
        if not outcomes:
            raise StartupError(f"{self.flag}: {self._where} does not start listening at once")
        if isinstance(outcomes[0], Failure):
            raise StartupError(self._explain(outcomes[0].value))
        self._port = outcomes[0]
        self._port.socket.listen(BACKLOG)
        if self._keepalive:
            sockets.probe(self._port.socket)
        self._acceptor = (
            Acceptor(self._port, self._reactor)
            if hasattr(self._port, "stopReading")
            else CompletionAcceptor(self._port)
        )

    def accept(self) -> None:
        if self._port is not None:
            self._acceptor.start()

    def stopService(self) -> Deferred[Any] | None:
        super().stopService()
        port, self._port = self._port, None
        if port is None:
            return None
        self._acceptor.stop()
        return maybeDeferred(port.stopListening)

    def _listen(self) -> Deferred[Any]:
        factory = self._factory
        factory.noisy = False
        if self._is_secure:
            endpoint, certificate = split_off_tls(self._reactor, str(self._where))
            factory = TLSFactory(certificate, factory, self._reactor)
        else:
            endpoint = self._endpoint()
        if self.is_proxied:
            factory = ProxiedFactory(factory, self._reactor)
        return endpoint.listen(factory)

    def _endpoint(self) -> IStreamServerEndpoint:
        if IStreamServerEndpoint.providedBy(self._where):
            return cast(IStreamServerEndpoint, self._where)
        if not isinstance(self._where, int):
            described = endpoints.serverFromString(self._reactor, str(self._where))
            if isinstance(described, endpoints.AdoptedStreamServerEndpoint):
                # Whatever `domain=` says: systemd's plain `ListenStream=PORT` is IPv6.
                with socket.socket(fileno=os.dup(described.fileno)) as inherited:
                    described.addressFamily = inherited.family
            return cast(IStreamServerEndpoint, described)
        ipv6 = ":" in self._interface
        endpoint = endpoints.TCP6ServerEndpoint if ipv6 else endpoints.TCP4ServerEndpoint
        return endpoint(self._reactor, self._where, BACKLOG, interface=self._interface)

    def _explain(self, error: BaseException | None) -> str:
        cause = error.socketError if isinstance(error, CannotListenError) else error
        code = getattr(cause, "errno", None)
        if code == errno.EADDRNOTAVAIL and isinstance(self._where, int):
            return f"{INTERFACE}: this machine has no address {self._interface}"
        if code == errno.EADDRINUSE:
            return f"{self.flag}: {self._where} is already in use; choose another port, or off"
        return f"{self.flag}: cannot listen on {self._where}: {' '.join(str(cause).split())}"
