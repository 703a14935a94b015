"""Boards from FENs and back, and which positions a game may start from."""

from collections import OrderedDict

import chess

from boardsvc.core.refusal import Refusal, quote

BOARDS_KEPT = 1024
_LONGEST_FEN = 100
_MOST_MOVES = 9999
_GAPS = ("", "1", "2", "3", "4", "5", "6", "7", "8")

_FAULTS = {
    chess.STATUS_MISSING_KING: "a side has no king",
    chess.STATUS_TOO_MANY_KINGS: "a side has two kings",
    chess.STATUS_TOO_MUCH_MATERIAL: "a side has more pawns and pieces than promotions could give",
    chess.STATUS_PAWNS_ON_BACKRANK: "a pawn stands on the first or last rank",
    chess.STATUS_INVALID_CASTLING_RIGHTS: "it allows castling with a king or rook that has moved",
    chess.STATUS_INVALID_EP_SQUARE: "no pawn has just passed its en passant square",
    chess.STATUS_OPPOSITE_CHECK: "the side that is not to move is in check",
    chess.STATUS_IMPOSSIBLE_CHECK: "no move could have given that check",
}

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


def read_start(text: str) -> str:
    """The FEN in full, if a game can be played from it. It may leave out its last fields."""
    try:
        if len(text) > _LONGEST_FEN or "~" in text or not text.isascii():
            raise ValueError("it has a character too many")
        board = chess.Board(" ".join(text.split()))
    except ValueError as error:
        cause = str(error).partition(": ")[0]
        raise Refusal("bad-field", f"`fen` is {quote(text)}, which is no FEN: {cause}") from None
    if fault := _fault(board):
        raise Refusal("impossible-position", f"a game cannot start from that `fen`: {fault}")
    return board.fen()


def _fault(board: chess.Board) -> str | None:
    status = board.status()
    if faults := [fault for flag, fault in _FAULTS.items() if status & flag]:
        return "; ".join(faults)
    if board.fullmove_number > _MOST_MOVES:
        return f"its move number is over {_MOST_MOVES}"
    if outcome := board.outcome():
        return f"the game is over there, by {outcome.termination.name.lower().replace('_', ' ')}"
    return None
