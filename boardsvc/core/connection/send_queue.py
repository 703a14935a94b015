"""Output for one client: in order, spaced out if it needs that, and bounded."""

from collections import deque
from collections.abc import Callable, Iterator
from operator import attrgetter

from twisted.internet.interfaces import IPushProducer, IReactorTime
from zope.interface import implementer

from boardsvc.core.scheduling.fair_queue import FairQueue
from boardsvc.core.scheduling.tasks import Timer

MAX_BACKLOG = 4 * 1024 * 1024
MAX_ALL_BACKLOGS = 64 * 1024 * 1024
MESSAGE_COST = 48  # an object's header, and its place in a queue
# What one job writes, counted by cost. Each frame is a write of its own, and so takes far longer.
JOB_SIZE = 64 * 1024
FRAMED_JOB_SIZE = 2048


class Backlogs:
    """What all clients together have not read. Past the limit, the furthest behind is dropped."""

    def __init__(self, limit: int = MAX_ALL_BACKLOGS) -> None:
        self.used = 0
        self._limit = limit
        self._queues: set[SendQueue] = set()

    def charge(self, queue: "SendQueue", cost: int) -> None:
        self.used += cost
        queue.cost += cost
        if queue.cost:
            self._queues.add(queue)
        else:
            self._queues.discard(queue)

    def enforce(self) -> None:
        while self.used > self._limit:
            max(self._queues, key=attrgetter("cost")).overflow()


@implementer(IPushProducer)
class SendQueue:
    """Holds back what the transport has no room for, so that the backlog can be counted.

    A backlog is written, and a stream is made, as jobs of `share`.
    """

    def __init__(
        self,
        clock: IReactorTime,
        share: FairQueue,
        backlogs: Backlogs,
        write: Callable[[bytes], None],
        on_overflow: Callable[[], None],
        gap: float = 0,
    ) -> None:
        #: The least time between two messages, for clients that expect one for each read.
        self.gap = gap
        #: Whether a message that has gone is whole, and so needs no ending after the fact.
        self.framed = False
        #: Whether each line is a frame, so that a long message may be cut at any line's end.
        self.frames_lines = False
        #: The memory that the backlog takes.
        self.cost = 0
        self._clock = clock
        self._share = share
        self._backlogs = backlogs
        self._write = write
        self._on_overflow = on_overflow
        self._queue: deque[bytes | Iterator[bytes]] = deque()
        self._backlog = 0
        self._last_write = float("-inf")
        self._timer = Timer(clock, self._flush)
        self._has_job = False
        self._has_written = False
        self._ending = b""
        self._paused = False
        self._closed = False
        self._when_empty: Callable[[], None] | None = None

    @property
    def empty(self) -> bool:
        return not self._queue

    def send(self, message: bytes) -> None:
        if self._queue or self._paused or self.gap or self._closed:
            self.send_soon(message)
        else:
            self._has_written = True
            self._write(message + self._ending)

    def send_soon(self, message: bytes) -> None:
        """For a message that goes to a whole crowd: it waits if the share has been spent."""
        if self._closed:
            return
        self._queue.append(message)
        self._count(message)
        self._wake()
        if self._backlog > MAX_BACKLOG:
            self.overflow()
        self._backlogs.enforce()

    def stream(self, chunks: Iterator[bytes]) -> None:
        """Send something large. Each chunk is made only when there is room for it, and counts
        toward no limit."""
        if not self._closed:
            self._queue.append(chunks)
            self._wake()

    def end_lines(self) -> None:
        """End each message with a newline, from the last one written on, and keep no gap."""
        if self._ending or self._closed:
            return
        self._ending, self.gap = b"\n", 0
        if self._has_written and not self.framed:
            self._write(self._ending)
        self._timer.cancel()
        self._wake()

    def close(self, when_empty: Callable[[], None]) -> None:
        if not self._closed:
            self._closed = True
            self._when_empty = when_empty
            self._wake()

    def overflow(self) -> None:
        self.stopProducing()
        self._on_overflow()

    def pauseProducing(self) -> None:
        self._paused = True

    def resumeProducing(self) -> None:
        self._paused = False
        self._wake()

    def stopProducing(self) -> None:
        self._closed = True
        self._when_empty = None
        self._queue.clear()
        self._backlog = 0
        self._backlogs.charge(self, -self.cost)
        self._timer.cancel()

    def discard(self) -> None:
        """The connection has gone. Let go of it, so that no cycle waits for the collector."""
        self.stopProducing()
        self._timer.close()
        self._write = lambda data: None
        self._on_overflow = lambda: None

    def _wake(self) -> None:
        if not (self._has_job or self._timer.running):
            self._flush()

    def _flush(self) -> None:
        while self._queue and not self._paused:
            if not (self.gap and isinstance(self._queue[0], bytes)):
                self._has_job = True
                self._share.run(self._write_some)
                return
            if (wait := self._last_write + self.gap - self._clock.seconds()) > 1e-6:
                self._timer.start(wait)
                return
            self._write(*self._take_messages(1))
            self._last_write = self._clock.seconds()  # a busy machine can hold a write up
        if not self._queue and self._when_empty is not None:
            when_empty, self._when_empty = self._when_empty, None
            when_empty()

    def _write_some(self) -> None:
        try:
            if self._queue and not self._paused:
                self._write_next()
        finally:
            self._has_job = False
            self._wake()

    def _write_next(self) -> None:
        if not isinstance(item := self._queue[0], bytes):
            self._write_chunk(item)
        elif self.framed:
            for message in self._take_messages(FRAMED_JOB_SIZE):
                self._write_frames(message)
        else:
            self._write(b"".join(self._take_messages(JOB_SIZE)))

    def _write_chunk(self, chunks: Iterator[bytes]) -> None:
        if (chunk := next(chunks, None)) is not None:
            (self._write_frames if self.framed else self._write)(chunk)
        elif self._queue:  # unless making it has ended the connection
            self._queue.popleft()

    def _write_frames(self, data: bytes) -> None:
        end = data.find(b"\n", FRAMED_JOB_SIZE) + 1 if self.frames_lines else 0
        if 0 < end < len(data):
            self._queue.appendleft(rest := data[end:])
            self._count(rest)
        self._write(data[:end] or data)

    def _count(self, message: bytes) -> None:
        self._backlog += len(message)
        self._backlogs.charge(self, len(message) + MESSAGE_COST)

    def _take_messages(self, at_least: int) -> list[bytes]:
        """From the head of the queue, until they have cost so much."""
        queue, messages, cost = self._queue, [], 0
        while queue and cost < at_least and isinstance(message := queue[0], bytes):
            queue.popleft()
            messages.append(message + self._ending)
            self._backlog -= len(message)
            cost += len(message) + MESSAGE_COST
        self._backlogs.charge(self, -cost)
        self._has_written = True
        return messages
