"""The journal: writes grouped into commits on one thread, and reads on another."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import partial
from typing import TypeVar

from twisted.application.service import Service
from twisted.internet.defer import Deferred, fail
from twisted.logger import Logger
from twisted.python.failure import Failure
from zope.interface import implementer

from boardsvc.core.clock import IClock
from boardsvc.core.interfaces.journal import IJournal, JournalFailure
from boardsvc.core.interfaces.rows import MatchRow, Query, StoredEvent
from boardsvc.core.record import UnreadableMatch
from boardsvc.core.scheduling.fair_queue import FairQueue
from boardsvc.core.scheduling.tasks import Timer, spawn
from boardsvc.storage.ids import MatchIds
from boardsvc.storage.store import (
    Append,
    AppendTournamentEvents,
    Delete,
    Describe,
    Postpone,
    Probe,
    RaiseRunTime,
    Rejection,
    ReleaseIds,
    ReserveIds,
    Rewrite,
    Store,
    StoreError,
    Write,
)
from boardsvc.storage.thread import StoreThread

T = TypeVar("T")

PROBE_EVERY = 0.5
MAX_DAMAGE_REPORTS = 100

log = Logger()


@implementer(IJournal)
class Journal(Service):
    """The queue needs no limit of its own: each live match has one write in it at most."""

    def __init__(
        self,
        open_stores: Callable[[], tuple[Store, Store]],
        make_thread: Callable[[str], StoreThread],
        clock: IClock,
        note_commit: Callable[[float], None] = lambda seconds: None,
        answering: Callable[[], AbstractContextManager[None]] = nullcontext,
    ) -> None:
        """All who wait for one commit are answered inside one `answering()`."""
        self.writable = True
        self.ids = MatchIds()
        self._open_stores = open_stores
        self._write_thread = make_thread("journal writer")
        self._read_thread = make_thread("journal reader")
        self._clock = clock
        self._note_commit = note_commit
        self._answering = answering
        # What waits for the next commit: each write, and the Deferred of whoever asked for it.
        self._writes: list[Write] = []
        self._outcomes: list[Deferred[None]] = []
        self._committing = self._reserving = self._stopping = False
        self._drained: Deferred[None] | None = None
        self._probe = Timer(clock, self._send_probe)
        self._scrubs = 0  # moves wait for these
        self._down_since: float | None = None
        self._past_downtime = 0.0
        self._read_error = ""
        self._damage_reported: set[str] = set()
        self._readers = FairQueue(clock)  # what they do with a page takes longer than reading it
        self._awaiting_repair: list[Deferred[None]] = []

    def startService(self) -> None:
        self._writer, self._reader = self._open_stores()
        self.ids.skip_past(self._writer.last_id())
        self._write_thread.start()
        self._read_thread.start()
        super().startService()
        # Before any client can see an id. It also shows whether the journal can be written.
        if (last_id := self.ids.to_reserve()) is not None:
            try:
                self._writer.commit([ReserveIds(last_id)])
                self.ids.reserved = last_id
            except StoreError as error:
                self._note_failure(error)

    def prepare_to_stop(self) -> None:
        """The server has begun to stop, so wait no more for a database that fails or hangs."""
        self._stopping = True
        self._write_thread.prepare_to_stop()
        self._read_thread.prepare_to_stop()

    def stopService(self) -> Deferred[None]:
        return spawn(self._flush_and_close())

    def next_id(self) -> int:
        match_id = self.ids.take()
        self.reserve_ids()
        return match_id

    def reserve_ids(self) -> None:
        """Top up the ids that are on record as used, if few are left."""

        def settled(outcome: Failure | None, last_id: int) -> None:
            self._reserving = False
            if outcome is None:
                self.ids.reserved = last_id
                self.reserve_ids()

        if self.writable and not self._reserving and (last_id := self.ids.to_reserve()):
            self._reserving = True
            self._write(ReserveIds(last_id)).addBoth(settled, last_id)

    def append(self, row: MatchRow, events: Sequence[StoredEvent]) -> Deferred[None]:
        return self._write(Append(row, events))

    def describe(self, row: MatchRow) -> None:
        if self.writable:
            self._write(Describe(row)).addErrback(Failure.trap, JournalFailure)

    def rewrite(
        self,
        rows: Sequence[MatchRow] = (),
        events: Sequence[tuple[int, StoredEvent]] = (),
        tournament_events: Mapping[int, bytes] | None = None,
    ) -> Deferred[None]:
        return self._write(Rewrite(rows, events, tournament_events or {}))

    def scrub(self) -> Deferred[None]:
        return Deferred.fromCoroutine(self._scrub())

    def postpone(self, match_id: int, expires: float) -> Deferred[None]:
        return self._write(Postpone(match_id, expires))

    def delete(self, match_id: int) -> Deferred[None]:
        return self._write(Delete(match_id))

    async def prune(self, match_ids: Sequence[int]) -> bool:
        """One step of `Store.prune`, between two commits. It is tried even while moves cannot be
        written, as it may make room for them."""
        return await self._between_commits(partial(self._writer.prune, match_ids))

    def raise_run_time(self, seconds: float) -> Deferred[None]:
        return self._write(RaiseRunTime(seconds))

    def run_time(self) -> Deferred[float]:
        return self._read(lambda: self._reader.run_time())

    def finished_by(self, run_time: float, after: int, limit: int) -> Deferred[list[int]]:
        return self._read(lambda: self._reader.finished_by(run_time, after, limit))

    def row(self, match_id: int) -> Deferred[MatchRow | None]:
        return self._read(lambda: self._reader.row(match_id))

    def rows(self, query: Query) -> Deferred[list[MatchRow]]:
        damage: list[UnreadableMatch] = []
        found = self._read(lambda: self._reader.rows(query, damage.append))
        return found.addCallback(self._report_damage, damage)

    def events(
        self, match_id: int, start: int, limit: int | None = None
    ) -> Deferred[list[StoredEvent]]:
        return self._read(lambda: self._reader.events(match_id, start, limit))

    def find_events(
        self, containing: bytes, after: tuple[int, int] = (0, 0)
    ) -> Deferred[list[tuple[int, StoredEvent]]]:
        return Deferred.fromCoroutine(self._find_events(containing, after))

    def append_tournament_events(self, first: int, bodies: Sequence[bytes]) -> Deferred[None]:
        return self._write(AppendTournamentEvents(first, bodies))

    def tournament_events(self, start: int) -> Deferred[list[bytes]]:
        return self._read(lambda: self._reader.tournament_events(start))

    def downtime(self) -> float:
        current = 0 if self._down_since is None else self._clock.seconds() - self._down_since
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

    async def _between_commits(self, call: Callable[[], T]) -> T:
        if not self.running or self._stopping:
            raise JournalFailure()
        try:
            return await self._write_thread.run(call)
        except StoreError as error:
            self.probe_soon()
            raise JournalFailure() from error

    async def _find_events(
        self, containing: bytes, after: tuple[int, int]
    ) -> list[tuple[int, StoredEvent]]:
        # A page at a time, so that other reads need not wait for the whole search.
        while page := await self._read(partial(self._reader.all_events, after)):
            if found := [(match_id, event) for match_id, event in page if containing in event.body]:
                return found
            after = page[-1][0], page[-1][1].number
        return []

    async def _scrub(self) -> None:
        self._scrubs += 1
        self._note_downtime()
        try:
            await self._between_commits(self._writer.scrub)
        except JournalFailure as failure:
            log.error("Erased text is still in the journal: {error}", error=failure.__cause__)
            raise
        finally:
            self._scrubs -= 1
            self._note_downtime()

    def _note_downtime(self) -> None:
        """Start or stop the count, as moves can now be written or not."""
        self._past_downtime = self.downtime()
        is_down = self._scrubs or not self.writable
        self._down_since = self._clock.seconds() if is_down else None

    def _read(self, call: Callable[[], T]) -> Deferred[T]:
        if not self.running:
            return fail(JournalFailure("read"))
        return self._readers.relay(self._read_thread.run(call)).addErrback(self._read_failed)

    def _read_failed(self, failure: Failure) -> Failure:
        failure.trap(StoreError)
        if str(failure.value) != self._read_error:
            self._read_error = str(failure.value)
            log.error("The journal cannot be read: {error}", error=failure.value)
        return Failure(JournalFailure("read"))

    def _report_damage(self, rows: list[MatchRow], damage: list[UnreadableMatch]) -> list[MatchRow]:
        for reason in {each.reason for each in damage} - self._damage_reported:
            if len(self._damage_reported) < MAX_DAMAGE_REPORTS:
                self._damage_reported.add(reason)
                log.warn("Left out of lists: {reason}", reason=reason)
        return rows

    def _write(self, write: Write) -> Deferred[None]:
        if not self.running or (self._stopping and not self.writable):
            return fail(JournalFailure())
        outcome: Deferred[None] = Deferred()
        self._writes.append(write)
        self._outcomes.append(outcome)
        if not self._committing:
            self._commit_queue()
        return outcome

    def _commit_queue(self, meanwhile: Callable[[], None] | None = None) -> None:
        """Commit all that has queued. What comes during the commit shares the next."""
        self._committing = True
        writes, outcomes = self._writes, self._outcomes
        self._writes, self._outcomes = [], []
        began = self._clock.seconds()
        commit = self._write_thread.run(partial(self._writer.commit, writes))
        if meanwhile is not None:
            meanwhile()
        commit.addBoth(self._committed, outcomes, began)

    def _committed(
        self, result: list[Rejection] | Failure, outcomes: list[Deferred[None]], began: float
    ) -> None:
        if isinstance(result, Failure):
            self._note_failure(result.value)
            if self._stopping:
                outcomes, self._writes, self._outcomes = outcomes + self._outcomes, [], []
            self._answer(outcomes, [JournalFailure() for _ in outcomes])
        else:
            self._note_commit(self._clock.seconds() - began)
            if not self.writable:
                self._note_repair()
            if self._writes:  # the disk can work while the replies are written
                self._commit_queue(partial(self._answer, outcomes, result))
                return
            self._answer(outcomes, result)
        if self._writes:
            self._commit_queue()
            return
        self._committing = False
        if self._drained is not None:
            drained, self._drained = self._drained, None
            drained.callback(None)

    def _answer(self, outcomes: list[Deferred[None]], errors: Sequence[Exception | None]) -> None:
        with self._answering():
            for outcome, error in zip(outcomes, errors, strict=True):
                if error is None:
                    outcome.callback(None)
                else:
                    outcome.errback(error)

    def _note_failure(self, error: BaseException | None) -> None:
        if self.writable:
            log.error("The journal cannot write, so moves are refused: {error}", error=error)
            self.writable = False
            self._note_downtime()
        self.probe_soon()

    def _note_repair(self) -> None:
        log.info("The journal writes again.")
        self.writable = True
        self._note_downtime()
        self.reserve_ids()

    def _send_probe(self) -> None:
        def repaired(_: None) -> None:
            waiting, self._awaiting_repair = self._awaiting_repair, []
            for waiter in waiting:
                waiter.callback(None)

        self._write(Probe()).addCallbacks(repaired, lambda failure: failure.trap(JournalFailure))

    async def _flush_and_close(self) -> None:
        if not self.running:
            return
        self._stopping = True
        if self._committing:
            self._drained = Deferred()
            await self._drained
        super().stopService()
        self._probe.cancel()
        self._readers.finish()
        with suppress(StoreError):
            await self._read_thread.run(self._reader.close)
        if self.writable:
            with suppress(StoreError):  # then the next start skips some ids, as after a crash
                release = [ReleaseIds(self.ids.last)]
                await self._write_thread.run(partial(self._writer.commit, release))
        # The writer closes last, as only it can fold the write-ahead log into the file.
        with suppress(StoreError):
            await self._write_thread.run(self._writer.close)
        self._read_thread.stop()
        self._write_thread.stop()
