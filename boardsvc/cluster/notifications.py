"""LISTEN: hearing of the matches that other nodes open, begin and end."""

from collections.abc import Callable

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from boardsvc.cluster.async_session import AsyncSession
from boardsvc.core.interfaces.journal import JournalFailure
from boardsvc.core.interfaces.rows import MatchRow, Query
from boardsvc.core.lifecycle import Phase
from boardsvc.core.scheduling.tasks import spawn
from boardsvc.storage.postgres import PostgresStore
from boardsvc.storage.session import RECONNECT_AFTER

WAIT = 0.2  # at a time, so that the thread can stop


class Notifications:
    """Nothing is decided by a notification: it only says that a row is worth a look."""

    def __init__(
        self,
        database: AsyncSession,
        clock: IReactorTime,
        own_name: str,
        on_change: Callable[[MatchRow], None],
    ) -> None:
        self._database = database
        self._store = PostgresStore(database.session)
        self._clock = clock
        self._own_name = own_name
        self._on_change = on_change
        self._listening_on: object = None

    def start(self) -> None:
        self._database.open()
        self._listening = spawn(self._listen())

    async def stop(self) -> None:
        self._listening.cancel()
        await self._database.close()

    async def _listen(self) -> None:
        while True:
            try:
                rows = await self._database.run(self._wait)
            except JournalFailure:
                await deferLater(self._clock, RECONNECT_AFTER)
            else:
                for row in rows:
                    self._on_change(row)

    def _wait(self) -> list[MatchRow]:
        with self._database.session.connected() as connection:
            if connection is not self._listening_on:
                connection.execute("LISTEN boardsvc")
                self._listening_on = connection
                # Notifications are not kept. A client can be waiting only for a match yet to begin.
                return self._store.rows(Query(phase=Phase.WAITING))
            notifications = list(connection.notifies(timeout=WAIT, stop_after=1))
            notifications += connection.notifies(timeout=0)
        said = [notification.payload.partition(" ") for notification in notifications]
        ids = [int(id) for id, _, sender in said if id.isdecimal() and sender != self._own_name]
        return self._store.rows_with(ids) if ids else []
