"""Work that goes on to its end however many requests wait for it, or stop waiting."""

from collections.abc import Coroutine
from typing import Any, Generic, TypeVar

from twisted.internet.defer import Deferred
from twisted.logger import Logger
from twisted.python.failure import Failure

from boardsvc.core.refusal import Refusal

T = TypeVar("T")

log = Logger()


class SharedResult(Generic[T]):
    """Klein cancels a route whose client has gone. That cancels only its `outcome()`."""

    def __init__(self) -> None:
        self._waiters: list[Deferred[T]] = []

    def outcome(self) -> Deferred[T]:
        waiter: Deferred[T] = Deferred(self._waiters.remove)
        self._waiters.append(waiter)
        return waiter

    def run(self, work: Coroutine[Deferred[Any], Any, T]) -> Deferred[T]:
        outcome = self.outcome()
        Deferred.fromCoroutine(work).addBoth(self._finished)
        return outcome

    def _finished(self, result: T | Failure) -> None:
        if not self._waiters and isinstance(result, Failure) and not result.check(Refusal):
            log.failure("A request failed after its client had gone", result)
        while self._waiters:
            self._waiters.pop(0).callback(result)
