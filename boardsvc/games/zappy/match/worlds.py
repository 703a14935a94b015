"""The succession of worlds on one port: when one has ended, the next begins."""

from random import Random
from typing import Any

from twisted.internet.defer import Deferred, succeed
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from boardsvc.core.lifecycle import StopReason
from boardsvc.core.refusal import Refusal, Unavailable
from boardsvc.core.roster import Roster
from boardsvc.core.scheduling.tasks import spawn
from boardsvc.games.zappy.bot.in_process import InProcessTeam
from boardsvc.games.zappy.match.live import LiveWorld
from boardsvc.games.zappy.match.recording import Recording
from boardsvc.games.zappy.match.setup import Keep, Setup
from boardsvc.games.zappy.rules.floor import Floor

VICTORY_SECONDS = 10.0
SCATTERED_PER_TURN = 1500  # of each resource: a few milliseconds


class Worlds:
    def __init__(
        self,
        setup: Setup,
        roster: Roster[Recording],
        clock: IReactorTime,
        seeds: Random,
    ) -> None:
        self._setup = setup
        self._roster = roster
        self._clock = clock
        self._seeds = seeds
        self._bots: dict[str, InProcessTeam] = {}
        self._bot_seeds = Random()
        self._current: LiveWorld | None = None
        self._changeover: Deferred[Any] | None = None
        self._stopping = False

    @property
    def current(self) -> LiveWorld:
        assert self._current is not None, "no client is let in before `start` is over"
        return self._current

    async def start(self) -> None:
        await self._begin_next(after=0)

    def stop(self) -> Deferred[Any]:
        """End the present world as interrupted; fires when its record is written."""
        self._stopping = True
        if self._changeover is not None:
            self._changeover.cancel()
        if self._current is None:
            return succeed(None)
        stopped = self._current.recording.stop(StopReason.INTERRUPTED)
        self._current.close()
        return stopped

    def _world_ended(self) -> None:
        ended = self.current
        for team in self._bots.values():
            team.dismiss()
        if not ended.recording.begun:
            self._roster.discard(ended.recording)
        if not self._stopping:
            pause = VICTORY_SECONDS if ended.world.winner else 0
            self._changeover = spawn(self._begin_next(after=pause))

    async def _begin_next(self, after: float) -> None:
        due = self._clock.seconds() + after
        rng = Random(self._seeds.getrandbits(256))
        floor = Floor(self._setup.world.grid)
        bare = self._setup.world.bare
        while not bare and floor.refill(rng, at_most=SCATTERED_PER_TURN) and not floor.is_full:
            await deferLater(self._clock, 0)
        if self._current is not None:
            await deferLater(self._clock, max(0, due - self._clock.seconds()))
            self._current.disconnect_all()
        self._current = LiveWorld(self._setup, self._open(), floor, rng, self._world_ended)
        self._current.recording.on_fill = self._seat_bots_in_an_empty_team
        self._bots, self._bot_seeds = {}, Random(rng.getrandbits(256))
        for team in self._setup.bot_teams:
            self._seat_bots(team)

    def _seat_bots_in_an_empty_team(self) -> None:
        with self.current.editing() as world:
            empty = [
                name
                for name, team in world.teams.items()
                if team.free_slots and not team.players and name not in self._bots
            ]
        if not empty:
            raise Refusal("no-bots", "every team has players already")
        self._seat_bots(empty[-1])

    def _seat_bots(self, team: str) -> None:
        live = self.current
        self._bots[team] = InProcessTeam(live, team, Random(self._bot_seeds.getrandbits(256)))
        self._bots[team].start()
        if len(self._bots) == len(live.world.teams):
            live.clock.set_paused(live.clock.paused)  # lockstep now waits for no client

    def _open(self) -> Recording:
        keep = self._setup.lab.keep
        recorded = keep is Keep.ALL or (keep is Keep.VISITED and not self._setup.bot_teams)
        try:
            return self._roster.open(recorded=recorded)
        except Unavailable:
            # Every place is taken by a world whose end the journal could not write yet.
            self._roster.discard(next(iter(self._roster)))
            return self._roster.open(recorded=recorded)
