"""Work that many may ask for at once, and that brings something up to date."""

from collections.abc import Callable, Coroutine
from typing import Any, Generic, TypeVar

from twisted.internet.defer import Deferred
from twisted.python.failure import Failure

T = TypeVar("T")


class OneAtATime(Generic[T]):
    """Each caller gets the outcome of a run that began after its call. Runs never overlap, and
    all who ask during one share the next. Cancelling only stops the waiting."""

    def __init__(self, work: Callable[[], Coroutine[Deferred[Any], Any, T]]) -> None:
        self._work = work
        self._waiting: list[Deferred[T]] = []
        self.running = False

    def __call__(self) -> Deferred[T]:
        outcome: Deferred[T] = Deferred(lambda _: None)
        self._waiting.append(outcome)
        if not self.running:
            self.running = True
            Deferred.fromCoroutine(self._run())
        return outcome

    async def _run(self) -> None:
        while self._waiting:
            served, self._waiting = self._waiting, []
            try:
                result: T | Failure = await self._work()
            except Exception:
                result = Failure()
            for outcome in served:
                if not outcome.called:
                    outcome.callback(result)
        self.running = False
