"""The PROXY protocol, versions 1 and 2, by which a load balancer names the real client.

Twisted's `haproxy:` endpoint calls `connectionMade` before the header has come, when limits by
address would count the balancer. Here the protocol is not made until the header is in.
"""

from ipaddress import ip_address
from struct import Struct
from typing import Any, cast

from twisted.internet import address
from twisted.internet.interfaces import (
    IAddress,
    IHalfCloseableProtocol,
    IProtocol,
    IReactorTime,
    ITransport,
)
from twisted.internet.protocol import Factory, connectionDone
from twisted.protocols.policies import ProtocolWrapper
from twisted.python.failure import Failure
from zope.interface import alsoProvides, directlyProvides, providedBy

from boardsvc.core.ports import sockets
from boardsvc.core.ports.addresses import read_address
from boardsvc.core.scheduling.tasks import Timer

HEADER_WITHIN = 5.0
MAX_HEADER = 4096

_V1, _V1_LONGEST = b"PROXY ", 107
_V2 = b"\r\n\r\n\0\r\nQUIT\n"
_V2_HEAD = Struct("!12sBBH")
_V2_LOCAL, _V2_PROXY = 0x20, 0x21
_V2_ADDRESSES = {0x11: Struct("!4s4xH2x"), 0x21: Struct("!16s16xH2x")}  # TCP over IPv4, IPv6


def read_header(data: bytes) -> tuple[IAddress | None, int] | None:
    """The client, if the header names one, and the header's length; None while it is incomplete.

    Raises ValueError for anything else.
    """
    if _V1.startswith(data[: len(_V1)]):
        return _read_v1(data)
    if _V2.startswith(data[: len(_V2)]):
        return _read_v2(data)
    raise ValueError("no PROXY header")


def _read_v1(data: bytes) -> tuple[IAddress | None, int] | None:
    line, end, _ = data[:_V1_LONGEST].partition(b"\r\n")
    match line.decode("ascii").split(" "):
        case _ if not end and len(data) < _V1_LONGEST:
            return None
        case [_, "TCP4" | "TCP6", host, _, port, _] if end:
            return _client(host, int(port)), len(line + end)
        case [_, "UNKNOWN", *_] if end:
            return None, len(line + end)
    raise ValueError("a malformed PROXY header")


def _read_v2(data: bytes) -> tuple[IAddress | None, int] | None:
    if len(data) < _V2_HEAD.size:
        return None
    _, command, family, size = _V2_HEAD.unpack_from(data)
    layout = _V2_ADDRESSES.get(family) if command == _V2_PROXY else None
    least = layout.size if layout else 0
    if command not in (_V2_LOCAL, _V2_PROXY) or not least <= size <= MAX_HEADER:
        raise ValueError("a malformed PROXY header")
    if len(data) < (length := _V2_HEAD.size + size):
        return None
    return _client(*layout.unpack_from(data, _V2_HEAD.size)) if layout else None, length


def _client(host: str | bytes, port: int) -> IAddress:
    text = read_address(str(ip_address(host)))
    kind = address.IPv6Address if ":" in text else address.IPv4Address
    return kind("TCP", text, port)


class ProxiedFactory(Factory[Any]):
    noisy = False

    def __init__(self, served: Factory[Any], clock: IReactorTime) -> None:
        self._served = served
        self._clock = clock

    def buildProtocol(self, addr: IAddress | None) -> "_Proxied":
        return _Proxied(self._served, self._clock)

    def doStart(self) -> None:
        self._served.doStart()

    def doStop(self) -> None:
        self._served.doStop()


class _Proxied(ProtocolWrapper):
    transport: ITransport

    def __init__(self, served: Factory[Any], clock: IReactorTime) -> None:
        self.wrappedProtocol: Any = None
        self._served = served
        self._header = b""
        self._deadline = Timer(clock, lambda: sockets.abort(self.transport))

    def makeConnection(self, transport: ITransport) -> None:
        directlyProvides(self, providedBy(transport))
        self.transport, self._client = transport, transport.getPeer()
        self._deadline.start(HEADER_WITHIN)

    def getPeer(self) -> IAddress:
        return self._client

    def dataReceived(self, data: bytes) -> None:
        if self.wrappedProtocol is None:
            data = self._read_header(data)
        if data and self.wrappedProtocol is not None:
            self.wrappedProtocol.dataReceived(data)

    def readConnectionLost(self) -> None:
        self.wrappedProtocol.readConnectionLost()

    def writeConnectionLost(self) -> None:
        self.wrappedProtocol.writeConnectionLost()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._deadline.close()
        served, self.wrappedProtocol = self.wrappedProtocol, None
        if served is not None:
            served.connectionLost(reason)

    def _read_header(self, data: bytes) -> bytes:
        """Give what follows the header."""
        self._header += data
        try:
            header = read_header(self._header)
        except ValueError:
            sockets.abort(self.transport)
            return b""
        if header is None:
            return b""
        client, length = header
        self._client = client or self._client
        rest, self._header = self._header[length:], b""
        self._serve(self._served.buildProtocol(self._client))
        return rest

    def _serve(self, protocol: IProtocol | None) -> None:
        if protocol is None:
            sockets.abort(self.transport)
            return
        self._deadline.cancel()
        if IHalfCloseableProtocol.providedBy(protocol):
            alsoProvides(self, IHalfCloseableProtocol)
        self.wrappedProtocol = protocol
        protocol.makeConnection(cast(ITransport, self))
