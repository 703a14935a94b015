"""LISTEN: hearing of the matches that other nodes open, begin and end."""

from collections.abc import Callable

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from boardsvc.cluster.desk import Desk
from boardsvc.core.interfaces.journal import JournalFailure
from boardsvc.core.interfaces.rows import MatchRow, Query
from boardsvc.core.lifecycle import Phase
from boardsvc.core.scheduling.tasks import spawn
from boardsvc.storage.postgres import PostgresStore
from boardsvc.storage.session import RECONNECT_AFTER

WAIT = 0.2  # at a time, so that the thread can stop


class Notices:
    """Nothing is decided by a notice: it only says that a row is worth a look."""

    def __init__(
        self, desk: Desk, clock: IReactorTime, own_name: str, hear: Callable[[MatchRow], None]
    ) -> None:
        self._desk = desk
        self._store = PostgresStore(desk.session)
        self._clock = clock
        self._own_name = own_name
        self._hear = hear
        self._listening_on: object = None

    def start(self) -> None:
        self._desk.open()
        self._listening = spawn(self._listen())

    async def stop(self) -> None:
        self._listening.cancel()
        await self._desk.close()

    async def _listen(self) -> None:
        while True:
            try:
                rows = await self._desk.run(self._wait)
            except JournalFailure:
                await deferLater(self._clock, RECONNECT_AFTER)
            else:
                for row in rows:
                    self._hear(row)

    def _wait(self) -> list[MatchRow]:
        with self._desk.session.connected() as connection:
            if connection is not self._listening_on:
                connection.execute("LISTEN boardsvc")
                self._listening_on = connection
                # Notices are not kept. A client can be waiting only for a match yet to begin.
                return self._store.rows(Query(phase=Phase.WAITING))
            notices = list(connection.notifies(timeout=WAIT, stop_after=1))
            notices += connection.notifies(timeout=0)
        said = [notice.payload.partition(" ") for notice in notices]
        ids = [int(id) for id, _, sender in said if id.isdecimal() and sender != self._own_name]
        return self._store.rows_with(ids) if ids else []
