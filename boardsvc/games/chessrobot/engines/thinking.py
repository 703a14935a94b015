"""What the built-in engine runs in a worker process. It imports no Twisted."""

import random

from boardsvc.games.chessrobot.engines.book import Book
from boardsvc.games.chessrobot.engines.engine import Analysis, Position
from boardsvc.games.chessrobot.engines.search import best_move
from boardsvc.games.chessrobot.engines.strength import Sight, sight_at


def choose_move(position: Position, elo: int, book: Book, seconds: float, seed: int) -> str:
    """In UCI."""
    rng, board = random.Random(seed), position.replayed()
    move = (
        book.move(board, elo, rng) or best_move(board, sight_at(elo, board, rng), seconds, rng).move
    )
    return move.uci()


def analyse_position(position: Position, depth: int, seconds: float) -> Analysis:
    return best_move(position.replayed(), Sight(depth), seconds, random.Random())
