"""Work that clients can ask for without end, done a little in each turn of the reactor."""

from collections import deque
from collections.abc import Callable
from typing import TypeVar

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from boardsvc.core.scheduling.tasks import Timer

T = TypeVar("T")

SHARE = 0.003
# A move takes several turns. After a long job, a pause as long lets it through before the next.
LONG = 0.006
LONGEST_PAUSE = 0.025

log = Logger()


class FairQueue:
    """Jobs run in order, and at once until they have had SHARE seconds. Then all others go first.

    So a hundred busy connections hold the reactor up no longer than one does.
    """

    def __init__(self, clock: IReactorTime) -> None:
        self._now = clock.seconds
        self._jobs: deque[Callable[[], object]] = deque()
        self._spent = 0.0
        self._last_ended = 0.0
        self._working = False
        self._next_turn = Timer(clock, self._begin_turn)

    def run(self, job: Callable[[], object]) -> None:
        self._jobs.append(job)
        if not (self._working or self._next_turn.running):
            if self._now() - self._last_ended > self._spent:  # the others have had as long
                self._spent = 0.0
            self._work()

    def relay(self, source: Deferred[T]) -> Deferred[T]:
        """What follows an `await` of this is a job, up to its next wait."""
        relayed: Deferred[T] = Deferred()
        source.addBoth(lambda outcome: self.run(lambda: relayed.callback(outcome)))
        return relayed

    def give_way(self) -> Deferred[None]:
        """The same, for a caller that has had its turn already."""
        resumed: Deferred[None] = Deferred()
        self._jobs.append(lambda: resumed.callback(None))
        if not (self._working or self._next_turn.running):
            self._next_turn.start(0)
        return resumed

    def _begin_turn(self) -> None:
        self._spent = 0.0
        self._work()

    def _work(self) -> None:
        self._working = True
        while self._jobs and self._spent < SHARE:
            began = self._now()
            try:
                self._jobs.popleft()()
            except Exception:  # it must not reach the client whose bytes happened to set it off
                log.failure("A client's job failed")
            self._last_ended = self._now()
            self._spent += abs(self._last_ended - began)  # a wall clock can be set back
        self._working = False
        if self._jobs:
            self._next_turn.start(min(self._spent, LONGEST_PAUSE) if self._spent > LONG else 0)
