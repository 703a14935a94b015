"""`--keep-days`: deleting finished matches once they are old.

No date has a part in it, as one that has stepped between two runs looks just like a long holiday.
A match's age is the time that servers have run since it finished, which the journal counts.
"""

from twisted.application.service import Service
from twisted.logger import Logger

from boardsvc.core.clock import IClock
from boardsvc.core.interfaces.journal import JournalFailure
from boardsvc.core.scheduling.tasks import Timer, spawn
from boardsvc.storage.journal import Journal

DAY = 24 * 3600
COUNT_EVERY = 60.0
PRUNE_EVERY = 3600.0
RETRY_AFTER = 5.0
MATCHES_AT_A_TIME = 20

log = Logger()


class Pruner(Service):
    """It works in small steps, and the moves that have queued are committed between two."""

    def __init__(self, journal: Journal, clock: IClock, keep_days: float) -> None:
        self._journal = journal
        self._keep = keep_days * DAY
        self._step = min(COUNT_EVERY, max(self._keep, 1))
        self._counting = Timer(clock, lambda: spawn(self._count()))
        self._pruning = Timer(clock, lambda: spawn(self._prune()))
        self._last_read: float | None = None

    def startService(self) -> None:
        super().startService()
        self._counting.start(0)
        self._pruning.start(0)

    def stopService(self) -> None:
        super().stopService()
        self._counting.cancel()
        self._pruning.cancel()

    async def _count(self) -> None:
        # On from what was read a step ago, so that a cluster's nodes count the same time once.
        try:
            if self._last_read is not None:
                await self._journal.raise_run_time(self._last_read + self._step)
            self._last_read = await self._journal.run_time()
        except JournalFailure:
            self._last_read = None
        if self.running:
            self._counting.start(self._step)

    async def _prune(self) -> None:
        after, deleted = 0, 0
        pause = min(PRUNE_EVERY, max(self._keep, 1))
        try:
            # A match may have finished up to a step after the run time that it was given.
            cutoff = await self._journal.run_time() - self._keep - self._step
            while self.running:
                ids = await self._journal.finished_by(cutoff, after, MATCHES_AT_A_TIME)
                # Even with no ids, as a crash may have left the events of some behind.
                more = await self._journal.prune(ids)
                deleted += len(ids)
                while more and self.running:
                    more = await self._journal.prune(())
                if not ids:
                    break
                after = ids[-1]
        except JournalFailure:
            pause = min(pause, RETRY_AFTER)
        if deleted:
            log.info("Deleted {count} finished matches, as --keep-days asks.", count=deleted)
        if self.running:
            self._pruning.start(pause)
