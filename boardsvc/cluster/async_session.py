"""A database session with a thread of its own, so that the reactor can use it."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from twisted.internet.defer import Deferred, fail
from twisted.logger import Logger
from twisted.python.failure import Failure

from boardsvc.core.interfaces.journal import JournalFailure
from boardsvc.storage.session import Session
from boardsvc.storage.store import StoreError
from boardsvc.storage.thread import StoreThread

T = TypeVar("T")

log = Logger()


class AsyncSession:
    def __init__(self, session: Session, thread: StoreThread) -> None:
        self.session = session
        self._thread = thread
        self._open = False
        self._failing = False

    def open(self) -> None:
        self._thread.start()
        self._open = True

    def run(self, call: Callable[[], T]) -> Deferred[T]:
        """Make a blocking call that uses `session`. It may fail with JournalFailure."""
        if not self._open:
            return fail(JournalFailure("read"))
        return self._thread.run(call).addCallbacks(self._succeeded, self._failed)

    def execute(self, sql: str, **parameters: object) -> Deferred[list[Any]]:
        return self.run(partial(self.session.execute, sql, **parameters))

    def prepare_to_stop(self) -> None:
        self._thread.prepare_to_stop()

    async def close(self) -> None:
        if self._open:
            self._open = False
            self.prepare_to_stop()
            with suppress(StoreError):
                await self._thread.run(self.session.close)
            self._thread.stop()

    def _succeeded(self, result: T) -> T:
        self._failing = False
        return result

    def _failed(self, failure: Failure) -> Failure:
        failure.trap(StoreError)
        if not self._failing:
            self._failing = True
            log.error("The database failed: {error}", error=failure.value)
        return Failure(JournalFailure("read"))
