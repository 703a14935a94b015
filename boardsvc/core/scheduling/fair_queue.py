"""Work that clients can ask for without end, done a little in each turn of the reactor."""

import math
from collections import deque
from collections.abc import AsyncIterator, Callable
from typing import TypeAlias, TypeVar

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from boardsvc.core.scheduling.tasks import Timer

T = TypeVar("T")
Job: TypeAlias = Callable[[], object]

SHARE = 0.002
# A move takes several turns. After a long job, a pause as long lets it through before the next.
LONG = 0.006
LONGEST_PAUSE = 0.025

log = Logger()


class FairQueue:
    """Jobs run at once until they have had SHARE seconds. Then all other work goes first.

    So a hundred busy connections hold the reactor up no longer than one does. New work and work
    that has had a turn already wait in two lines, which take turns, so that a client who asks
    for little never waits behind a whole crowd.
    """

    def __init__(self, clock: IReactorTime) -> None:
        self._now = clock.seconds
        self._new: deque[Job] = deque()
        self._continued: deque[Job] = deque()
        self._new_is_next = False
        self._share = SHARE
        self._spent = 0.0
        self._job_began = self._last_ended = 0.0
        self._working = False
        self._next_turn = Timer(clock, self._begin_turn)

    @property
    def has_time(self) -> bool:
        """Whether the caller is running as one of these jobs, and may go on."""
        return self._working and self._spent + abs(self._now() - self._job_began) < self._share

    def run(self, job: Job) -> None:
        (self._continued if self._working else self._new).append(job)
        if not (self._working or self._next_turn.running):
            if self._now() - self._last_ended > self._spent:  # the others have had as long
                self._spent = 0.0
            self._work()

    def run_later(self, job: Job) -> None:
        """For a caller that has had its turn already."""
        self._continued.append(job)
        if not (self._working or self._next_turn.running):
            self._next_turn.start(0)

    def finish(self) -> None:
        """The server is stopping, so there is nobody to give way to: do all that is left."""
        self._share = math.inf
        if self._next_turn.running:
            self._next_turn.cancel()
            self._work()

    def relay(self, source: Deferred[T]) -> Deferred[T]:
        """What follows an `await` of this is a job, up to its next wait."""
        relayed: Deferred[T] = Deferred()
        source.addBoth(lambda outcome: self.run(lambda: relayed.callback(outcome)))
        return relayed

    def give_way(self) -> Deferred[None]:
        """The same, for a caller that has had its turn already."""
        resumed: Deferred[None] = Deferred()
        self.run_later(lambda: resumed.callback(None))
        return resumed

    async def paced(self, items: AsyncIterator[T]) -> AsyncIterator[T]:
        """The same items. Making them, and what the caller does with each, are jobs."""
        async for item in items:
            if not self.has_time:
                await self.give_way()
            yield item

    def _begin_turn(self) -> None:
        self._spent = 0.0
        self._work()

    def _work(self) -> None:
        self._working = True
        while (self._new or self._continued) and self._spent < self._share:
            is_new = bool(self._new) and (self._new_is_next or not self._continued)
            self._new_is_next = not is_new
            self._job_began = self._now()
            try:
                (self._new if is_new else self._continued).popleft()()
            except Exception:  # it must not reach the client whose bytes happened to set it off
                log.failure("A client's job failed")
            self._last_ended = self._now()
            self._spent += abs(self._last_ended - self._job_began)  # a wall clock can be set back
        self._working = False
        if self._new or self._continued:
            self._next_turn.start(min(self._spent, LONGEST_PAUSE) if self._spent > LONG else 0)
