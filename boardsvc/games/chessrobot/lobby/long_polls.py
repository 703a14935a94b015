"""Requests that are being held until something happens to their robot, or to their game."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

from boardsvc.core.scheduling.signal import Signal

Topic = TypeVar("Topic", bound=Hashable)


class LongPolls(Generic[Topic]):
    """Each is a connection's one request, so the limit on connections bounds them."""

    def __init__(self) -> None:
        self._waiting: dict[Topic, list[Signal]] = {}

    def __contains__(self, topic: Topic) -> bool:
        return topic in self._waiting

    @contextmanager
    def hold(self, topic: Topic) -> Iterator[Signal]:
        """Give a signal that is set whenever the topic is woken."""
        signal = Signal()
        self._waiting.setdefault(topic, []).append(signal)
        try:
            yield signal
        finally:
            self._waiting[topic].remove(signal)
            if not self._waiting[topic]:
                del self._waiting[topic]

    def wake(self, topic: Topic) -> None:
        for signal in list(self._waiting.get(topic, ())):
            signal.set()

    def wake_all(self) -> None:
        for topic in list(self._waiting):
            self.wake(topic)
