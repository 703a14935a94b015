"""What a robot's arm does to make a move, unmake it or set a position up, one piece at a time."""

from collections.abc import Sequence
from typing import TypeAlias

import chess
from attrs import frozen

from boardsvc.games.chessrobot.rules.events import Moved
from boardsvc.games.chessrobot.rules.positions import board_at


@frozen
class Remove:
    square: chess.Square
    piece: chess.Piece


@frozen
class Carry:
    origin: chess.Square
    target: chess.Square


@frozen
class Place:
    square: chess.Square
    piece: chess.Piece


Step: TypeAlias = Remove | Carry | Place


def steps_to_make(board: chess.Board, move: chess.Move) -> list[Step]:
    """No step puts a piece on an occupied square."""
    origin, target = move.from_square, move.to_square
    rank = chess.square_rank(origin)
    if board.is_castling(move):
        rook_files = (7, 5) if board.is_kingside_castling(move) else (0, 3)
        return [Carry(origin, target), Carry(*(chess.square(file, rank) for file in rook_files))]
    taken = chess.square(chess.square_file(target), rank) if board.is_en_passant(move) else target
    victim = board.piece_at(taken)
    steps: list[Step] = [Remove(taken, victim)] if victim else []
    if move.promotion:
        pawn, piece = chess.Piece(chess.PAWN, board.turn), chess.Piece(move.promotion, board.turn)
        return [*steps, Remove(origin, pawn), Place(target, piece)]
    return [*steps, Carry(origin, target)]


def steps_of_line(fen: str, line: Sequence[Moved]) -> list[Step]:
    """From the position `fen` to the end of `line`."""
    steps = []
    for moved in line:
        steps += steps_to_make(board_at(fen), chess.Move.from_uci(moved.uci))
        fen = moved.fen
    return steps


def backwards(steps: Sequence[Step]) -> list[Step]:
    return [_opposite(step) for step in reversed(steps)]


def _opposite(step: Step) -> Step:
    match step:
        case Remove(square, piece):
            return Place(square, piece)
        case Carry(origin, target):
            return Carry(target, origin)
        case Place(square, piece):
            return Remove(square, piece)


def steps_to_set_up(present: chess.BaseBoard, wanted: chess.BaseBoard) -> list[Step]:
    """Pieces that are right stay. A wrong one goes straight to a square that needs it, if one is
    free, and else off the board. What is then missing comes from beside the board."""
    pieces, goal = present.piece_map(), wanted.piece_map()
    wrong = {at: piece for at, piece in sorted(pieces.items()) if goal.get(at) != piece}
    needed = {at: piece for at, piece in sorted(goal.items()) if pieces.get(at) != piece}
    steps: list[Step] = []
    while wrong:
        carries = [
            Carry(origin, target)
            for origin, piece in wrong.items()
            for target in needed
            if needed[target] == piece and target not in wrong
        ]
        if carries:
            carry = min(carries, key=lambda each: chess.square_distance(each.origin, each.target))
            del wrong[carry.origin], needed[carry.target]
            steps.append(carry)
        else:
            # A piece that is not needed, or failing that one of those that block each other.
            square = min(wrong, key=lambda at: (wrong[at] in needed.values(), at not in needed))
            steps.append(Remove(square, wrong.pop(square)))
    return steps + [Place(square, piece) for square, piece in needed.items()]
