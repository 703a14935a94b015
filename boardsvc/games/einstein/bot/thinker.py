"""The brain, run in a worker, with a legal move to fall back on when no answer comes."""

from collections.abc import Sequence
from random import Random

from attrs import frozen
from twisted.logger import Logger

from boardsvc.core.strategy import BotLevel
from boardsvc.core.workers import WorkerFailure, WorkerPool
from boardsvc.games.einstein.bot.brain import choose_move, obvious_move
from boardsvc.games.einstein.bot.race import steps_to_go
from boardsvc.games.einstein.rules import Cells, Move, Side

DEADLINE = 3.0  # nearly all of it is for a busy pool, or a worker that has yet to start

log = Logger()


@frozen
class Thinker:
    """Without an answer it makes the move that ends nearest to the goal."""

    workers: WorkerPool
    level: BotLevel
    random: Random

    async def choose(self, cells: Cells, moves: Sequence[Move]) -> Move:
        if move := obvious_move(cells, moves):
            return move
        question = (cells, moves, self.level, self.random.getrandbits(32))
        try:
            return await self.workers.run(choose_move, *question, timeout=DEADLINE)
        except WorkerFailure as failure:
            log.debug("An EinStein bot moves without thinking: {failure}", failure=str(failure))
            return min(moves, key=lambda move: steps_to_go(Side.of(move.piece), move.cell))
