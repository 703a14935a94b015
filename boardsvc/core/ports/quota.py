"""Counting what is in use, in all and by client address."""

from collections import Counter
from ipaddress import IPv6Address, ip_address

from twisted.internet.interfaces import IAddress

from boardsvc.core.refusal import Unavailable

# The address of whatever has none: a Unix socket's peer, or the server's own bots.
LOCAL = "local"


def address_of(peer: IAddress) -> str:
    host: str = getattr(peer, "host", LOCAL)
    return host.removeprefix("::ffff:") if "." in host else host


def is_loopback(address: str) -> bool:
    if address == LOCAL:
        return True
    return address.startswith("127.") or (":" in address and ip_address(address) == _LOOPBACK_6)


_LOOPBACK_6 = IPv6Address("::1")


class Quota:
    """A limit on `things`, and a lower one for each address other than loopback."""

    def __init__(self, things: str, total: int, each_address: int) -> None:
        self._things = things
        self._total = total
        self._each_address = each_address
        self._by_address: Counter[str] = Counter()
        self.used = 0

    @property
    def full(self) -> bool:
        return self.used >= self._total

    def take(self, address: str) -> None:
        if self.full:
            raise Unavailable(
                "server-full", f"the server is at its limit of {self._total} {self._things}"
            )
        self._add(address)

    def move(self, old: str, new: str) -> None:
        self._add(new)
        self.give_back(old)

    def give_back(self, address: str) -> None:
        self.used -= 1
        self._by_address[address] -= 1
        if not self._by_address[address]:
            del self._by_address[address]

    def _add(self, address: str) -> None:
        if self._by_address[address] >= self._each_address and not is_loopback(address):
            raise Unavailable(
                "address-full",
                f"your address is at its limit of {self._each_address} {self._things}",
            )
        self.used += 1
        self._by_address[address] += 1
