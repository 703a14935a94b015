"""`--keep-days`: deleting finished matches once they are old."""

from twisted.application.service import Service
from twisted.logger import Logger

from boardsvc.core.clock import IClock
from boardsvc.core.interfaces.journal import JournalFailure
from boardsvc.core.interfaces.rows import Query
from boardsvc.core.lifecycle import Phase
from boardsvc.core.scheduling.tasks import Timer, spawn
from boardsvc.storage.journal import Journal

DAY = 24 * 3600
PRUNE_EVERY = 3600.0
RETRY_AFTER = 5.0
MATCHES_AT_A_TIME = 20

log = Logger()


class Pruner(Service):
    """It works in small steps, and the moves that have queued are committed between two."""

    def __init__(self, journal: Journal, clock: IClock, keep_days: float) -> None:
        self._journal = journal
        self._clock = clock
        self._keep = keep_days * DAY
        self._timer = Timer(clock, lambda: spawn(self._prune()))

    def startService(self) -> None:
        super().startService()
        self._timer.start(0)

    def stopService(self) -> None:
        super().stopService()
        self._timer.cancel()

    async def _prune(self) -> None:
        cutoff, before, deleted = self._clock.seconds() - self._keep, None, 0
        pause = min(PRUNE_EVERY, max(self._keep, 1))
        try:
            while self.running:
                old = Query(
                    phase=Phase.FINISHED,
                    updated_before=cutoff,
                    before=before,
                    limit=MATCHES_AT_A_TIME,
                )
                ids = [row.id for row in await self._journal.rows(old)]
                # Even with no ids, as a crash may have left the events of some behind.
                more = await self._journal.prune(ids)
                deleted += len(ids)
                while more and self.running:
                    more = await self._journal.prune(())
                if not ids:
                    break
                before = ids[-1]
        except JournalFailure:
            pause = min(pause, RETRY_AFTER)
        if deleted:
            log.info("Deleted {count} finished matches, as --keep-days asks.", count=deleted)
        if self.running:
            self._timer.start(pause)
