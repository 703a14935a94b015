"""Robots' presence in a cluster, where a robot's next request may come to any node."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager

from boardsvc.core.clock import IClock
from boardsvc.core.interfaces.cluster import Presence, PresenceStore
from boardsvc.core.interfaces.rows import MatchRow, Query
from boardsvc.core.lifecycle import Phase, StopReason
from boardsvc.core.registry import GameRegistry
from boardsvc.games.chessrobot.lobby.long_polls import LongPolls
from boardsvc.games.chessrobot.lobby.robots import (
    MAX_ROBOTS,
    NotAvailable,
    RobotPresence,
    RobotState,
    robots_of,
    too_many_robots,
)
from boardsvc.games.chessrobot.record import RECORD


class ClusterPresence:
    """Stands in for `Robots`. The journal says who has a game, and the store who is there."""

    def __init__(
        self,
        clock: IClock,
        standby_seconds: float,
        simulated: Collection[str],
        registry: GameRegistry,
        store: PresenceStore,
    ) -> None:
        self.standbys = LongPolls[str]()
        self._clock = clock
        self._standby_seconds = standby_seconds
        self.simulated = simulated
        self._registry = registry
        self._store = store

    async def bind(self, sn: str, address: str, wait: float, force: bool) -> bool:
        return await self._store.bind(sn, address, wait + self._standby_seconds, force)

    async def address_of(self, sn: str) -> str | None:
        return await self._store.address_of(sn)

    async def game_of(self, sn: str) -> MatchRow | None:
        query = Query(RECORD.kind, key=sn, limit=1)
        rows = [] if sn in self.simulated else await self._registry.journal.rows(query)
        return rows[0] if rows else None

    async def stand_by(self, sn: str, available: bool = True) -> int | None:
        return await self._stand_by(sn, self._standby_seconds if available else 0)

    async def wait_for_game(self, sn: str, seconds: float, available: bool) -> None:
        # Held before looking, so that a game which is staged meanwhile is not missed.
        with self.standbys.hold(sn) as staged:
            present = max(seconds, self._standby_seconds) if available else 0
            if await self._stand_by(sn, present) is None:
                await staged.wait_at_most(seconds, self._clock)

    async def resume(self, sn: str, row: MatchRow) -> None:
        await self._store.mark(sn, 0, MAX_ROBOTS)

    @asynccontextmanager
    async def reserve(self, sn: str) -> AsyncIterator[None]:
        self._registry.cluster.require_awake()
        if sn in self.simulated:
            yield
            return
        async with self._store.reserve(sn) as reserved:
            if not reserved:
                raise NotAvailable(
                    "that robot has a game waiting, or has not stood by in the last "
                    f"{self._standby_seconds:g} s; it must POST its sn to /api/robots/"
                )
            yield

    async def page(self, after: str, limit: int) -> list[RobotPresence]:
        known = {each.name: _presence(each) for each in await self._store.page(after, limit)}
        for sn in self.simulated:
            known[sn] = RobotPresence(sn, RobotState.AVAILABLE, self._clock.date(), None, True)
        return [known[sn] for sn in sorted(known) if sn > after][:limit]

    def game_changed(self, row: MatchRow) -> None:
        if row.phase is Phase.WAITING:
            for sn in robots_of(row):
                self.standbys.wake(sn)

    async def withdraw(self, game_id: int) -> None:
        # It can only still be waiting if it is damaged, and then every node would trip over it.
        row = await self._registry.row(game_id)
        if row is not None and row.phase is Phase.WAITING:
            await self._registry.stop(game_id, StopReason.INTERRUPTED)

    async def _stand_by(self, sn: str, seconds: float) -> int | None:
        query = Query(RECORD.kind, Phase.WAITING, key=sn, limit=1)
        staged = [] if sn in self.simulated else await self._registry.journal.rows(query)
        if not await self._store.mark(sn, 0 if staged else seconds, MAX_ROBOTS) and not staged:
            raise too_many_robots(MAX_ROBOTS)
        return staged[0].id if staged else None


def _presence(robot: Presence) -> RobotPresence:
    if robot.waiting is not None:
        return RobotPresence(robot.name, RobotState.STAGED, robot.seen, robot.waiting, False)
    if robot.playing is not None and not robot.present:
        return RobotPresence(robot.name, RobotState.PLAYING, robot.seen, robot.playing, False)
    state = RobotState.AVAILABLE if robot.present else RobotState.OFFLINE
    return RobotPresence(robot.name, state, robot.seen, None, False)
