"""This machine's addresses, and whether a socket has input."""

import selectors
import socket
import sys
from ipaddress import ip_address

import psutil

# Adapters of containers, virtual machines and VPNs, by how each system begins their names.
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vmware", "vbox", "virtualbox", "bridge",
            "tun", "utun", "tap", "wg", "tailscale", "zt")  # fmt: skip


def lan_addresses(listening_on: str = "0.0.0.0") -> list[str]:
    """Where other machines reach a port that is bound to `listening_on`, the likeliest first."""
    bound = ip_address(listening_on)
    if not bound.is_unspecified:
        return [] if bound.is_loopback else [listening_on]
    is_up = {name: stats.isup for name, stats in psutil.net_if_stats().items()}
    found = [
        (name.lower().startswith(_VIRTUAL), ip_address(each.address))
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == socket.AF_INET and is_up.get(name)
    ]
    found.sort(key=lambda each: (each[1].is_link_local, each[0]))
    return list(dict.fromkeys(str(address) for _, address in found if not address.is_loopback))


def has_input(descriptor: int) -> bool:
    """Whether a read from this socket would return at once."""
    if sys.platform == "win32":
        selector = selectors.SelectSelector()
    else:
        selector = selectors.PollSelector()  # select fails on a descriptor above 1,023
    with selector:
        selector.register(descriptor, selectors.EVENT_READ)
        return bool(selector.select(0))
