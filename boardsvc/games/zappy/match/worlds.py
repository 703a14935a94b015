"""The succession of worlds on one port: when one has ended, the next begins."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from twisted.internet.defer import Deferred, succeed
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from boardsvc.core.interfaces.rows import MatchRow
from boardsvc.core.lifecycle import Phase, StopReason
from boardsvc.core.match import Match
from boardsvc.core.refusal import Unavailable
from boardsvc.core.registry import GameRegistry
from boardsvc.core.scheduling.tasks import spawn
from boardsvc.games.zappy.match.live import LiveWorld
from boardsvc.games.zappy.match.recording import Recording
from boardsvc.games.zappy.match.setup import Keep, Setup
from boardsvc.games.zappy.record import RECORD, Event, WorldSummary
from boardsvc.games.zappy.rules.floor import Floor

VICTORY_SECONDS = 10.0
SCATTERED_PER_TURN = 1500  # of each resource: a few milliseconds


class Worlds:
    def __init__(
        self, setup: Setup, registry: GameRegistry, clock: IReactorTime, seeds: Random
    ) -> None:
        self.setup = setup
        self._registry = registry
        self._roster = registry.enrol(RECORD, Match[WorldSummary, Event])
        self._clock = clock
        self._seeds = seeds
        self._next: tuple[Floor, Random] | None = None
        self._current: LiveWorld | None = None
        self._unsubscribe: Callable[[], None] = lambda: None
        self._changeover: Deferred[Any] | None = None
        self._stopping = False

    @property
    def current(self) -> LiveWorld:
        """It begins now, if it was waiting to be asked for."""
        return self._current or self._begin()

    def running(self, match_id: int) -> LiveWorld | None:
        return self._current if self._current and self._current.id == match_id else None

    async def start(self) -> None:
        await self._prepare_next(after=0)

    def stop(self) -> Deferred[Any]:
        """End the present world as interrupted; fires when its record is written."""
        self._stopping = True
        if self._changeover is not None:
            self._changeover.cancel()
        if self._current is None:
            return succeed(None)
        stopped = self._current.stop(StopReason.INTERRUPTED)
        self._current.close()
        return stopped

    async def _prepare_next(self, after: float) -> None:
        due = self._clock.seconds() + after
        rng = Random(self._seeds.getrandbits(256))
        floor = Floor(self.setup.world.grid)
        bare = self.setup.world.bare
        while not bare and floor.refill(rng, at_most=SCATTERED_PER_TURN) and not floor.is_full:
            await deferLater(self._clock, 0)
        if self._current is not None:
            await deferLater(self._clock, max(0, due - self._clock.seconds()))
            self._current.disconnect_all()
        self._current, self._next = None, (floor, rng)
        if self.setup.has_port or self.setup.bot_teams:
            self._begin()

    def _begin(self) -> LiveWorld:
        assert self._next is not None, "no client is let in before `start` is over"
        (floor, rng), self._next = self._next, None
        live = LiveWorld(self.setup, self._roster, self._open(), floor, rng, self._world_ended)
        self._current = live
        self._roster.attach(live)
        self._unsubscribe = self._registry.subscribe(self._record_changed, kind=RECORD.kind)
        for team in self.setup.bot_teams:
            live.seat_bots(team, self.setup.bot_level)
        return live

    def _record_changed(self, row: MatchRow, events: Sequence[object]) -> None:
        # It ends before its world only if another node has taken its lease.
        if row.phase is Phase.FINISHED and row.id == self.current.id:
            self.current.stop(StopReason.INTERRUPTED)

    def _world_ended(self) -> None:
        ended = self.current
        self._unsubscribe()
        if not ended.recording.begun:
            self._roster.discard(ended.recording.match)
        if not self._stopping:
            pause = VICTORY_SECONDS if ended.world.winner else 0
            self._changeover = spawn(self._prepare_next(after=pause))

    def _open(self) -> Recording:
        keep = self.setup.lab.keep
        recorded = keep is Keep.ALL or (keep is Keep.VISITED and not self.setup.bot_teams)
        try:
            return Recording(self._roster.open(recorded=recorded))
        except Unavailable:
            # Every place is taken by a world whose end the journal could not write yet.
            self._roster.discard(next(iter(self._roster)))
            return Recording(self._roster.open(recorded=recorded))
