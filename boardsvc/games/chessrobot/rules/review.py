"""Which moves of a game were mistakes, given what an engine makes of each position."""

import math
from collections.abc import Sequence
from enum import StrEnum

import chess
from attrs import frozen

from boardsvc.games.chessrobot.rules.events import Moved
from boardsvc.games.chessrobot.rules.game import Game
from boardsvc.games.chessrobot.rules.positions import board_at

_CENTIPAWNS_TO_ODDS = 0.004


class Severity(StrEnum):
    INACCURACY = "inaccuracy"
    MISTAKE = "mistake"
    BLUNDER = "blunder"


# By the share of a win that a move gave up, so that a pawn dropped when a queen ahead is nothing.
_SEVERITIES = ((0.15, Severity.BLUNDER), (0.10, Severity.MISTAKE), (0.05, Severity.INACCURACY))


@frozen
class Mistake:
    """`ply` half-moves came before it."""

    ply: int
    played: Moved
    severity: Severity
    better: chess.Move
    better_san: str


@frozen
class Review:
    #: For White, of the first position and after each half-move.
    scores: Sequence[int]
    mistakes: Sequence[Mistake]


def review(game: Game, scores: Sequence[int], best_moves: Sequence[chess.Move]) -> Review:
    mistakes = (
        _mistake(game, ply, best_moves[ply], scores[ply], scores[ply + 1])
        for ply in range(len(scores) - 1)
    )
    return Review(scores, list(filter(None, mistakes)))


def _mistake(game: Game, ply: int, best: chess.Move, before: int, after: int) -> Mistake | None:
    board, played = board_at(game.fen_at(ply)), game.moves[ply]
    given_up = _chance(before) - _chance(after)
    if board.turn == chess.BLACK:
        given_up = -given_up
    for least, severity in _SEVERITIES:
        if given_up >= least and played.uci != best.uci():
            return Mistake(ply, played, severity, best, board.san(best))
    return None


def _chance(score: int) -> float:
    """White's expected score, from 0 to 1."""
    return (1 + math.tanh(score * _CENTIPAWNS_TO_ODDS / 2)) / 2
