"""Announcing the server by multicast DNS, so that a board needs no address typed into it."""

import asyncio
from collections.abc import Mapping
from threading import Event, Thread
from typing import Any

from twisted.application.service import Service
from twisted.internet.defer import Deferred
from twisted.logger import Logger

from boardsvc.core.ports.listener import Listener
from boardsvc.core.system.network import lan_addresses

NAME = "boardsvc"
MAX_NAMES = 50
ASK_MILLISECONDS = 1500
GOODBYE_SECONDS = 1.0
LOOK_AT_ADDRESSES_EVERY = 10.0

log = Logger()


class Announcer(Service):
    """Answers for boardsvc.local, and offers each port as a service such as `_einstein._tcp`.

    It runs zeroconf on a thread of its own, so that nothing there can delay or stop the server.
    """

    def __init__(self, reactor: Any, listeners: Mapping[str, Listener]) -> None:
        self._reactor = reactor
        self._listeners = listeners
        self._stopping = Event()
        self._stopped: Deferred[None] | None = None

    def startService(self) -> None:
        super().startService()
        ports = {
            kind: (each.host, each.port_number)
            for kind, each in self._listeners.items()
            if each.host and each.port_number and not each.is_local and not each.is_proxied
        }
        if ports:
            self._stopped = Deferred()
            Thread(target=self._run, args=(ports,), name="mdns", daemon=True).start()

    def stopService(self) -> Deferred[None] | None:
        super().stopService()
        self._stopping.set()
        if self._stopped is None:
            return None
        return self._stopped.addTimeout(GOODBYE_SECONDS, self._reactor, lambda late, _: None)

    def _run(self, ports: Mapping[str, tuple[str, int]]) -> None:
        while not self._stopping.is_set():
            addresses = _addresses(ports)
            try:
                if addresses:
                    self._announce(ports, addresses)
            except Exception as error:
                self._say("The server is not announced by mDNS: {error!r}", error=error)
            self._wait_for_change(ports, addresses)
        assert self._stopped is not None
        self._reactor.callFromThread(self._stopped.callback, None)

    def _announce(self, ports: Mapping[str, tuple[str, int]], addresses: list[str]) -> None:
        from zeroconf import Zeroconf  # it takes 0.1 s, which a local server is spared

        with Zeroconf(interfaces=addresses) as zeroconf:
            assert zeroconf.loop is not None
            claim = _claim_name(zeroconf, ports, self._stopping)
            name = asyncio.run_coroutine_threadsafe(claim, zeroconf.loop).result()
            if name is not None:
                taken = "" if name == NAME else f", since another machine is {NAME}.local"
                self._say("Announced by mDNS as {name}.local{taken}", name=name, taken=taken)
                self._wait_for_change(ports, addresses)

    def _wait_for_change(self, ports: Mapping[str, tuple[str, int]], addresses: list[str]) -> None:
        """A laptop changes networks, and a Pi may start before its Wi-Fi does."""
        while _addresses(ports) == addresses and not self._stopping.wait(LOOK_AT_ADDRESSES_EVERY):
            pass

    def _say(self, text: str, **fields: object) -> None:
        self._reactor.callFromThread(log.info, text, **fields)


def _addresses(ports: Mapping[str, tuple[str, int]]) -> list[str]:
    return sorted({address for host, _ in ports.values() for address in _addresses_of(host)})


def _addresses_of(host: str) -> list[str]:
    # A board takes the first address that it is told, so it must not hear of Docker's.
    return lan_addresses(host, likeliest_only=True)


async def _claim_name(
    zeroconf: Any, ports: Mapping[str, tuple[str, int]], stopping: Event
) -> str | None:
    """Register under the first of boardsvc, boardsvc-2 and so on that nobody answers to."""
    from zeroconf import (  # type: ignore[attr-defined]  # its __all__ lacks the first
        AddressResolver,
        NonUniqueNameException,
        ServiceInfo,
    )

    for name in (NAME, *(f"{NAME}-{number}" for number in range(2, MAX_NAMES + 1))):
        # zeroconf checks that a service's name is free, but not that a host's is.
        if await AddressResolver(f"{name}.local.").async_request(zeroconf, ASK_MILLISECONDS):
            continue
        if stopping.is_set():
            return None
        services = [
            ServiceInfo(
                f"_{kind}._tcp.local.",
                f"{name}._{kind}._tcp.local.",
                port,
                properties=b"\0",  # RFC 6763: a TXT record with nothing to say is one zero byte
                server=f"{name}.local.",
                parsed_addresses=_addresses_of(host),
            )
            for kind, (host, port) in ports.items()
        ]
        outcomes = await asyncio.gather(
            *(zeroconf.async_register_service(each, strict=False) for each in services),
            return_exceptions=True,
        )
        failure = next((each for each in outcomes if isinstance(each, BaseException)), None)
        if failure is None:
            return name
        await zeroconf.async_unregister_all_services()
        if not isinstance(failure, NonUniqueNameException):
            raise failure
    raise LookupError(f"all names up to {NAME}-{MAX_NAMES}.local are taken")
