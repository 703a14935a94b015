"""Accepting connections a few at a time, and quietly when the system has no room for more."""

from typing import Any

from twisted.internet.interfaces import IReactorTime
from twisted.logger import LogEvent, Logger, formatEvent

from boardsvc.core.scheduling.tasks import Timer

ACCEPTS_PER_TURN = 16
#: While clients keep coming, a port rests this many times as long as it has worked.
REST_RATIO = 2
LONGEST_REST = 0.025
BACK_OFF = 0.25
WARN_EVERY = 60.0

log = Logger()


class Acceptor:
    """Tames a port's accept loop. Until `start`, clients wait in the backlog.

    Left alone, the loop takes ever more clients in one turn while they keep coming, and its stream
    of short system calls keeps the GIL from the journal's thread. Out of descriptors, it logs a
    line for each client, or spins.
    """

    def __init__(self, port: Any, clock: IReactorTime) -> None:
        self._port = port
        self._now = clock.seconds
        self._rest = Timer(clock, port.startReading)
        self._warned = float("-inf")
        self._accept, port.doRead = port.doRead, self._accept_some
        # It is private, but the loop tells of a failure in no other way.
        port._logger = Logger(observer=self._back_off)  # type: ignore[arg-type]
        port.stopReading()

    def start(self) -> None:
        self._port.startReading()

    def stop(self) -> None:
        self._rest.cancel()

    def _accept_some(self) -> None:
        self._port.numberAccepts = ACCEPTS_PER_TURN
        began = self._now()
        self._accept()
        if self._port.numberAccepts > ACCEPTS_PER_TURN:  # it raises that after a full batch
            self._rest_for(min((self._now() - began) * REST_RATIO, LONGEST_REST))

    def _rest_for(self, seconds: float) -> None:
        self._port.stopReading()
        self._rest.start(seconds)

    def _back_off(self, event: LogEvent) -> None:
        """The loop logs nothing but its failures."""
        self._rest_for(BACK_OFF)
        if self._now() - self._warned >= WARN_EVERY:
            self._warned = self._now()
            log.warn("New clients are being turned away: {cause}", cause=formatEvent(event))
