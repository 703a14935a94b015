"""What one side says, gathered into lines: a serial port gives a byte or two at a time."""

from collections.abc import Callable

from twisted.internet.interfaces import IDelayedCall, IReactorTime

from boardsvc.games.einstein.bridge.debug_lines import readable
from boardsvc.games.einstein.introduction import KeyMask

GATHER_SECONDS = 0.1


class Trace:
    def __init__(self, clock: IReactorTime, show: Callable[[str], None]) -> None:
        self._clock = clock
        self._show = show
        self._keys = KeyMask()
        self._gathered = b""
        self._timer: IDelayedCall | None = None

    def add(self, data: bytes) -> None:
        self._gathered += self._keys.mask(data)
        if self._timer is None:
            self._timer = self._clock.callLater(GATHER_SECONDS, self.flush)

    def flush(self) -> None:
        if self._timer is not None and self._timer.active():
            self._timer.cancel()
        gathered, self._gathered, self._timer = self._gathered, b"", None
        if gathered:
            self._show(readable(gathered))
