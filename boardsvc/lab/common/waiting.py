"""Waiting for something to come true, or for several things to be done."""

from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from twisted.internet.defer import Deferred, FirstError, gatherResults
from twisted.internet.interfaces import IReactorTime

T = TypeVar("T")


class News:
    """Whoever may have changed what a check waits for calls `wake`."""

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._waiting: list[Deferred[None]] = []

    def wake(self) -> None:
        waiting, self._waiting = self._waiting, []
        for news in waiting:
            if not news.called:  # else it was cancelled
                news.callback(None)

    async def within(
        self, seconds: float, find: Callable[[], T | None], is_over: Callable[[], object] = bool
    ) -> T | None:
        """What `find` gives, once it does. None at the deadline, or once it `is_over`."""
        deadline = self._clock.seconds() + seconds
        while (found := find()) is None and not is_over():
            if (left := deadline - self._clock.seconds()) <= 0:
                break
            news: Deferred[None] = Deferred()
            self._waiting.append(news)
            timer = self._clock.callLater(left, self.wake)
            try:
                await news
            finally:
                if timer.active():
                    timer.cancel()
        return found


async def together(*work: Coroutine[Deferred[Any], Any, T]) -> list[T]:
    """Run all at once. The first to fail stops the others."""
    running = [Deferred.fromCoroutine(each) for each in work]
    try:
        return await gatherResults(running, consumeErrors=True)
    except FirstError as first:
        for each in running:
            each.cancel()
        first.subFailure.raiseException()
