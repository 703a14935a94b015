"""A thread for database calls, which a database that hangs cannot keep from stopping."""

from collections.abc import Callable
from functools import partial
from threading import Thread
from typing import Any, TypeVar

from twisted.internet.defer import CancelledError, Deferred, fail
from twisted.internet.threads import deferToThreadPool
from twisted.python.failure import Failure
from twisted.python.threadpool import ThreadPool

from boardsvc.core.scheduling.tasks import Timer
from boardsvc.storage.store import StoreError

T = TypeVar("T")

# Less than the server allows each stage of its shutdown.
PATIENCE_WHEN_STOPPING = 1.4
NO_ANSWER = "the database does not answer, and the server is stopping"


class StoreThread:
    """Makes blocking calls, one at a time and in order, off the reactor."""

    def __init__(self, reactor: Any, name: str) -> None:
        self._reactor = reactor
        self._pool = ThreadPool(1, 1, name)
        self._pool.threadFactory = partial(Thread, daemon=True)  # type: ignore[assignment]
        self._pending: set[Deferred[Any]] = set()
        self._stopping = self._abandoned = False
        self._deadline = Timer(reactor, self._abandon)

    def start(self) -> None:
        self._pool.start()

    def run(self, call: Callable[[], T]) -> Deferred[T]:
        if self._abandoned:
            return fail(StoreError(NO_ANSWER))
        outcome = deferToThreadPool(self._reactor, self._pool, call)
        self._pending.add(outcome)
        if self._stopping and not self._deadline.running:
            self._deadline.start(PATIENCE_WHEN_STOPPING)
        return outcome.addBoth(self._finished, outcome)

    def prepare_to_stop(self) -> None:
        """From now on a call that hangs fails, as do all after it. It is left to end with the
        process, which is as safe as a crash."""
        self._stopping = True
        self._restart_deadline()

    def stop(self) -> None:
        if not self._abandoned:
            self._pool.stop()

    def _finished(self, result: T | Failure, outcome: Deferred[T]) -> T | Failure:
        self._pending.remove(outcome)
        if self._abandoned and isinstance(result, Failure) and result.check(CancelledError):
            return Failure(StoreError(NO_ANSWER))
        if self._stopping:
            self._restart_deadline()
        return result

    def _restart_deadline(self) -> None:
        self._deadline.cancel()
        if self._pending:
            self._deadline.start(PATIENCE_WHEN_STOPPING)

    def _abandon(self) -> None:
        self._abandoned = True
        for outcome in list(self._pending):
            outcome.cancel()
