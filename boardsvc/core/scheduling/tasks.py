"""Work that nobody waits for, and timers that are safe to set or cancel at any time."""

from collections.abc import Callable, Coroutine
from typing import Any

from twisted.internet.defer import CancelledError, Deferred
from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure

log = Logger()


def spawn(work: Coroutine[Deferred[Any], Any, object]) -> Deferred[Any]:
    """Run `work`, logging its failure at once. Cancelling the result stops it quietly."""

    def report(failure: Failure) -> None:
        if not failure.check(CancelledError):
            log.failure("{work} failed", failure, work=work)

    return Deferred.fromCoroutine(work).addErrback(report)


class Timer:
    """At most one pending call to `action`."""

    __slots__ = ("_action", "_call", "_clock")

    def __init__(self, clock: IReactorTime, action: Callable[[], object]) -> None:
        self._clock = clock
        self._action: Callable[[], object] | None = action
        self._call: IDelayedCall | None = None

    @property
    def running(self) -> bool:
        return self._call is not None

    def start(self, seconds: float) -> None:
        self.cancel()
        if self._action is not None:
            self._call = self._clock.callLater(seconds, self._fire)

    def cancel(self) -> None:
        if self._call is not None:
            self._call.cancel()
            self._call = None

    def close(self) -> None:
        """Cancel it for good, and let go of its action, which refers back to the timer's owner."""
        self.cancel()
        self._action = None

    def _fire(self) -> None:
        self._call = None
        assert self._action is not None
        self._action()
