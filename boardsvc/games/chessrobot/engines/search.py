"""The built-in engine's thinking: a small alpha-beta search, run in a worker process."""

import random
import time

import chess

from boardsvc.games.chessrobot.engines.engine import MATE, Analysis
from boardsvc.games.chessrobot.engines.evaluation import (
    MATERIAL,
    gain,
    hunt,
    is_endgame,
    table_for,
    worth,
)
from boardsvc.games.chessrobot.engines.strength import Sight

_WINNING = 300
_EXCHANGE_PLIES = 6
_HOPE = 120  # what a capture may bring beyond the piece that it takes


class _OutOfTime(Exception):
    pass


def best_move(board: chess.Board, sight: Sight, seconds: float, rng: random.Random) -> Analysis:
    """One ply is always searched, however short the time."""
    deadline = time.monotonic() + seconds
    moves = list(board.legal_moves)
    # Nobody overlooks the ways out of check, or taking back what was just taken.
    last_target = board.peek().to_square if board.move_stack else None
    noticed = [
        move
        for move in moves
        if board.is_check() or move.to_square == last_target or rng.random() >= sight.oversight
    ]
    return _Search(board.copy(), sight).choose(noticed or moves, deadline, rng)


class _Search:
    def __init__(self, board: chess.Board, sight: Sight) -> None:
        self._board = board
        self._sight = sight
        self._table = table_for(board)
        self._worth = worth(board, self._table)
        winning = is_endgame(board) and abs(self._worth) > _WINNING
        self._hunter = (board.turn == (self._worth > 0)) if winning else None
        self._deadline = float("inf")
        self._refutations: dict[int, chess.Move] = {}

    def choose(self, choices: list[chess.Move], deadline: float, rng: random.Random) -> Analysis:
        for move in choices:
            if self._board.gives_checkmate(move):
                return Analysis(move, MATE - 1)
        noise = {move: rng.randrange(self._sight.noise) for move in choices}
        choices = self._in_order(choices, ply=0)
        found = Analysis(choices[0], self._worth)
        for plies in range(1, self._sight.depth + 1):
            best = -2 * MATE
            try:
                for move in list(choices):
                    score = self._score(move, plies, best - noise[move])
                    if score + noise[move] > best:
                        best, found = score + noise[move], Analysis(move, score)
                        choices.remove(move)
                        choices.insert(0, move)
            except _OutOfTime:
                break  # The best so far was searched first, so an unfinished pass still counts.
            if abs(best) > MATE // 2:
                break
            self._deadline = deadline
        return found

    def _score(self, move: chess.Move, depth: int, to_beat: int) -> int:
        board = self._board
        standing = self._worth + gain(board, move, self._table)
        board.push(move)
        if board.is_repetition(2) or board.is_game_over():
            score = 0
        else:
            score = -self._search(-standing, depth - 1, -2 * MATE, -to_beat, ply=1)
        board.pop()
        return score

    def _search(self, standing: int, depth: int, floor: int, ceiling: int, ply: int) -> int:
        """The worth of the position to the side to move; past `depth`, only captures go on."""
        if time.monotonic() > self._deadline:
            raise _OutOfTime
        board = self._board
        if depth > 0 or (depth > -2 and board.is_check()):
            moves = list(board.generate_legal_moves())
            if not moves:
                return ply - MATE if board.is_check() else 0
        else:
            floor = max(floor, standing + self._hunt())
            if floor >= ceiling or depth <= -_EXCHANGE_PLIES:
                return floor
            moves = self._promising_captures(floor - standing - _HOPE)
        if ply == 1 and self._sight.unwatched and not board.is_check():
            moves = [move for move in moves if self._is_foreseen(move)] or moves[: depth > 0]
        for move in self._in_order(moves, ply):
            after = standing + gain(board, move, self._table)
            board.push(move)
            score = -self._search(-after, depth - 1, -ceiling, -floor, ply + 1)
            board.pop()
            if score >= ceiling:
                self._refutations[ply] = move
                return score
            floor = max(floor, score)
        return floor

    def _is_foreseen(self, reply: chess.Move) -> bool:
        watched = not chess.BB_SQUARES[reply.from_square] & self._sight.unwatched
        return watched or reply.to_square == self._board.peek().to_square

    def _hunt(self) -> int:
        if self._hunter is None:
            return 0
        progress = hunt(self._board, self._hunter)
        return progress if self._board.turn == self._hunter else -progress

    def _promising_captures(self, needed: int) -> list[chess.Move]:
        board = self._board
        captures = []
        for move in board.generate_legal_moves(to_mask=board.occupied_co[not board.turn]):
            victim, attacker = self._material(move.to_square), self._material(move.from_square)
            if victim > needed and (
                victim + _HOPE > attacker
                or not board.is_attacked_by(not board.turn, move.to_square)
            ):
                captures.append(move)
        return captures

    def _in_order(self, moves: list[chess.Move], ply: int) -> list[chess.Move]:
        """The likeliest first: the sooner a good move is tried, the fewer others need be."""
        refutation = self._refutations.get(ply)

        def promise(move: chess.Move) -> int:
            risk = self._material(move.from_square) // 50
            return gain(self._board, move, self._table) - risk + 90 * (move == refutation)

        return sorted(moves, key=promise, reverse=True) if len(moves) > 1 else moves

    def _material(self, square: chess.Square) -> int:
        return MATERIAL[self._board.piece_type_at(square) or 0]
