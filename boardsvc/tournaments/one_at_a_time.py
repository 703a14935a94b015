"""Work that many may ask for at once, and that brings something up to date."""

from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, Generic, TypeVar

from twisted.internet.defer import Deferred

from boardsvc.core.scheduling.shared_result import SharedResult

T = TypeVar("T")


class OneAtATime(Generic[T]):
    """Each caller gets the outcome of a run that began after its call. Runs never overlap, and
    all who ask during one share the next. Cancelling only stops the waiting."""

    def __init__(self, work: Callable[[], Coroutine[Deferred[Any], Any, T]]) -> None:
        self._work = work
        self._next: SharedResult[T] | None = None
        self.running = False

    def __call__(self) -> Deferred[T]:
        self._next = self._next or SharedResult()
        outcome = self._next.outcome()
        if not self.running:
            self.running = True
            Deferred.fromCoroutine(self._run())
        return outcome

    async def _run(self) -> None:
        while self._next:
            shared, self._next = self._next, None
            with suppress(Exception):  # those who asked have it
                await shared.run(self._work())
        self.running = False
