"""Requests that are being held until something happens to their robot, or to their game."""

import math
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

from boardsvc.core.scheduling.tasks import Timer

Topic = TypeVar("Topic", bound=Hashable)


class LongPolls(Generic[Topic]):
    """Each is a connection's one request, so the limit on connections bounds them."""

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._waiting: dict[Topic, list[Deferred[None]]] = {}

    def __contains__(self, topic: Topic) -> bool:
        return topic in self._waiting

    @contextmanager
    def hold(self, topic: Topic, seconds: float) -> Iterator[Deferred[None]]:
        """Give what fires once the topic is woken, or after `seconds`, which may be infinite."""
        woken: Deferred[None] = Deferred()
        timer = Timer(self._clock, lambda: _fire(woken))
        if seconds < math.inf:
            timer.start(seconds)
        self._waiting.setdefault(topic, []).append(woken)
        try:
            yield woken
        finally:
            timer.cancel()
            self._waiting[topic].remove(woken)
            if not self._waiting[topic]:
                del self._waiting[topic]

    def wake(self, topic: Topic) -> None:
        for woken in list(self._waiting.get(topic, ())):
            _fire(woken)

    def wake_all(self) -> None:
        for topic in list(self._waiting):
            self.wake(topic)


def _fire(woken: Deferred[None]) -> None:
    if not woken.called:
        woken.callback(None)
