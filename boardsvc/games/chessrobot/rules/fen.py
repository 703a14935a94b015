"""A FEN as people and other tools write it, and which positions a game may start from."""

import re
from urllib.parse import unquote

import chess

from boardsvc.core.refusal import Refusal, quote

_LONGEST_TEXT = 400
_MOST_MOVES = 9999

# A PGN tag, a UCI command, a label, or the address of a board on the web.
_WRAPPING = re.compile(
    r"^(\[ ?fen|position( fen)?|fen ?:?|https?://\S*?[/=](?=[pnbrqk1-8]+/))? ?[\"'“]?"
    r"|[\"'”]?( ?\]|[?&]\w+=\S*)?[ ;]*$",
    re.IGNORECASE,
)
_DASHES = str.maketrans(dict.fromkeys("\u2010\u2012\u2013\u2014\u2212", "-"))
_PLACEMENT = re.compile(r"[pnbrqkPNBRQK1-8/]+")
# What an EPD line has in place of the counts. Of its operations, these two matter.
_OPERATIONS = re.compile(r"(?!moves\b)[a-zA-Z]\w*( .*|;.*)?")
_COUNTS = (("hmvc", "0"), ("fmvn", "1"))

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


def read_pieces(text: str, name: str) -> chess.BaseBoard:
    """Where the pieces stand, in the field of that `name`. The rest of a FEN is ignored."""
    try:
        return chess.BaseBoard(_fields(text)[0])
    except ValueError as error:
        raise _no_fen(name, text, error) from None


def read_start(text: str) -> str:
    """The FEN in full, if a game can be played from it."""
    try:
        fields = _fields(text)
        if fields == [chess.STARTING_BOARD_FEN]:
            return chess.STARTING_FEN
        fen = " ".join(_normal(fields))
        board = chess.Board(fen)
    except ValueError as error:
        raise _no_fen("fen", text, error) from None
    if board.status() & chess.STATUS_INVALID_CASTLING_RIGHTS and _is_chess960(fen):
        raise Refusal(
            "variant-not-served",
            "that `fen` allows castling as in Chess960, which is not served; in standard chess, "
            "leave out castling with a king or rook that has moved",
        )
    if missing := _missing(board, len(fields)):
        raise Refusal("incomplete-fen", f"`fen` does not say {'; nor '.join(missing)}")
    if fault := _fault(board):
        raise Refusal("impossible-position", f"a game cannot start from that `fen`: {fault}")
    return board.fen()


def _no_fen(name: str, text: str, error: ValueError) -> Refusal:
    cause = str(error).partition(": ")[0]
    return Refusal("bad-field", f"`{name}` is {quote(text)}, which is no FEN: {cause}")


def _fields(text: str) -> list[str]:
    if len(text) > _LONGEST_TEXT:
        raise ValueError("it is too long")
    spaced = " ".join(re.sub(r"[_+]", " ", unquote(text)).translate(_DASHES).split())
    placement, *rest = _WRAPPING.sub("", spaced).split() or [""]
    if placement == "startpos":
        return chess.STARTING_FEN.split() + rest
    if not _PLACEMENT.fullmatch(placement):
        raise ValueError("it must begin with the pieces, as the letters KQRBNP, digits and /")
    # A camera's program may write each empty square as 1.
    return [re.sub("1{2,8}", lambda ones: str(len(ones[0])), placement.strip("/")), *rest]


def _normal(fields: list[str]) -> list[str]:
    normal = [field.rstrip(";") for field in fields]
    if _OPERATIONS.fullmatch(operations := " ".join(fields[4:])):
        found = [(re.search(rf"\b{name} (\d+)", operations), usual) for name, usual in _COUNTS]
        normal[4:] = [count[1] if count else usual for count, usual in found]
    for index, field in enumerate(normal[1:4], 1):
        normal[index] = "".join(sorted(field)) if index == 2 else field.lower()
    if not "".join(normal).isascii():
        raise ValueError("it has a character that FEN does not use")
    return normal


def _is_chess960(fen: str) -> bool:
    return not chess.Board(fen, chess960=True).status() & chess.STATUS_INVALID_CASTLING_RIGHTS


def _missing(board: chess.Board, given: int) -> list[str]:
    """The fields that were left out, and on which the legal moves depend."""
    missing = []
    if given < 2:
        missing.append("who is to move: add w or b")
    at_home = board.copy()
    at_home.castling_rights = chess.BB_CORNERS
    if given < 3 and at_home.clean_castling_rights():
        missing.append(f"who may castle: add {at_home.castling_xfen()}, some of that, or -")
    if given in (2, 3) and (squares := _en_passant_squares(board)):
        missing.append(f"whether a pawn can be taken en passant: add {', '.join(squares)} or -")
    return missing


def _en_passant_squares(board: chess.Board) -> list[str]:
    squares, passed = [], board.copy()
    for square in chess.SquareSet(chess.BB_RANK_6 if board.turn else chess.BB_RANK_3):
        passed.ep_square = square
        if passed.is_valid() and passed.has_legal_en_passant():
            squares.append(chess.square_name(square))
    return squares


def _fault(board: chess.Board) -> str | None:
    status = board.status()
    if faults := [fault for flag, fault in _FAULTS.items() if status & flag]:
        return "; ".join(faults)
    if board.fullmove_number > _MOST_MOVES:
        return f"its move number is over {_MOST_MOVES}"
    if outcome := board.outcome():
        return f"the game is over there, by {outcome.termination.name.lower().replace('_', ' ')}"
    return None
