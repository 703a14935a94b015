"""The legal move that a text plainly means, or the reason why there is none."""

import re
from contextlib import suppress

import chess

from boardsvc.core.refusal import Refusal, quote

_SQUARE_TO_SQUARE = re.compile(r"([a-h][1-8])[-x:]?([a-h][1-8])[=/(]?([qrbnkp])?\)?")
_CASTLING = re.compile(r"[o0]-?[o0](-?[o0])?")
_ANNOTATION = re.compile(r"(e\.?p\.?)?[+#!?]*$")
_LONGEST_MOVE = 16


class IllegalMove(Refusal):
    """The request was sound, but the person must make another move."""


def read_move(board: chess.Board, text: str) -> chess.Move:
    """The move, in UCI or SAN of any case. A promotion that names no piece is to a queen."""
    compact = "".join(text.split())
    if len(compact) <= _LONGEST_MOVE:
        compact = _ANNOTATION.sub("", compact)
        if squares := _SQUARE_TO_SQUARE.fullmatch(compact.lower()):
            return _between(board, *squares.groups())
        if castling := _CASTLING.fullmatch(compact.lower()):
            return _castling(board, queenside=bool(castling[1]))
        if spellings := [san for san in _spellings(compact) if chess.SAN_REGEX.match(san)]:
            return _algebraic(board, spellings)
    raise IllegalMove(
        "unreadable-move",
        f"{quote(text)} is not a move; send UCI such as e2e4 or e7e8q, or SAN such as Nf3",
    )


def _between(board: chess.Board, start: str, end: str, promotion: str | None) -> chess.Move:
    origin, target = chess.parse_square(start), chess.parse_square(end)
    piece = chess.PIECE_SYMBOLS.index(promotion) if promotion else None
    try:
        return board.find_move(origin, target, piece)
    except chess.IllegalMoveError:
        raise IllegalMove("illegal-move", _objection(board, origin, target, piece)) from None


def _castling(board: chess.Board, queenside: bool) -> chess.Move:
    try:
        return board.parse_san("O-O-O" if queenside else "O-O")
    except chess.IllegalMoveError:
        raise IllegalMove("illegal-move", _objection_to_castling(board, queenside)) from None


def _spellings(san: str) -> list[str]:
    """As written comes first, because only case tells the pawn's bxc3 from the bishop's Bxc3."""
    return [san, san.lower(), san.capitalize()]


def _algebraic(board: chess.Board, spellings: list[str]) -> chess.Move:
    for spelling in spellings:
        for san in (spelling, f"{spelling}=Q"):
            with suppress(chess.IllegalMoveError, chess.InvalidMoveError):
                try:
                    return board.parse_san(san)
                except chess.AmbiguousMoveError:
                    raise IllegalMove(
                        "ambiguous-move",
                        f"more than one piece can play {spelling}; name both squares, as in g1f3",
                    ) from None
    check = ", whose king is in check" if board.is_check() else ""
    side = chess.COLOR_NAMES[board.turn]
    raise IllegalMove("illegal-move", f"{spellings[0]} is not a legal move for {side}{check}")


def _objection(
    board: chess.Board, origin: chess.Square, target: chess.Square, promotion: int | None
) -> str:
    start, end = chess.square_name(origin), chess.square_name(target)
    piece = board.piece_at(origin)
    if piece is None:
        return f"there is no piece on {start}; compare the board with the server's"
    name = f"the {chess.piece_name(piece.piece_type)} on {start}"
    if piece.color != board.turn:
        return f"{name} is the robot's; the person plays {chess.COLOR_NAMES[board.turn]}"
    if piece.piece_type == chess.KING and start + end in _CASTLINGS and not promotion:
        return _objection_to_castling(board, queenside=target < origin)
    moves = list(
        board.generate_pseudo_legal_moves(chess.BB_SQUARES[origin], chess.BB_SQUARES[target])
    )
    if not moves:
        return f"{name} cannot reach {end}"
    if not board.is_legal(moves[0]):
        return f"moving {name} to {end} would leave the king in check"
    if moves[0].promotion:
        return "a pawn is promoted to q, r, b or n"
    return f"{start}{end} is not a promotion; leave out the last letter"


_CASTLINGS = {f"e{rank}{file}{rank}" for rank in "18" for file in "acgh"}


def _objection_to_castling(board: chess.Board, queenside: bool) -> str:
    may = board.has_queenside_castling_rights if queenside else board.has_kingside_castling_rights
    if not may(board.turn):
        return "castling on that side is over: the king or the rook has moved, or the rook is taken"
    return "castling needs an empty path, and a king that is not in, passing or entering check"
