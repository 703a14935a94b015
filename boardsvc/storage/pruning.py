"""`--keep-days`: deleting finished matches once they are old."""

from contextlib import suppress

from twisted.application.service import Service
from twisted.internet.defer import gatherResults
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger

from boardsvc.core.interfaces.journal import IJournal, JournalFailure
from boardsvc.core.interfaces.rows import Query
from boardsvc.core.lifecycle import Phase
from boardsvc.core.scheduling.tasks import Timer, spawn

DAY = 24 * 3600
PRUNE_EVERY = 3600.0
# Few enough that a move which shares their commit is not held up.
DELETES_PER_COMMIT = 20

log = Logger()


class Pruner(Service):
    def __init__(self, journal: IJournal, clock: IReactorTime, keep_days: float) -> None:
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
        with suppress(JournalFailure):
            while self.running and self._journal.writable:
                rows = await self._journal.rows(
                    Query(
                        phase=Phase.FINISHED,
                        updated_before=cutoff,
                        before=before,
                        limit=DELETES_PER_COMMIT,
                    )
                )
                if not rows:
                    break
                deleted += sum(await gatherResults([spawn(self._delete(row.id)) for row in rows]))
                before = rows[-1].id
        if deleted:
            log.info("Deleted {count} finished matches, as --keep-days asks.", count=deleted)
        if self.running:
            self._timer.start(min(PRUNE_EVERY, max(self._keep, 1)))

    async def _delete(self, match_id: int) -> bool:
        try:
            await self._journal.delete(match_id)
        except JournalFailure:
            return False
        return True
