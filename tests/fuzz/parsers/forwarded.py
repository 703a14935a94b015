"""The headers by which proxies and browsers say where a request came from."""

import re
from ipaddress import ip_network

from boardsvc.core.ports import addresses
from boardsvc.core.ports.quota import LOCAL
from boardsvc.web import forwarded
from tests.fuzz.parsers.http import request_with
from tests.fuzz.target import Target, lines_of, unless_refused

PROXY, NEIGHBOUR = "10.0.0.1", "10.0.0.2"
PROXIES = [ip_network(PROXY)]
FOR = b"X-Forwarded-For"
#: By the first character of a line of the input. Any other line is an `X-Forwarded-For`.
OTHERS = {b"H": b"Host", b"O": b"Origin", b"X": b"X-Forwarded-Host", b"V": b"Via"}


def _judged(headers, peer):
    """The client's address, and whether anyone may be behind that. None if it is refused."""
    request = request_with(headers)
    request.address = unless_refused(forwarded.client_address, request, peer, PROXIES)
    if request.address is None:
        return None
    request.getClientAddress()
    return request.address, bool(forwarded.why_outside(request, peer, PROXIES))


def check_forwarded(data):
    headers = [
        (OTHERS[line[:1]], line[1:]) if line[:1] in OTHERS else (FOR, line)
        for line in data.splitlines()
    ]
    is_forwarded = any(name not in (b"Host", b"Origin") for name, _ in headers)
    address, is_outside = _judged(headers, NEIGHBOUR)
    assert address == NEIGHBOUR and (is_outside or not is_forwarded), "only a proxy is believed"
    if re.fullmatch(rb"[\w.-]+", data):
        page = (b"Origin", b"https://%s.example" % data)
        assert _judged([page], NEIGHBOUR) == (NEIGHBOUR, True), "an outside page passed for local"
    # What the client wrote cannot outweigh what the proxy adds.
    assert _judged([*headers, (FOR, b"192.0.2.7")], PROXY) == ("192.0.2.7", False)
    if judged := _judged(headers, PROXY):
        address, _ = judged
        assert re.fullmatch(r"[\w.:%-]+", address, re.ASCII), "that goes to a log"
        assert address == LOCAL or addresses.read_address(address) == address


FORWARDED = Target(
    check_forwarded,
    lines_of(r"""
        a, 10.0.0.7:80
        10.0.0.7\n[::ffff:127.0.0.1]:1
        fe80::1%eth0
        unix:\nOhttp://a\nHa
        ::1\nOhttp://b:1\nHa.localhost:1\nXb:1
        V1.1 a
        Onull\nH[::1]:80
        10.0.0.7.local
    """),
    (forwarded, addresses),
    longest=40,
)
