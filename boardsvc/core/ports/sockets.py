"""Socket settings, and a way to hang up that lets the last words arrive."""

import socket
from contextlib import suppress

from twisted.internet.interfaces import ISSLTransport, ITCPTransport, ITransport

# A peer that lost power is noticed in 25 s. The system's own timings take two hours.
KEEPALIVE = {"TCP_KEEPIDLE": 10, "TCP_KEEPINTVL": 5, "TCP_KEEPCNT": 3}


def tune(transport: ITransport) -> None:
    """Turn Nagle's algorithm off and keepalive on."""
    handle = transport.getHandle() if hasattr(transport, "getHandle") else None
    if not isinstance(handle, socket.socket):
        # Under TLS the handle is OpenSSL's, and the socket lies one transport further down.
        if (inner := getattr(transport, "transport", None)) is not None:
            tune(inner)
        return
    with suppress(OSError):  # a Unix socket, or a peer that has gone already
        handle.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        handle.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for name, value in KEEPALIVE.items():
            if hasattr(socket, name):
                handle.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)


def stop_writing(transport: ITransport) -> None:
    """Close our half only, for a client that is still sending.

    A full close with input unread is a reset, which can destroy the error that it was sent.
    """
    if ITCPTransport.providedBy(transport) and not ISSLTransport.providedBy(transport):
        transport.loseWriteConnection()
    else:
        transport.loseConnection()


def abort(transport: ITransport) -> None:
    getattr(transport, "abortConnection", transport.loseConnection)()
