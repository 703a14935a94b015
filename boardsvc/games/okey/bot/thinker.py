"""The brain, run in a worker, with a legal move to fall back on when no answer comes."""

from attrs import frozen
from twisted.logger import Logger

from boardsvc.core.strategy import BotLevel
from boardsvc.core.workers import WorkerFailure, WorkerPool
from boardsvc.games.okey.bot import brain
from boardsvc.games.okey.bot.sight import Sight, sight_of
from boardsvc.games.okey.rules.events import Event
from boardsvc.games.okey.rules.table import Table, after
from boardsvc.games.okey.rules.tiles import Tile
from boardsvc.games.okey.rules.turns import Draw, Take, play, throwing

DEADLINE = 3.0  # nearly all of it is for a busy pool, or a worker that has yet to start

log = Logger()


@frozen
class Thinker:
    """Without an answer it draws, and throws what it drew."""

    workers: WorkerPool
    level: BotLevel

    async def wants_offer(self, sight: Sight) -> bool:
        try:
            return await self.workers.run(brain.wants_offer, sight, self.level, timeout=DEADLINE)
        except WorkerFailure as failure:
            log.debug("An Okey bot draws without thinking: {failure}", failure=str(failure))
            return False

    async def choose_throw(self, sight: Sight) -> Tile:
        try:
            return await self.workers.run(brain.choose_throw, sight, self.level, timeout=DEADLINE)
        except WorkerFailure as failure:
            log.debug("An Okey bot throws without thinking: {failure}", failure=str(failure))
            return sight.hand[-1]

    async def finish_turn(self, table: Table) -> list[Event]:
        """Whatever is left of the present turn."""
        seat, events = table.dealt.turn, []
        if table.dealt.pickup is None:
            taking = await self.wants_offer(sight_of(table.dealt))
            events = play(table, seat, Take() if taking else Draw())
            table = after(table, events)
        if table.ending is not None:
            return events
        tile = await self.choose_throw(sight_of(table.dealt))
        return events + play(table, seat, throwing(table.dealt, tile))
