"""Boards from the server's own FENs, and back."""

from collections import OrderedDict

import chess

BOARDS_KEPT = 1024
_GAPS = ("", "1", "2", "3", "4", "5", "6", "7", "8")

# A game's state holds FENs, and reading one costs more than all the rest of judging a move.
_boards: OrderedDict[str, chess.Board] = OrderedDict()


def board_at(fen: str) -> chess.Board:
    """A board of the caller's own, with no past."""
    board = _boards.get(fen)
    if board is None:
        _keep(fen, board := chess.Board(fen))
    return board.copy(stack=False)


def fen_after(fen: str, move: chess.Move, board: chess.Board) -> str:
    """That of `board`, which is `fen` after `move`. The caller must not change the board again.

    A move changes two ranks at most. `board.fen()` writes all eight, and so doubles its cost.
    """
    placement, _, castling, _ = fen.split(" ", 3)
    ranks = placement.split("/")
    changed = {chess.square_rank(move.from_square), chess.square_rank(move.to_square)}
    for rank in changed:
        ranks[7 - rank] = _write_rank(board, rank)
    if castling != "-" and changed & {0, 7}:
        castling = board.castling_xfen()
    passed = board.ep_square if board.has_legal_en_passant() else None
    after = (
        f"{'/'.join(ranks)} {'w' if board.turn else 'b'} {castling} "
        f"{'-' if passed is None else chess.SQUARE_NAMES[passed]} "
        f"{board.halfmove_clock} {board.fullmove_number}"
    )
    _keep(after, board)
    return after


def _write_rank(board: chess.Board, rank: int) -> str:
    text, next_square, white = "", 8 * rank, board.occupied_co[chess.WHITE]
    for square in chess.scan_forward(board.occupied & chess.BB_RANKS[rank]):
        letters = ".PNBRQK" if white >> square & 1 else ".pnbrqk"
        text += _GAPS[square - next_square] + letters[board.piece_type_at(square) or 0]
        next_square = square + 1
    return text + _GAPS[8 * rank + 8 - next_square]


def _keep(fen: str, board: chess.Board) -> None:
    _boards[fen] = board
    if len(_boards) > BOARDS_KEPT:
        _boards.popitem(last=False)
