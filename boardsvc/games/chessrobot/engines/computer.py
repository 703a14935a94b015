"""The robot's player when there is a UCI engine."""

import random

import chess
from attrs import frozen

from boardsvc.core.workers import WorkerPool
from boardsvc.games.chessrobot.engines.book import Book
from boardsvc.games.chessrobot.engines.builtin import BuiltinEngine
from boardsvc.games.chessrobot.engines.engine import Analysis, Position
from boardsvc.games.chessrobot.engines.pool import QUEUE_SECONDS, EnginePool


@frozen
class Computer:
    """An Engine: the book, then the UCI engine, or under its range the built-in one.

    No UCI command makes every engine weak. Many ignore `searchmoves`, and few have `UCI_Elo`.
    """

    _pool: EnginePool
    _builtin: BuiltinEngine
    _book: Book
    _workers: WorkerPool
    _rng: random.Random

    async def choose(self, position: Position, elo: int) -> chess.Move:
        if not self._pool.program.covers(elo):
            return await self._builtin.choose(position, elo)
        if self._book.path is None:
            known = self._book.move(position.board, elo, self._rng)
        else:
            rng = random.Random(self._rng.getrandbits(32))
            known = await self._workers.run(
                self._book.move, position.board, elo, rng, timeout=QUEUE_SECONDS
            )
        return known or await self._pool.choose(position, elo)

    async def analyse(self, position: Position) -> Analysis:
        return await self._pool.analyse(position)
