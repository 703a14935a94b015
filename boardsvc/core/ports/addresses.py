"""Where a client is: on this machine, on a private network, or on the internet."""

import re
from collections.abc import Iterable
from functools import lru_cache
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from typing import TypeAlias

from boardsvc.core.ports.quota import LOCAL

Network: TypeAlias = IPv4Network | IPv6Network

# Not `ipaddress`'s `is_private`, which is true of every range that is reserved for anything.
_PRIVATE = [
    *map(ip_network, ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7")),
    *map(ip_network, ("127.0.0.0/8", "::1/128", "169.254.0.0/16", "fe80::/10")),
]
# `ipaddress` takes any text at all after a `%`, and an address goes into logs and terminals.
_ZONE = re.compile(r"[\w.-]{0,32}", re.ASCII)


def read_address(text: str) -> str:
    """An IP address, spelled as a socket's peer is. Raises ValueError."""
    address = ip_address(text.strip())
    if not _ZONE.fullmatch(getattr(address, "scope_id", None) or ""):
        raise ValueError("its zone is no interface's name")
    return str(getattr(address, "ipv4_mapped", None) or address)


def is_within(address: str, networks: Iterable[Network]) -> bool:
    return address != LOCAL and any(ip_address(address) in each for each in networks)


@lru_cache(4096)
def is_private(address: str) -> bool:
    """Whether it is private, loopback or link-local. Any other is the internet's."""
    return address == LOCAL or is_within(address, _PRIVATE)
