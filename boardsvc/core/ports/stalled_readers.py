"""Telling a client that has stopped reading, as at a breakpoint, from one that has gone."""

from collections.abc import Collection, Iterator
from contextlib import suppress

from twisted.application.service import Service
from twisted.internet.interfaces import IReactorTime

from boardsvc.core.ports import sockets
from boardsvc.core.scheduling.tasks import Timer
from boardsvc.core.system import tcp

CHECKS_PER_TURN = 200
TURN_EVERY = 0.02


class StalledReaders(Service):
    """Checks every connection's window well within `sockets.GONE_AFTER`, a few in each turn."""

    def __init__(self, clock: IReactorTime, connections: Collection[object]) -> None:
        self._connections = connections
        self._pauses = self._check_for_ever()
        self._timer = Timer(clock, self._check_some)

    def startService(self) -> None:
        super().startService()
        self._check_some()

    def stopService(self) -> None:
        super().stopService()
        self._timer.cancel()

    def _check_some(self) -> None:
        self._timer.start(next(self._pauses))

    def _check_for_ever(self) -> Iterator[float]:
        while True:
            yield sockets.GONE_AFTER / 2
            for count, connection in enumerate(list(self._connections), 1):
                with suppress(OSError, AttributeError):  # it is not TCP, or has closed meanwhile
                    if (handle := sockets.socket_of(connection)) is not None:
                        tcp.spare_if_window_is_full(handle, sockets.GONE_AFTER)
                if count % CHECKS_PER_TURN == 0:
                    yield TURN_EVERY
