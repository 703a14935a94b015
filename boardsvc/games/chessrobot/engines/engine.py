"""What is asked of a chess engine, and what it is told of the game."""

from typing import Protocol

import chess
from attrs import frozen

from boardsvc.games.chessrobot.rules.game import Game
from boardsvc.games.chessrobot.rules.positions import board_at

#: The score of having mated. Each half-move that a mate is still away takes one off.
MATE = 100_000


@frozen
class Position:
    """A `board`, and the `moves` in UCI that led to it from `root`.

    They go back as far as a position could be repeated, and include at least the last move.
    """

    board: chess.Board
    root: str
    moves: tuple[str, ...] = ()

    @staticmethod
    def of(board: chess.Board) -> "Position":
        recent = board.copy(stack=max(board.halfmove_clock, 1))
        moves = tuple(move.uci() for move in recent.move_stack)
        return Position(board.copy(stack=False), recent.root().fen(), moves)

    @staticmethod
    def of_game(game: Game) -> "Position":
        start = min(game.repeatable_from(), max(game.ply - 1, 0))
        moves = tuple(moved.uci for moved in game.moves[start:])
        return Position(board_at(game.fen), game.fen_at(start), moves)

    def replayed(self) -> chess.Board:
        """A board of the caller's own, with those moves on its stack."""
        board = chess.Board(self.root)
        for move in self.moves:
            board.push(chess.Move.from_uci(move))
        return board


@frozen
class Analysis:
    """The best move, and its score in hundredths of a pawn for the side that makes it."""

    move: chess.Move
    score: int


class Engine(Protocol):
    """The game is not over in any position that it is given. A call may raise Unavailable."""

    async def choose(self, position: Position, elo: int) -> chess.Move: ...

    async def analyse(self, position: Position) -> Analysis:
        """At full strength."""
