"""The engine that a plain install plays with. It thinks in the server's worker pool."""

import random

import chess
from attrs import frozen

from boardsvc.core.workers import WorkerFailure, WorkerPool
from boardsvc.games.chessrobot.engines.search import best_move
from boardsvc.games.chessrobot.engines.strength import Question

FLOOR_ELO = 1300
_POINTS_A_PLY = 300
_QUEUE_SECONDS = 10.0


def depth_at(elo: int) -> int:
    return 1 + max(0, elo - FLOOR_ELO) // _POINTS_A_PLY


@frozen
class BuiltinEngine:
    """An Opponent."""

    _workers: WorkerPool
    _think_seconds: float
    _rng: random.Random

    async def choose(self, board: chess.Board, elo: int) -> chess.Move:
        question = Question.about(board, FLOOR_ELO - elo, self._rng)
        try:
            return await self._ask(question, elo)
        except WorkerFailure:
            return await self._ask(question, elo)  # The pool replaces a worker that is lost.

    async def _ask(self, question: Question, elo: int) -> chess.Move:
        seconds, seed = self._think_seconds, self._rng.getrandbits(32)
        uci = await self._workers.run(
            best_move, question, depth_at(elo), seconds, seed, timeout=seconds + _QUEUE_SECONDS
        )
        return chess.Move.from_uci(uci)
