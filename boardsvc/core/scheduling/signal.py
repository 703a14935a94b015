"""Waiting until something has changed."""

from contextlib import suppress

from twisted.internet.defer import Deferred, succeed
from twisted.internet.defer import TimeoutError as TimedOut
from twisted.internet.interfaces import IReactorTime


class Signal:
    """Wakes one waiter. Any number of `set`s before it looks count as one."""

    def __init__(self) -> None:
        self._is_set = False
        self._waiter: Deferred[None] | None = None

    def set(self, *_: object) -> None:
        waiter, self._waiter = self._waiter, None
        self._is_set = waiter is None
        if waiter is not None:
            waiter.callback(None)

    def wait(self) -> Deferred[None]:
        def cancel(_: object) -> None:
            self._waiter = None

        if self._is_set:
            self._is_set = False
            return succeed(None)
        self._waiter = Deferred(cancel)
        return self._waiter

    async def wait_at_most(self, seconds: float, clock: IReactorTime) -> None:
        with suppress(TimedOut):
            await self.wait().addTimeout(seconds, clock)
