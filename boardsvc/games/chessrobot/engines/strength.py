"""What `elo` means: how far an engine looks, and how often its attention lapses.

An engine goes only so low. Under that floor it is made to err as weak players do: now and then it
sees only a move that catches the eye (a capture, a check, a piece brought forward) and not what
the opponent can do in reply. So it takes guarded pawns and overlooks threats, but does not
shuffle at random.
"""

import random
from typing import Protocol

import chess
from attrs import frozen

from boardsvc.games.chessrobot.engines.evaluation import gain, table_for

# Fitted with benchmarks/chess_ladder.py.
_POINTS_FROM_FLOOR_TO_BLIND = 1200
_CURVE = 1.3
_MOST_OVERLOOKED = 0.6
_CROWD = 12
_APPEAL_OF_CHECK = 40
_FANCY = 12


class Opponent(Protocol):
    async def choose(self, board: chess.Board, elo: int) -> chess.Move:
        """A legal move in a game that is not over, or an Unavailable refusal."""


@frozen
class Question:
    """A position with the moves that led to it, in UCI. With no candidates, any move may do."""

    fen: str
    moves: tuple[str, ...]
    candidates: tuple[str, ...]

    @staticmethod
    def about(board: chess.Board, shortfall: int, rng: random.Random) -> "Question":
        """The question for a player who is `shortfall` points under the engine's floor."""
        weakness = min(max(shortfall, 0) / _POINTS_FROM_FLOOR_TO_BLIND, 1) ** _CURVE
        lapse = rng.random() < weakness * _crowding(board)
        return Question(
            board.root().fen(),
            tuple(move.uci() for move in board.move_stack),
            (tempting_move(board, weakness, rng).uci(),) if lapse else (),
        )


def tempting_move(board: chess.Board, weakness: float, rng: random.Random) -> chess.Move:
    """Of the moves that the player notices, the one that looks best if no reply is considered."""
    table = table_for(board)
    moves = list(board.legal_moves)
    noticed = [move for move in moves if rng.random() > weakness * _MOST_OVERLOOKED]

    def appeal(move: chess.Move) -> float:
        check = _APPEAL_OF_CHECK * board.gives_check(move)
        return gain(board, move, table) + check + rng.gauss(0, _FANCY)

    return max(noticed or moves, key=appeal)


def _crowding(board: chess.Board) -> float:
    """There is less to overlook as the board empties, which also lets a won game be finished."""
    enemies = board.occupied_co[not board.turn].bit_count() - 1
    return min(enemies / _CROWD, 1)
