"""A strategy, run in a worker, with a move to fall back on when no good answer comes."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any, Generic

from attrs import frozen
from twisted.logger import Logger

from boardsvc.core.strategy import BotLevel, Strategy, first_move
from boardsvc.core.turnrules import Move, TurnRules, View
from boardsvc.core.workers import WorkerFailure, WorkerPool

DEADLINE = 3.0  # nearly all of it is for a busy pool, or a worker that has yet to start

log = Logger()


class NoMove(Exception):
    """A game's rules did not accept even the first of their own legal moves."""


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

    async def play(
        self, rules: TurnRules[Any, Any, Move, Any, View], state: Any, seat: Any, *, thinks: bool
    ) -> Sequence[Any]:
        """The events of its move. A plugin's bot may fail in any way, and the game goes on."""
        picks: list[Callable[[View, Sequence[Move]], Move]] = [self.strategy.fallback, first_move]
        for pick in [None, *picks] if thinks else picks:
            try:
                view, moves = rules.view_for(state, seat), rules.legal_moves(state, seat)
                move = await self.choose(view, moves) if pick is None else pick(view, moves)
                if events := rules.play(state, seat, move, self.random):
                    return events
            except Exception as error:
                log.warn("A bot's move was not played: {error!r}", error=error)
        raise NoMove
