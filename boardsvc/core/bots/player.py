"""A strategy, run in a worker, with a move to fall back on when no answer comes."""

from collections.abc import Sequence
from random import Random
from typing import Generic

from attrs import frozen
from twisted.logger import Logger

from boardsvc.core.strategy import BotLevel, Strategy
from boardsvc.core.turnrules import Move, View
from boardsvc.core.workers import WorkerFailure, WorkerPool

DEADLINE = 3.0  # nearly all of it is for a busy pool, or a worker that has yet to start

log = Logger()


@frozen
class BotPlayer(Generic[View, Move]):
    strategy: Strategy[View, Move]
    workers: WorkerPool
    level: BotLevel
    random: Random

    async def choose(self, view: View, moves: Sequence[Move]) -> Move:
        if (move := self.strategy.obvious(view, moves)) is not None:
            return move
        question = (view, moves, self.level, self.random.getrandbits(32))
        try:
            return await self.workers.run(self.strategy.choose, *question, timeout=DEADLINE)
        except WorkerFailure as failure:
            log.debug("A bot moves without thinking: {failure}", failure=str(failure))
            return self.strategy.fallback(view, moves)
