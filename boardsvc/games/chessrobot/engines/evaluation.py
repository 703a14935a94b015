"""What a position and a move are worth at first sight, in hundredths of a pawn."""

from typing import TypeAlias

import chess

# A piece's worth on each square, indexed by colour, piece type and square.
Table: TypeAlias = list[list[list[int]]]

MATERIAL = (0, 100, 310, 325, 500, 950, 0)
_ENDGAME_PIECES = 6  # besides kings and pawns, both sides together


def _centrality(square: chess.Square) -> int:
    """From 0 in a corner to 6 on the four middle squares."""
    file, rank = chess.square_file(square), chess.square_rank(square)
    return min(file, 7 - file) + min(rank, 7 - rank)


def _placement(piece: chess.PieceType, square: chess.Square, endgame: bool) -> int:
    """How well a white piece stands."""
    file, rank = chess.square_file(square), chess.square_rank(square)
    inwards, centrality = min(file, 7 - file), _centrality(square)
    match piece:
        case chess.PAWN if endgame:
            return 3 * rank * rank
        case chess.PAWN:
            return (0, 0, 4, 14)[inwards] * min(rank - 1, 2) + 20 * max(rank - 4, 0)
        case chess.KNIGHT:
            return 9 * centrality
        case chess.BISHOP:
            return 4 * centrality - 12 * (rank == 0)
        case chess.ROOK:
            return 3 * inwards + 15 * (rank == 6)
        case chess.QUEEN:
            return centrality
        case _:
            return 8 * centrality if endgame else (20, 35, 10, 0)[inwards] - 25 * rank


def _table(endgame: bool) -> Table:
    white = [
        [MATERIAL[piece] + _placement(piece, square, endgame) for square in chess.SQUARES]
        for piece in range(chess.KING + 1)
    ]
    black = [[row[chess.square_mirror(square)] for square in chess.SQUARES] for row in white]
    return [black, white]


_MIDDLEGAME, _ENDGAME = _table(endgame=False), _table(endgame=True)


def is_endgame(board: chess.Board) -> bool:
    pieces = board.occupied & ~board.pawns & ~board.kings
    fewest = min((pieces & side).bit_count() for side in board.occupied_co)
    return fewest == 0 or (pieces.bit_count() <= _ENDGAME_PIECES and not board.queens)


def table_for(board: chess.Board) -> Table:
    return _ENDGAME if is_endgame(board) else _MIDDLEGAME


def worth(board: chess.Board, table: Table) -> int:
    """The position, for the side to move."""
    return sum(
        table[piece.color][piece.piece_type][square] * (1 if piece.color == board.turn else -1)
        for square, piece in board.piece_map().items()
    )


def gain(board: chess.Board, move: chess.Move, table: Table) -> int:
    """What a legal move adds to `worth`, before the opponent replies."""
    ours, theirs = table[board.turn], table[not board.turn]
    origin, target = move.from_square, move.to_square
    piece = board.piece_type_at(origin) or 0
    total = ours[move.promotion or piece][target] - ours[piece][origin]
    if victim := board.piece_type_at(target):
        return total + theirs[victim][target]
    if piece == chess.PAWN and target == board.ep_square:
        return total + theirs[chess.PAWN][target ^ 8]
    if piece == chess.KING and abs(target - origin) == 2:
        corner = origin + 3 if target > origin else origin - 4
        return total + ours[chess.ROOK][(origin + target) // 2] - ours[chess.ROOK][corner]
    return total


def hunt(board: chess.Board, hunter: chess.Color) -> int:
    """Progress towards a mate that is too far off to see: a cornered king, with ours near it."""
    ours, theirs = board.king(hunter), board.king(not hunter)
    if ours is None or theirs is None:
        return 0
    return -12 * _centrality(theirs) - 12 * chess.square_manhattan_distance(ours, theirs)
