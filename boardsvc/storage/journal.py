"""The journal: writes grouped into commits on one thread, and reads on another."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias, TypeVar

from twisted.application.service import Service
from twisted.internet.defer import Deferred, fail
from twisted.internet.interfaces import IReactorThreads, IReactorTime
from twisted.internet.threads import deferToThreadPool
from twisted.logger import Logger
from twisted.python.threadpool import ThreadPool
from zope.interface import implementer

from boardsvc.core.interfaces.journal import IJournal, JournalFailure
from boardsvc.core.interfaces.rows import MatchRow, Query, StoredEvent
from boardsvc.core.scheduling.fair_queue import FairQueue
from boardsvc.core.scheduling.tasks import Timer, spawn
from boardsvc.storage.ids import MatchIds
from boardsvc.storage.store import Append, Delete, Postpone, Probe, Store, StoreError, Write

T = TypeVar("T")
Waiting: TypeAlias = list[tuple[Write, Deferred[None]]]

PROBE_EVERY = 0.5

log = Logger()


class StoreThread:
    """Makes blocking calls, one at a time and in order, off the reactor."""

    def __init__(self, reactor: IReactorThreads, name: str) -> None:
        self._reactor = reactor
        self._pool = ThreadPool(1, 1, name)

    def start(self) -> None:
        self._pool.start()

    def run(self, call: Callable[[], T]) -> Deferred[T]:
        return deferToThreadPool(self._reactor, self._pool, call)

    def stop(self) -> None:
        self._pool.stop()


@implementer(IJournal)
class Journal(Service):
    """The queue needs no limit of its own: each live match has one write in it at most."""

    def __init__(
        self,
        open_stores: Callable[[], tuple[Store, Store]],
        make_thread: Callable[[str], StoreThread],
        clock: IReactorTime,
        note_commit: Callable[[float], None] = lambda seconds: None,
    ) -> None:
        self.writable = True
        self.ids = MatchIds()
        self._open_stores = open_stores
        self._write_thread = make_thread("journal writer")
        self._read_thread = make_thread("journal reader")
        self._clock = clock
        self._note_commit = note_commit
        self._queue: Waiting = []
        self._committing: Deferred[None] | None = None
        self._busy = False
        self._probe = Timer(clock, self._send_probe)
        self._failed_at = 0.0
        self._past_downtime = 0.0
        self._read_error = ""
        self._readers = FairQueue(clock)  # what they do with a page takes longer than reading it
        self._awaiting_repair: list[Deferred[None]] = []

    def startService(self) -> None:
        self._writer, self._reader = self._open_stores()
        self.ids.skip_past(self._writer.last_id())
        self._write_thread.start()
        self._read_thread.start()
        super().startService()

    def stopService(self) -> Deferred[None]:
        return spawn(self._flush_and_close())

    def next_id(self) -> int:
        return self.ids.take()

    def append(self, row: MatchRow, events: Sequence[StoredEvent]) -> Deferred[None]:
        return self._write(Append(row, events))

    def postpone(self, match_id: int, expires: float) -> Deferred[None]:
        return self._write(Postpone(match_id, expires))

    def delete(self, match_id: int) -> Deferred[None]:
        return self._write(Delete(match_id))

    def row(self, match_id: int) -> Deferred[MatchRow | None]:
        return self._read(lambda: self._reader.row(match_id))

    def rows(self, query: Query) -> Deferred[list[MatchRow]]:
        return self._read(lambda: self._reader.rows(query))

    def events(self, match_id: int, start: int) -> Deferred[list[StoredEvent]]:
        return self._read(lambda: self._reader.events(match_id, start))

    def downtime(self) -> float:
        current = 0 if self.writable else self._clock.seconds() - self._failed_at
        return self._past_downtime + current

    def when_writable(self) -> Deferred[None]:
        # Always after a probe, so that whoever retries on it cannot spin.
        repaired: Deferred[None] = Deferred()
        if self.running:
            self._awaiting_repair.append(repaired)
            self.probe_soon()
        return repaired

    def probe_soon(self) -> None:
        """Find out whether writing works, without waiting for a move to show it."""
        if self.running and not self._probe.running:
            self._probe.start(PROBE_EVERY)

    def _read(self, call: Callable[[], T]) -> Deferred[T]:
        async def read() -> T:
            try:
                return await self._readers.relay(self._read_thread.run(call))
            except StoreError as error:
                if str(error) != self._read_error:
                    self._read_error = str(error)
                    log.error("The journal cannot be read: {error}", error=error)
                raise JournalFailure("read") from None

        return Deferred.fromCoroutine(read()) if self.running else fail(JournalFailure("read"))

    def _write(self, write: Write) -> Deferred[None]:
        if not self.running:
            return fail(JournalFailure())
        committed: Deferred[None] = Deferred()
        self._queue.append((write, committed))
        if not self._busy:
            self._committing = spawn(self._commit_queue())
        return committed

    async def _commit_queue(self) -> None:
        self._busy = True
        while self._queue:
            batch, self._queue = self._queue, []
            await self._commit(batch)
        self._busy = False

    async def _commit(self, batch: Waiting) -> None:
        writes = [write for write, _ in batch]
        began = self._clock.seconds()
        try:
            rejections = await self._write_thread.run(partial(self._writer.commit, writes))
        except Exception as error:
            self._failed(error)
            for _, committed in batch:
                committed.errback(JournalFailure())
            return
        self._note_commit(self._clock.seconds() - began)
        self._succeeded()
        for (_, committed), rejection in zip(batch, rejections, strict=True):
            if rejection is None:
                committed.callback(None)
            else:
                committed.errback(rejection)

    def _failed(self, error: Exception) -> None:
        if self.writable:
            log.error("The journal cannot write, so moves are refused: {error}", error=error)
            self.writable, self._failed_at = False, self._clock.seconds()
        self.probe_soon()

    def _succeeded(self) -> None:
        if not self.writable:
            log.info("The journal writes again.")
            self._past_downtime, self.writable = self.downtime(), True

    def _send_probe(self) -> None:
        def repaired(_: Any) -> None:
            waiting, self._awaiting_repair = self._awaiting_repair, []
            for waiter in waiting:
                waiter.callback(None)

        self._write(Probe()).addCallbacks(repaired, lambda failure: failure.trap(JournalFailure))

    async def _flush_and_close(self) -> None:
        if not self.running:
            return
        while self._busy and self._committing is not None:
            await self._committing
        super().stopService()
        self._probe.cancel()
        # The writer closes last, as only it can fold the write-ahead log into the file.
        await self._read_thread.run(self._reader.close)
        await self._write_thread.run(self._writer.close)
        self._read_thread.stop()
        self._write_thread.stop()
