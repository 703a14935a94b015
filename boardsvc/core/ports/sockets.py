"""Socket settings, and a way to hang up that lets the last words arrive."""

import socket
from contextlib import suppress
from typing import Any

from OpenSSL import SSL
from twisted.internet.abstract import FileDescriptor
from twisted.internet.interfaces import INegotiated, ITCPTransport, ITransport
from twisted.python.failure import Failure

from boardsvc.core.refusal import Refusal
from boardsvc.core.system import tcp

# A peer that lost power is noticed in 25 s. The system's own timings take up to two hours.
GONE_AFTER = 25
PROBE_AFTER, PROBE_EVERY, PROBES = 10, 5, 3


def tune(transport: ITransport) -> None:
    """Turn Nagle's algorithm off, and give up on a peer that acknowledges nothing."""
    if (handle := socket_of(transport)) is not None:
        with suppress(OSError):  # a Unix socket, or a peer that has gone already
            handle.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            tcp.limit_retransmission(handle, GONE_AFTER)


def tune_and_probe(transport: ITransport) -> None:
    """As `tune`, with TCP keepalive too. Not for clients: uIP never answers a probe."""
    tune(transport)
    if (handle := socket_of(transport)) is not None:
        probe(handle)


def probe(handle: socket.socket) -> None:
    """Turn TCP keepalive on. A listening socket passes that on to all that it accepts."""
    with suppress(OSError):
        tcp.send_probes(handle, PROBE_AFTER, PROBE_EVERY, PROBES)


def limit_reads(transport: object, size: int) -> bool:
    """Read at most so much in a turn of the reactor. Returns whether that could be arranged."""
    while transport is not None and not isinstance(transport, FileDescriptor):
        transport = getattr(transport, "transport", None)
    if transport is not None:
        transport.bufferSize = size
    return transport is not None


def socket_of(transport: object) -> socket.socket | None:
    # Under TLS the handle is OpenSSL's, and the socket lies one transport further down.
    while transport is not None:
        handle = transport.getHandle() if hasattr(transport, "getHandle") else None
        if isinstance(handle, socket.socket):
            return handle
        transport = getattr(transport, "transport", None)
    return None


def is_secure(transport: object) -> bool:
    return bool(INegotiated.providedBy(transport))


def drop_producer(transport: Any) -> None:
    """For a connection that has gone. A TLS transport would keep its producer, in a cycle."""
    if is_secure(transport):
        transport.unregisterProducer()


def tls_failure(reason: Failure) -> Refusal | None:
    """Why TLS ended a connection, if it did."""
    match reason.value:
        case SSL.Error(args=[[*_, (_, _, str(cause))]]):
            cure = "this port speaks only TLS, and the client must trust its certificate"
            return Refusal("tls-failed", f"TLS failed with `{cause}`; {cure}")
    return None


def stop_writing(transport: ITransport) -> None:
    """Close our half only, for a client that is still sending.

    A full close with input unread is a reset, which can destroy the error that it was sent.
    """
    if ITCPTransport.providedBy(transport) and not is_secure(transport):
        transport.loseWriteConnection()
    else:
        transport.loseConnection()


def abort(transport: ITransport) -> None:
    getattr(transport, "abortConnection", transport.loseConnection)()
