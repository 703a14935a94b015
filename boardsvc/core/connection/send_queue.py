"""Output for one client: in order, spaced out if it needs that, and bounded."""

from collections import deque
from collections.abc import Callable, Iterator

from twisted.internet.interfaces import IPushProducer, IReactorTime
from zope.interface import implementer

from boardsvc.core.scheduling.tasks import Timer

MAX_BACKLOG = 4 * 1024 * 1024


@implementer(IPushProducer)
class SendQueue:
    """Holds back what the transport has no room for, so that the backlog can be counted."""

    def __init__(
        self,
        clock: IReactorTime,
        write: Callable[[bytes], None],
        on_overflow: Callable[[], None],
        gap: float = 0,
    ) -> None:
        #: The least time between two messages, for clients that expect one for each read.
        self.gap = gap
        #: Whether a message that has gone is whole, and so needs no ending after the fact.
        self.framed = False
        self._clock = clock
        self._write = write
        self._on_overflow = on_overflow
        self._queue: deque[bytes | Iterator[bytes]] = deque()
        self._backlog = 0
        self._last_write = float("-inf")
        self._timer = Timer(clock, self._flush)
        self._has_written = False
        self._ending = b""
        self._paused = False
        self._closed = False
        self._when_empty: Callable[[], None] | None = None

    @property
    def empty(self) -> bool:
        return not self._queue

    def send(self, message: bytes) -> None:
        if self._closed:
            return
        if not (self._queue or self._paused or self.gap):
            self._write_message(message)
            return
        self._backlog += len(message)
        if self._backlog > MAX_BACKLOG:
            self.stopProducing()
            self._on_overflow()
        else:
            self._enqueue(message)

    def stream(self, chunks: Iterator[bytes]) -> None:
        """Send something large. Each chunk is made only when there is room for it, at most one
        in a turn of the reactor, and counts toward no limit."""
        if not self._closed:
            self._enqueue(chunks)

    def end_lines(self) -> None:
        """End each message with a newline, from the last one written on, and keep no gap."""
        if self._ending or self._closed:
            return
        self._ending, self.gap = b"\n", 0
        if self._has_written and not self.framed:
            self._write(self._ending)
        self._timer.cancel()
        self._flush()

    def close(self, when_empty: Callable[[], None]) -> None:
        if not self._closed:
            self._closed = True
            self._when_empty = when_empty
            self._wake()

    def pauseProducing(self) -> None:
        self._paused = True

    def resumeProducing(self) -> None:
        self._paused = False
        self._wake()

    def stopProducing(self) -> None:
        self._closed = True
        self._when_empty = None
        self._queue.clear()
        self._timer.cancel()

    def _write_message(self, message: bytes) -> None:
        self._has_written = True
        self._write(message + self._ending)

    def _enqueue(self, item: bytes | Iterator[bytes]) -> None:
        self._queue.append(item)
        self._wake()

    def _wake(self) -> None:
        if not self._timer.running:
            self._flush()

    def _flush(self) -> None:
        while self._queue and not self._paused:
            now = self._clock.seconds()
            # The upper bound keeps a wall clock that was set back from holding output up.
            if self.gap and (wait := min(self._last_write + self.gap - now, self.gap)) > 1e-6:
                self._last_write = min(self._last_write, now)
                self._timer.start(wait)
                return
            item = self._queue[0]
            if isinstance(item, bytes):
                self._queue.popleft()
                self._backlog -= len(item)
                self._write_message(item)
                self._last_write = self._clock.seconds()  # a busy machine can hold a write up
            elif (chunk := next(item, None)) is None:
                self._queue.popleft()
            else:
                self._timer.start(0)
                self._write(chunk)
                return
        if not self._queue and self._when_empty is not None:
            when_empty, self._when_empty = self._when_empty, None
            when_empty()
