"""The built-in engine's thinking: a small alpha-beta search, run in a worker process."""

import random
import time

import chess

from boardsvc.games.chessrobot.engines.evaluation import (
    MATERIAL,
    gain,
    hunt,
    is_endgame,
    table_for,
    worth,
)
from boardsvc.games.chessrobot.engines.strength import Question

_MATE = 100_000
_WHIM = 12  # moves this close in worth are chosen among by chance, so that games differ
_WINNING = 300
_EXCHANGE_PLIES = 6
_HOPE = 120  # what a capture may bring beyond the piece that it takes


class _OutOfTime(Exception):
    pass


def best_move(question: Question, depth: int, seconds: float, seed: int) -> str:
    """The answer, in UCI. One ply is always searched, however short the time."""
    deadline = time.monotonic() + seconds
    board = chess.Board(question.fen)
    for move in question.moves:
        board.push(chess.Move.from_uci(move))
    choices = [chess.Move.from_uci(move) for move in question.candidates]
    choices = choices or list(board.legal_moves)
    return _Search(board).choose(choices, depth, deadline, random.Random(seed)).uci()


class _Search:
    def __init__(self, board: chess.Board) -> None:
        self._board = board
        self._table = table_for(board)
        self._worth = worth(board, self._table)
        winning = is_endgame(board) and abs(self._worth) > _WINNING
        self._hunter = (board.turn == (self._worth > 0)) if winning else None
        self._deadline = float("inf")
        self._refutations: dict[int, chess.Move] = {}

    def choose(
        self, choices: list[chess.Move], depth: int, deadline: float, rng: random.Random
    ) -> chess.Move:
        for move in choices:
            if self._board.gives_checkmate(move):
                return move
        whims = {move: rng.randrange(_WHIM) for move in choices}
        choices = self._in_order(choices, ply=0)
        for plies in range(1, depth + 1):
            best = -2 * _MATE
            try:
                for move in list(choices):
                    score = self._score(move, plies, best - whims[move]) + whims[move]
                    if score > best:
                        best = score
                        choices.remove(move)
                        choices.insert(0, move)
            except _OutOfTime:
                break  # The best so far was searched first, so an unfinished pass still counts.
            if abs(best) > _MATE // 2 or len(choices) == 1:
                break
            self._deadline = deadline
        return choices[0]

    def _score(self, move: chess.Move, depth: int, to_beat: int) -> int:
        board = self._board
        standing = self._worth + gain(board, move, self._table)
        board.push(move)
        if board.is_repetition(2) or board.is_game_over():
            score = 0
        else:
            score = -self._search(-standing, depth - 1, -2 * _MATE, -to_beat, ply=1)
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
                return ply - _MATE if board.is_check() else 0
        else:
            floor = max(floor, standing + self._hunt())
            if floor >= ceiling or depth <= -_EXCHANGE_PLIES:
                return floor
            moves = self._promising_captures(floor - standing - _HOPE)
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
