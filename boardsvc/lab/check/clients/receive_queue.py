"""How much a program on this machine has yet to read, from Linux's sock_diag(7).

/proc/net/tcp has the same, but a read of it walks every socket on the machine, and can miss one.
"""

import socket
import struct
import sys

from twisted.internet.address import IPv4Address

_NETLINK_SOCK_DIAG = 4
_SOCK_DIAG_BY_FAMILY = 20
_NLM_F_REQUEST = 1
_ANY = -1  # state, and cookie
_HEADER = struct.Struct("=IHHII")
_REPLY = struct.Struct("=4xH66xI")  # its type, and idiag_rqueue


def unread_at(reader: IPv4Address, writer: IPv4Address) -> int:
    """The bytes that wait at the reader's end of that connection, or 0 if that cannot be known."""
    if sys.platform != "linux":
        return 0
    hosts = (socket.inet_aton(end.host) for end in (reader, writer))
    query = struct.pack("=BB2xi", socket.AF_INET, socket.IPPROTO_TCP, _ANY)
    query += struct.pack("!HH16s16sIq", reader.port, writer.port, *hosts, 0, _ANY)
    header = _HEADER.pack(_HEADER.size + len(query), _SOCK_DIAG_BY_FAMILY, _NLM_F_REQUEST, 0, 0)
    try:
        with socket.socket(socket.AF_NETLINK, socket.SOCK_DGRAM, _NETLINK_SOCK_DIAG) as kernel:
            kernel.send(header + query)
            kind, unread = _REPLY.unpack_from(kernel.recv(4096, socket.MSG_DONTWAIT))
    except (OSError, struct.error):
        return 0
    return int(unread) if kind == _SOCK_DIAG_BY_FAMILY else 0
