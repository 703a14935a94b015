"""Serving on a socket that is listening already, with the clients that wait in its backlog."""

import socket
import sys
from typing import Any

from attrs import frozen
from twisted.internet.defer import Deferred, execute
from twisted.internet.interfaces import IReactorSocket, IStreamServerEndpoint
from zope.interface import implementer


@implementer(IStreamServerEndpoint)
@frozen
class AdoptedEndpoint:
    """`listen` takes the socket over: do not use or close it afterwards."""

    reactor: Any
    listening: socket.socket

    def listen(self, protocolFactory: Any) -> Deferred[Any]:
        return execute(self._adopt, protocolFactory)

    def _adopt(self, factory: Any) -> Any:
        if sys.platform == "win32" and not IReactorSocket.providedBy(self.reactor):
            return _adopt_on_iocp(self.reactor, self.listening, factory)
        with self.listening as listening:  # the reactor makes its own copy
            listening.setblocking(False)
            return self.reactor.adoptStreamPort(listening.fileno(), listening.family, factory)


if sys.platform == "win32":

    def _adopt_on_iocp(reactor: Any, listening: socket.socket, factory: Any) -> Any:
        """What its Port does in `startListening`, less making and binding the socket."""
        from twisted.internet.iocpreactor import iocpsupport, tcp

        host, number, *_ = listening.getsockname()
        port: Any = tcp.Port(number, factory, interface=host, reactor=reactor)
        port.socket, port.getFileHandle, port.connected = listening, listening.fileno, True
        port.addrLen = iocpsupport.maxAddrLen(listening.fileno())
        reactor.registerHandle(listening.fileno())
        reactor.addActiveHandle(port)
        factory.doStart()
        port.doAccept()
        return port
