"""The socket options that notice a dead peer, which each system spells in its own way."""

import socket
import struct
import sys

# Python has no names for these.
_WINDOWS_TCP_MAXRT = 5
_MACOS_TCP_RXT_CONNDROPTIME = 0x80
_WINDOWS_PROBES = 10  # it always sends so many
# The start of Linux's struct tcp_info: its fields `retransmits` and `backoff`.
_TCP_INFO = struct.Struct("2xBxB")


def limit_retransmission(handle: socket.socket, seconds: int) -> None:
    """Give the connection up once output has gone unacknowledged for so long."""
    if sys.platform == "linux":
        handle.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, seconds * 1000)
    elif sys.platform == "darwin":
        handle.setsockopt(socket.IPPROTO_TCP, _MACOS_TCP_RXT_CONNDROPTIME, seconds)
    elif sys.platform == "win32":
        handle.setsockopt(socket.IPPROTO_TCP, _WINDOWS_TCP_MAXRT, seconds)


def spare_if_window_is_full(handle: socket.socket, seconds: int) -> None:
    """Lift `limit_retransmission` while the peer has no room for more, and restore it afterwards.

    Linux alone applies that limit to a peer that is alive and merely not reading.
    """
    if sys.platform == "linux":
        info = handle.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, _TCP_INFO.size)
        retransmits, backoff = _TCP_INFO.unpack(info)
        limit_retransmission(handle, 0 if backoff and not retransmits else seconds)


def send_probes(handle: socket.socket, after: int, every: int, count: int) -> None:
    """Turn keepalive on: probe a peer that has been silent for `after` seconds."""
    handle.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    if sys.platform == "win32":
        interval = 1000 * every * count // _WINDOWS_PROBES
        handle.ioctl(socket.SIO_KEEPALIVE_VALS, (1, 1000 * after, interval))
    else:
        if sys.platform == "darwin":
            handle.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPALIVE, after)
        else:
            handle.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE, after)
        handle.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPINTVL, every)
        handle.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPCNT, count)
