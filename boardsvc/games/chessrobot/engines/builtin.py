"""The engine of a plain install, and of every `elo` under a UCI engine's range."""

import random
from collections.abc import Callable
from typing import TypeVar

import chess
from attrs import field, frozen

from boardsvc.core.workers import WorkerFailure, WorkerPool
from boardsvc.games.chessrobot.engines.book import Book
from boardsvc.games.chessrobot.engines.engine import Analysis, Position
from boardsvc.games.chessrobot.engines.thinking import analyse_position, choose_move

T = TypeVar("T")

FULL_DEPTH = 8
QUEUE_SECONDS = 10.0


@frozen
class BuiltinEngine:
    """An Engine that thinks in a pool of workers. `depth` bounds an analysis."""

    _workers: WorkerPool
    _think_seconds: float
    _rng: random.Random
    _book: Book = field(factory=Book)
    _depth: int = FULL_DEPTH
    _queue_seconds: float = QUEUE_SECONDS

    async def choose(self, position: Position, elo: int) -> chess.Move:
        seconds, seed = self._think_seconds, self._rng.getrandbits(32)
        uci = await self._run(choose_move, position, elo, self._book, seconds, seed)
        return chess.Move.from_uci(uci)

    async def analyse(self, position: Position) -> Analysis:
        return await self._run(analyse_position, position, self._depth, self._think_seconds)

    async def _run(self, function: Callable[..., T], *arguments: object) -> T:
        timeout = self._think_seconds + self._queue_seconds
        try:
            return await self._workers.run(function, *arguments, timeout=timeout)
        except WorkerFailure:  # The pool replaces a worker that is lost.
            return await self._workers.run(function, *arguments, timeout=timeout)
