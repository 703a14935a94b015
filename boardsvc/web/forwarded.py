"""What a request's headers say of where it came from, as far as they can be believed."""

import re
from collections.abc import Sequence

from twisted.web.http import Request

from boardsvc.core.flags.server import TRUSTED_PROXIES
from boardsvc.core.http import Exchange
from boardsvc.core.ports.addresses import Network, is_private, is_within, read_address
from boardsvc.core.ports.quota import LOCAL, is_loopback
from boardsvc.core.refusal import Refusal, quote

UNNAMED_PROXY = (
    f"`X-Forwarded-For` is ignored; if this address is a proxy, name it in {TRUSTED_PROXIES}, or "
    "all its clients count as one client of the private network, and may read everything"
)

# Some proxies add the client's port.
_WITH_PORT = re.compile(r"\[(.*)\](?::\d+)?|([^:]*):\d+")
_OWN_NAME = re.compile(rb"((.+\.)?localhost|[\d.]+|\[.+\])(:\d+)?", re.IGNORECASE)
_UNIX_SOCKET = "unix:"  # as nginx writes it


def client_address(request: Request, peer: str, proxies: Sequence[Network]) -> str:
    """The address that a trusted proxy has added last. The client wrote all before it."""
    headers = request.requestHeaders.getRawHeaders(b"X-Forwarded-For")
    if not headers or not _is_trusted(peer, proxies):
        return peer
    entry = headers[-1].rpartition(b",")[2].strip().decode("latin-1")
    if entry == _UNIX_SOCKET:
        return LOCAL
    ported = _WITH_PORT.fullmatch(entry)
    try:
        return read_address(ported[1] or ported[2] or "" if ported else entry)
    except ValueError:
        reason = f"`X-Forwarded-For` must end with the client's IP address, not {quote(entry)}"
        raise Refusal("bad-forwarded-for", reason) from None


def looks_like_an_unnamed_proxy(request: Request, peer: str, proxies: Sequence[Network]) -> bool:
    forwards = request.requestHeaders.hasHeader(b"X-Forwarded-For")
    return forwards and is_private(peer) and not _is_trusted(peer, proxies)


def _is_trusted(peer: str, proxies: Sequence[Network]) -> bool:
    return is_loopback(peer) or is_within(peer, proxies)


def is_from_another_origin(request: Request) -> bool:
    """A browser opens a WebSocket for any page, and leaves it to the server to look."""
    if (origin := request.getHeader(b"Origin")) is None:
        return False
    hosts = [(request.getHeader(name) or b"").lower() for name in (b"Host", b"X-Forwarded-Host")]
    return origin.lower().rpartition(b"://")[2] not in filter(None, hosts)


def is_from_a_rebound_name(request: Exchange) -> bool:
    """Whether a page has reached us by loopback under a name that anyone's DNS could point there.

    To its browser that is the page's own origin.
    """
    if request.getHeader(b"Origin") is None or not is_loopback(request.address):
        return False
    return not _OWN_NAME.fullmatch(request.getHeader(b"Host") or b"")
