"""Why a move is against the rules, in a sentence."""

import chess

from boardsvc.core.refusal import Refusal

_CASTLINGS = {f"e{rank}{file}{rank}" for rank in "18" for file in "acgh"}


class IllegalMove(Refusal):
    """The request was sound, but the person must make another move."""


def to_move(board: chess.Board, move: chess.Move) -> str:
    origin, target = move.from_square, move.to_square
    start, end = chess.square_name(origin), chess.square_name(target)
    piece = board.piece_at(origin)
    if piece is None:
        return f"there is no piece on {start}; compare the board with the server's"
    name = f"the {chess.piece_name(piece.piece_type)} on {start}"
    if piece.color != board.turn:
        return f"{name} is the opponent's; {chess.COLOR_NAMES[board.turn]} is to move"
    if piece.piece_type == chess.KING and start + end in _CASTLINGS and not move.promotion:
        return to_castling(board, queenside=target < origin)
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


def to_castling(board: chess.Board, queenside: bool) -> str:
    may = board.has_queenside_castling_rights if queenside else board.has_kingside_castling_rights
    if not may(board.turn):
        return "castling on that side is over: the king or the rook has moved, or the rook is taken"
    return "castling needs an empty path, and a king that is not in, passing or entering check"
