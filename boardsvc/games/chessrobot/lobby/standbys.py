"""The standbys that are being held until their robot has a game."""

from collections.abc import Iterator
from contextlib import contextmanager

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

from boardsvc.core.scheduling.tasks import Timer


class Standbys:
    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._waiting: dict[str, list[Deferred[None]]] = {}

    def __contains__(self, sn: str) -> bool:
        return sn in self._waiting

    @contextmanager
    def hold(self, sn: str, seconds: float) -> Iterator[Deferred[None]]:
        """Give what fires once the robot is woken, or after `seconds`."""
        woken: Deferred[None] = Deferred()
        timer = Timer(self._clock, lambda: _fire(woken))
        timer.start(seconds)
        self._waiting.setdefault(sn, []).append(woken)
        try:
            yield woken
        finally:
            timer.cancel()
            self._waiting[sn].remove(woken)
            if not self._waiting[sn]:
                del self._waiting[sn]

    def wake(self, sn: str) -> None:
        for woken in list(self._waiting.get(sn, ())):
            _fire(woken)

    def wake_all(self) -> None:
        for sn in list(self._waiting):
            self.wake(sn)


def _fire(woken: Deferred[None]) -> None:
    if not woken.called:
        woken.callback(None)
