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
    "this request came through a proxy that is not believed, or that sent no `X-Forwarded-For`, so "
    f"it counts as the internet's; name the proxy in {TRUSTED_PROXIES}, and have it send the header"
)

_SIGNS_OF_A_PROXY = frozenset(
    (
        *(b"x-forwarded-for", b"x-forwarded-host", b"x-forwarded-proto", b"forwarded", b"via"),
        *(b"x-real-ip", b"cf-connecting-ip", b"true-client-ip"),
    )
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


def is_relayed(request: Exchange, peer: str, proxies: Sequence[Network]) -> bool:
    """Whether its address, though private, is only that of a proxy. Anyone may be behind that."""
    if not is_private(request.address):
        return False
    headers = request.requestHeaders
    if (lines := headers.getRawHeaders(b"X-Forwarded-For")) and _is_trusted(peer, proxies):
        # Any other entry was handed to our proxy by one further out.
        return len({entry.strip() for line in lines for entry in line.split(b",")}) > 1
    return any(name.lower() in _SIGNS_OF_A_PROXY for name, _ in headers.getAllRawHeaders())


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
