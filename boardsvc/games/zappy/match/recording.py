"""Writing a world's record in the background."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from attrs import evolve
from twisted.internet.defer import Deferred, succeed

from boardsvc.core.interfaces.journal import JournalFailure
from boardsvc.core.interfaces.rows import MatchRow
from boardsvc.core.lifecycle import Phase, StopReason
from boardsvc.core.match import Match
from boardsvc.core.refusal import Refusal
from boardsvc.core.roster import Roster
from boardsvc.core.scheduling.tasks import Timer, spawn
from boardsvc.core.text.json import JSONObject
from boardsvc.games.zappy.record import (
    Began,
    BotsJoined,
    Continued,
    Cut,
    Disturbed,
    End,
    Event,
    Streamed,
    WorldSummary,
)

WorldMatch: TypeAlias = Match[WorldSummary, Event]

BATCH_SECONDS = 1.0
# These count bytes of stream, before the journal compresses them.
MAX_BATCH = 256 << 10
MAX_RECORDING = 64 << 20
MAX_UNWRITTEN = 16 << 20


class Recording:
    """The world never waits for it. What the journal cannot take yet is kept, up to a limit."""

    def __init__(self, match: WorldMatch) -> None:
        self.match = match
        self.begun = False
        self._taking = False
        self._ended = False
        self._size = 0
        self._frames: list[tuple[int, str]] = []
        self._reasons: list[tuple[int, str]] = []
        self._batch_size = 0
        self._batch_timer = Timer(match.clock, self._close_batch)
        self._backlog: deque[tuple[Iterable[Event], int]] = deque()
        self._unwritten = 0
        self._waiting: list[Deferred[None]] = []

    def begin(self, began: Began, snapshot: Iterator[bytes]) -> None:
        """Each chunk of the snapshot is made only when the one before it has been written."""

        def opening() -> Iterator[Event]:
            yield began
            for chunk in snapshot:
                yield Streamed(((began.tick, chunk.decode("latin-1")),))

        self.begun = self._taking = True
        self._append(opening())

    @property
    def needs_sequel(self) -> bool:
        """Whether it is full, or was cut and the disk has now caught up."""
        if not (self.begun and self.match.recorded) or self._ended:
            return False
        return self._size >= MAX_RECORDING if self._taking else not self._backlog

    def start_over(self) -> None:
        """Forget what went unrecorded, and store the world from the next `begin` on."""
        self._close_batch()  # with no journal to wait for, this empties the backlog
        match = self.match
        match.state, match.row = match.record.initial(), evolve(match.row, event_count=0)
        match.recorded, self.begun, self._size = True, False, 0

    def mark(self, event: BotsJoined | Disturbed) -> None:
        if self.begun and not self._ended:
            self._close_batch()
            self._append([event])

    def add(self, tick: int, lines: bytes, *, are_reasons: bool = False) -> None:
        if not self._taking:
            return
        size = len(lines)
        if self._unwritten + size > MAX_UNWRITTEN:
            self._finish_stream(Cut(tick))
            return
        if not self._batch_size:
            self._batch_timer.start(BATCH_SECONDS)
        (self._reasons if are_reasons else self._frames).append((tick, lines.decode("latin-1")))
        self._size += size
        self._unwritten += size
        self._batch_size += size
        if self._batch_size >= MAX_BATCH:
            self._close_batch()

    def end(self, event: End) -> None:
        if self.begun and not self._ended:
            self._finish_stream(event)
        self._ended = True

    def settled(self) -> Deferred[None]:
        """Fire once every closed batch is written, or the journal has failed."""
        if not (self._backlog and self.match.journal.writable):
            return succeed(None)
        self._waiting.append(Deferred())
        return self._waiting[-1]

    def _finish_stream(self, event: Event) -> None:
        self._taking = False
        self._close_batch()
        self._append([event])

    def _close_batch(self) -> None:
        self._batch_timer.cancel()
        if self._batch_size:
            batch, size = Streamed(tuple(self._frames), tuple(self._reasons)), self._batch_size
            self._frames, self._reasons, self._batch_size = [], [], 0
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
        match, number = self.match, self.match.row.event_count

        def is_due() -> bool:
            # A commit that reported failure may turn out to have been written. And a match that
            # has lost its lease ends itself.
            return match.row.event_count == number and match.phase is not Phase.FINISHED

        while is_due():
            try:
                await match.submit(lambda: [event] if is_due() else [])
            except JournalFailure:
                self._settle()
                await match.journal.when_writable()

    def _settle(self) -> None:
        waiting, self._waiting = self._waiting, []
        for deferred in waiting:
            deferred.callback(None)


class RecordedGame:
    """The LiveGame of a world, as far as that is its recording's match."""

    def __init__(self, roster: Roster[WorldMatch], recording: Recording) -> None:
        self.recording = recording
        self._roster = roster

    @property
    def id(self) -> int:
        return self.recording.match.id

    @property
    def row(self) -> MatchRow:
        return self.recording.match.row

    @property
    def phase(self) -> Phase:
        return self.recording.match.phase

    @property
    def recorded(self) -> bool:
        return self.recording.match.recorded

    def view(self) -> JSONObject:
        return self.recording.match.view()

    def stop(self, reason: StopReason) -> Deferred[None]:
        return self.recording.settled()

    def fill_with_bots(self) -> None:
        raise Refusal("no-bots", "no bot can be seated in this match")

    def _go_on_in_new_match(self, tick: int) -> int:
        """Returns the id that it had. The new recording has yet to `begin`."""
        former = RecordedGame(self._roster, self.recording)
        # It is the same world, so no limit on matches may refuse it.
        self.recording = Recording(self._roster.open(recorded=False))
        self.recording.start_over()
        self._roster.attach(former)
        self._roster.attach(self)
        former.recording.end(Continued(tick, self.id))
        return former.id
