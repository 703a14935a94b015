"""This machine's addresses, and whether a socket has input."""

import selectors
import socket
import sys
from ipaddress import ip_address

import psutil

# Adapters of containers, virtual machines and VPNs, by how each system begins their names.
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vmware", "vbox", "virtualbox", "bridge",
            "tun", "utun", "tap", "wg", "tailscale", "zt")  # fmt: skip


def lan_addresses(listening_on: str = "0.0.0.0", *, likeliest_only: bool = False) -> list[str]:
    """Where other machines reach a port that is bound to `listening_on`, the likeliest first.

    A virtual adapter's address is less likely than a real one's, and a self-assigned one least.
    """
    bound = ip_address(
        listening_on.removeprefix("::ffff:") if "." in listening_on else listening_on
    )
    if not bound.is_unspecified:
        return [] if bound.is_loopback else [str(bound)]
    is_up = {name: stats.isup for name, stats in psutil.net_if_stats().items()}
    ranks = {
        each.address: (ip_address(each.address).is_link_local, name.lower().startswith(_VIRTUAL))
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == socket.AF_INET and is_up.get(name) and not each.address.startswith("127.")
    }
    found = sorted(ranks, key=ranks.__getitem__)
    return [each for each in found if not likeliest_only or ranks[each] == ranks[found[0]]]


def has_input(descriptor: int) -> bool:
    """Whether a read from this socket would return at once."""
    if sys.platform == "win32":
        selector = selectors.SelectSelector()
    else:
        selector = selectors.PollSelector()  # select fails on a descriptor above 1,023
    with selector:
        selector.register(descriptor, selectors.EVENT_READ)
        return bool(selector.select(0))
