"""The match that stands for a world in the registry, and writes its record in the background."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence

from attrs import evolve
from twisted.internet.defer import Deferred, succeed

from boardsvc.core.interfaces.journal import JournalFailure
from boardsvc.core.jsontext import JSONObject
from boardsvc.core.lifecycle import Stopped, StopReason
from boardsvc.core.match import Match, MatchContext
from boardsvc.core.scheduling.tasks import Timer, spawn
from boardsvc.games.zappy.record import Began, Cut, Disturbed, Event, Streamed, Won, WorldSummary

BATCH_SECONDS = 1.0
# These count bytes of stream, before the journal compresses them.
MAX_BATCH = 1 << 20
MAX_RECORDING = 64 << 20
MAX_UNWRITTEN = 16 << 20


class Recording(Match[WorldSummary, Event]):
    """The world never waits for it. What the journal cannot take yet is kept, up to a limit."""

    def __init__(self, context: MatchContext[WorldSummary, Event]) -> None:
        super().__init__(context)
        self.begun = False
        #: The world as it is now, which is ahead of the record.
        self.live_view: Callable[[], JSONObject] = dict
        #: Ends the world, and with it this recording.
        self.on_stop: Callable[[StopReason], None] = lambda reason: None
        #: Has bots play one more team.
        self.on_fill: Callable[[], None] = lambda: None
        self._taking = False
        self._ended = False
        self._size = 0
        self._frames: list[tuple[int, str]] = []
        self._batch_size = 0
        self._batch_timer = Timer(self.clock, self._close_batch)
        self._backlog: deque[tuple[Iterable[Event], int]] = deque()
        self._unwritten = 0
        self._waiting: list[Deferred[None]] = []

    def view(self) -> JSONObject:
        return super().view() | self.live_view()

    def stop(self, reason: StopReason) -> Deferred[Sequence[Event]]:
        events: Sequence[Event] = () if self._ended else (Stopped(reason),)
        if events:
            self.on_stop(reason)
        return self.settled().addCallback(lambda _: events)

    def fill_with_bots(self) -> None:
        self.on_fill()

    def release(self) -> None:
        self._batch_timer.cancel()

    def begin(self, began: Began, snapshot: Iterator[bytes]) -> None:
        """Each chunk of the snapshot is made only when the one before it has been written."""

        def opening() -> Iterator[Event]:
            yield began
            for chunk in snapshot:
                self._size += len(chunk)
                yield Streamed(((began.tick, chunk.decode("latin-1")),))

        self.begun = self._taking = True
        self._append(opening())

    def start_over(self) -> None:
        """Forget what went unrecorded, and store the world from the next `begin` on."""
        self._close_batch()  # with no journal to wait for, this empties the backlog
        self.state, self.row = self.record.initial(), evolve(self.row, event_count=0)
        self.recorded, self.begun, self._size = True, False, 0

    def mark(self, event: Disturbed) -> None:
        if self.begun and not self._ended:
            self._close_batch()
            self._append([event])

    def add(self, tick: int, lines: bytes) -> None:
        if not self._taking:
            return
        size = len(lines)
        too_long = self.recorded and self._size + size > MAX_RECORDING
        if too_long or self._unwritten + size > MAX_UNWRITTEN:
            self._finish_stream(Cut(tick))
            return
        if not self._frames:
            self._batch_timer.start(BATCH_SECONDS)
        self._frames.append((tick, lines.decode("latin-1")))
        self._size += size
        self._unwritten += size
        self._batch_size += size
        if self._batch_size >= MAX_BATCH:
            self._close_batch()

    def end(self, event: Won | Stopped) -> None:
        if self.begun and not self._ended:
            self._finish_stream(event)
        self._ended = True

    def settled(self) -> Deferred[None]:
        """Fire once every closed batch is written, or the journal has failed."""
        if not (self._backlog and self.journal.writable):
            return succeed(None)
        self._waiting.append(Deferred())
        return self._waiting[-1]

    def _finish_stream(self, event: Event) -> None:
        self._taking = False
        self._close_batch()
        self._append([event])

    def _close_batch(self) -> None:
        self._batch_timer.cancel()
        if self._frames:
            batch, size = Streamed(tuple(self._frames)), self._batch_size
            self._frames, self._batch_size = [], 0
            self._append([batch], size)

    def _append(self, events: Iterable[Event], size: int = 0) -> None:
        self._backlog.append((events, size))
        if len(self._backlog) == 1:
            spawn(self._write_backlog())

    async def _write_backlog(self) -> None:
        while self._backlog:
            events, size = self._backlog[0]
            for event in events:
                await self._write(event)
            self._backlog.popleft()
            self._unwritten -= size
        self._settle()

    async def _write(self, event: Event) -> None:
        number = self.row.event_count
        while self.row.event_count == number:
            try:
                # A commit that reported failure may turn out to have been written.
                await self.submit(lambda: [event] if self.row.event_count == number else [])
            except JournalFailure:
                self._settle()
                await self.journal.when_writable()

    def _settle(self) -> None:
        waiting, self._waiting = self._waiting, []
        for deferred in waiting:
            deferred.callback(None)
