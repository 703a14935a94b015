"""Reviews of finished games, made by an engine that no live game waits for."""

from collections import OrderedDict

import chess
from twisted.internet.defer import DeferredLock

from boardsvc.core.lifecycle import Stopped
from boardsvc.core.refusal import Unavailable
from boardsvc.core.scheduling.shared_result import SharedResult
from boardsvc.games.chessrobot.engines.engine import MATE, Engine, Position
from boardsvc.games.chessrobot.rules.commands import OutOfStep
from boardsvc.games.chessrobot.rules.game import Game
from boardsvc.games.chessrobot.rules.positions import board_at
from boardsvc.games.chessrobot.rules.review import Review, review

#: The lock wakes each on the stack of the one before, so this must stay well under 60.
MAX_WAITING = 16
MAX_KEPT = 256
MAX_PLIES = 600


class Reviews:
    """One game is reviewed at a time, when first asked for. Nothing is stored."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._one_at_a_time = DeferredLock()
        self._waiting: dict[int, SharedResult[Review]] = {}
        self._kept: OrderedDict[int, Review] = OrderedDict()

    async def of(self, game_id: int, game: Game) -> Review:
        if game.end is None:
            raise OutOfStep("game-not-over", "a game is reviewed only once it is over")
        if game.terms.lichess and isinstance(game.end, Stopped):
            raise OutOfStep("game-not-over", "this game was stopped here, and may go on on Lichess")
        if game_id in self._kept:
            return self._kept[game_id]
        if shared := self._waiting.get(game_id):
            return await shared.outcome()
        if len(self._waiting) >= MAX_WAITING:
            raise Unavailable("reviews-busy", "too many games are waiting for a review; try again")
        shared = self._waiting[game_id] = SharedResult()
        return await shared.run(self._make(game_id, game))

    async def _make(self, game_id: int, game: Game) -> Review:
        try:
            async with self._one_at_a_time:
                made = self._kept[game_id] = await review_game(self._engine, game)
        finally:
            del self._waiting[game_id]
        if len(self._kept) > MAX_KEPT:
            self._kept.popitem(last=False)
        return made


async def review_game(engine: Engine, game: Game) -> Review:
    scores, best_moves = [], []
    for ply in range(min(game.ply, MAX_PLIES) + 1):
        board = board_at(game.fen_at(ply))
        if board.is_game_over():
            score = -MATE if board.is_checkmate() else 0
        else:
            analysis = await engine.analyse(Position(board, game.fen_at(ply)))
            score = analysis.score
            best_moves.append(analysis.move)
        scores.append(score if board.turn == chess.WHITE else -score)
    return review(game, scores, best_moves)
