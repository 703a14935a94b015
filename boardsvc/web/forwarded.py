"""What a request's headers say of where it came from, as far as they can be believed."""

import re
from collections.abc import Sequence
from functools import lru_cache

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
OUTSIDE_PAGE = (
    "this request came from a page of a site on the internet, or from a file, so it counts as the "
    "internet's; serve it from `localhost`, a private address, or a name such as `games.lan`"
)
OUTSIDE_NAME = (
    "this request reached loopback under a name of the internet's, so it counts as the internet's; "
    "use `localhost`, or have your proxy send `X-Forwarded-For`"
)

_SIGNS_OF_A_PROXY = frozenset(
    (
        *(b"x-forwarded-for", b"x-forwarded-host", b"x-forwarded-proto", b"forwarded", b"via"),
        *(b"x-real-ip", b"cf-connecting-ip", b"true-client-ip"),
    )
)
# Some proxies add the client's port.
_WITH_PORT = re.compile(r"\[(.*)\](?::\d+)?|([^:]*):\d+")
# What the internet's DNS does not answer for.
_LOCAL_NAME = re.compile(
    r"[^.]+|.+\.(localhost|local|localdomain|lan|internal|home\.arpa|test)", re.IGNORECASE
)
_UNIX_SOCKET = "unix:"  # as nginx writes it


def client_address(request: Request, peer: str, proxies: Sequence[Network]) -> str:
    """The address that a trusted proxy has added last. The client wrote all before it."""
    headers = request.requestHeaders.getRawHeaders(b"X-Forwarded-For")
    if not headers or not _is_trusted(peer, proxies):
        return peer
    entry = headers[-1].rpartition(b",")[2].strip().decode("latin-1")
    if entry == _UNIX_SOCKET:
        return LOCAL
    try:
        return read_address(_without_port(entry))
    except ValueError:
        reason = f"`X-Forwarded-For` must end with the client's IP address, not {quote(entry)}"
        raise Refusal("bad-forwarded-for", reason) from None


def why_outside(request: Exchange, peer: str, proxies: Sequence[Network]) -> str:
    """Why anyone at all may be behind its address, though that is private; or else nothing."""
    if not is_private(request.address):
        return ""
    if _is_relayed(request, peer, proxies):
        return UNNAMED_PROXY
    if _is_from_an_outside_page(request):
        return OUTSIDE_PAGE
    return OUTSIDE_NAME if not is_forwarded(request) and has_outside_name(request) else ""


def is_forwarded(request: Request) -> bool:
    """Whether a proxy says that it asks for another, be that believed or not."""
    return request.getHeader(b"X-Forwarded-For") is not None


def _is_relayed(request: Exchange, peer: str, proxies: Sequence[Network]) -> bool:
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


def has_outside_name(request: Exchange) -> bool:
    """Whether it has reached us by loopback under a name that anyone's DNS could point there.

    To a browser, a page under that name is of our own origin.
    """
    host = request.getHeader(b"Host")
    return host is not None and is_loopback(request.address) and not _is_local(host)


def _is_from_an_outside_page(request: Request) -> bool:
    """Any site's page can have its visitor's browser ask, from that visitor's private address."""
    if not is_from_another_origin(request):
        return False
    scheme, _, host = (request.getHeader(b"Origin") or b"").lower().partition(b"://")
    # A sandboxed frame says `null`. Other schemes are those of apps, and of boards' libraries.
    return scheme == b"null" or (scheme in (b"http", b"https") and not _is_local(host))


@lru_cache(256)
def _is_local(host: bytes) -> bool:
    name = _without_port(host.decode("latin-1"))
    try:
        return name == "0.0.0.0" or is_private(read_address(name))
    except ValueError:
        return not name or bool(_LOCAL_NAME.fullmatch(name))


def _without_port(host: str) -> str:
    ported = _WITH_PORT.fullmatch(host)
    return ported[1] or ported[2] or "" if ported else host
