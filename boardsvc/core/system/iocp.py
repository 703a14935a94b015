"""Holding back the clients of a port on Windows' IOCP reactor, which has no `stopReading`."""

from typing import Any


class CompletionAcceptor:
    """Such a port always has one accept under way, and begins the next when that completes.

    So the first client is kept until `start`, and the others wait in the backlog.
    """

    def __init__(self, port: Any) -> None:
        self._port = port
        self._first: tuple[int, Any] | None = None
        port.handleAccept = self._keep
        port.doAccept = lambda: None

    def start(self) -> None:
        del self._port.handleAccept, self._port.doAccept
        if self._first is not None:
            (status, event), self._first = self._first, None
            self._port.cbAccept(status, 0, event)

    def stop(self) -> None:
        if self._first is not None:
            self._first[1].newskt.close()

    def _keep(self, status: int, event: Any) -> None:
        self._first = status, event
