"""The legal move that a text plainly means, or the reason why there is none.

UCI and correct SAN are taken at their word. Any other text is read in every way that it could be
meant, and is played only if that leaves one move. Where its letters have case, case counts.
"""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from enum import StrEnum

import chess
from attrs import frozen

from boardsvc.core.refusal import quote
from boardsvc.games.chessrobot.rules import objections
from boardsvc.games.chessrobot.rules.objections import IllegalMove


class Notation(StrEnum):
    ENGLISH = "en"
    GERMAN = "de"
    FRENCH = "fr"
    SPANISH = "es"
    ITALIAN = "it"
    TURKISH = "tr"


def _pieces(letters: str) -> dict[str, chess.PieceType]:
    order = (chess.KING, chess.QUEEN, chess.ROOK, chess.BISHOP, chess.KNIGHT, chess.PAWN)
    return {
        letter: piece
        for row in (letters, "♔♕♖♗♘♙", "♚♛♜♝♞♟")
        for letter, piece in zip(row, order, strict=False)
    }


_PIECES = {
    Notation.ENGLISH: _pieces("KQRBNP"),
    Notation.GERMAN: _pieces("KDTLS"),
    Notation.FRENCH: _pieces("RDTFCP"),
    Notation.SPANISH: _pieces("RDTACP"),
    Notation.ITALIAN: _pieces("RDTACP"),
    Notation.TURKISH: _pieces("ŞVKFAP") | {"S": chess.KING},  # for a keyboard with no Ş
}

_LONGEST_TEXT = 40
_MOVE_NUMBER = re.compile(r"^\s*([1-9][0-9]{0,3}[.\s]|\.)[.\s]*")
_PRINTED_SIGNS = str.maketrans(
    dict.fromkeys("\u2010\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\N{MULTIPLICATION SIGN}:", "x")
    | dict.fromkeys("\ufeff\u200b\u200e\ufe0e\ufe0f\0")
)
_ANNOTATION = re.compile(r"(\(?e\.?p\.?\)?|ch\.?|mate|\+[-/=]+|[+#!?†‡±∓.,;])+$", re.IGNORECASE)
_UCI = re.compile(r"([a-h][1-8])([a-h][1-8])([qrbn]?)")
_CASTLING = re.compile(r"[o0]-?[o0](-?[o0])?", re.IGNORECASE)
_SQUARES = re.compile(
    r"(?P<file>[a-h])?(?P<rank>[1-8])?(?P<link>[-x])?(?P<target>[a-h][1-8])(?P<takes>x)?"
    r"(?:[=/(]?(?P<promotion>[a-zş♔-♟])\)?)?",
    re.IGNORECASE,
)
_FILE_TAKES_FILE = re.compile(r"([a-h])x?([a-h])")


@frozen
class _Reading:
    """One way to understand a text. With a whole `origin` and no `piece`, any piece will do."""

    notation: Notation
    piece: chess.PieceType | None
    origins: chess.Bitboard
    targets: chess.Bitboard
    promotion: chess.PieceType | None = None
    #: False if the text has case, and it says that the first letter is something else.
    fits_case: bool = True

    def moves(self, board: chess.Board) -> Iterator[chess.Move]:
        """A promotion that names no piece is to a queen."""
        origins = self.origins
        if self.piece is not None:
            origins &= board.pieces_mask(self.piece, board.turn)
        if self.origins.bit_count() == 1:
            move = chess.Move(chess.msb(self.origins), chess.msb(self.targets), self.promotion)
            with suppress(chess.IllegalMoveError):
                if origins:
                    yield board.find_move(move.from_square, move.to_square, move.promotion)
            return
        for move in board.generate_legal_moves(origins, self.targets):
            wanted = self.promotion or (move.promotion and chess.QUEEN)
            if move.promotion == wanted and not board.is_castling(move):
                yield move


def read_move(board: chess.Board, text: str, notation: Notation | None = None) -> chess.Move:
    """With no `notation` the text is English, but could have been meant in another."""
    if uci := _UCI.fullmatch(text):
        return _read_uci(board, *uci.groups())
    bare = _without_trimmings(text) if len(text) <= _LONGEST_TEXT else ""
    if uci := _UCI.fullmatch(bare):
        return _read_uci(board, *uci.groups())
    if castling := _CASTLING.fullmatch(bare):
        return _read_castling(board, queenside=bool(castling[1]))
    own = notation or Notation.ENGLISH
    readings = [reading for each in Notation for reading in _readings(bare, each)]
    if not readings:
        raise IllegalMove(
            "unreadable-move",
            f"{quote(text)} is not a move; send UCI such as e2e4 or e7e8q, or SAN such as Nf3",
        )
    legal = [(reading, move) for reading in readings for move in reading.moves(board)]
    if len(bare) > 2 and _is_from_square_to_square(bare):
        # `B1D3` names the bishop only if SAN needs the rank. Otherwise it is UCI, legal or not.
        legal = [
            (reading, move)
            for reading, move in legal
            if reading.piece is None or board.san(move)[1].isdigit()
        ]
    meant = [move for reading, move in legal if reading.notation is own and reading.fits_case]
    if not meant:
        raise IllegalMove("illegal-move", _objection(board, bare, own, readings, legal))
    rivals = [
        move
        for reading, move in legal
        if reading.fits_case and (notation is None or reading.notation is own)
    ]
    if len(set(rivals)) == 1:
        return meant[0]
    for move in meant:
        if write_san(board, move, own).rstrip("+#") == bare:
            return move
    raise _ambiguous(board, bare, list(dict.fromkeys(meant + rivals)), set(meant))


def write_san(board: chess.Board, move: chess.Move, notation: Notation) -> str:
    return board.san(move).translate(str.maketrans("KQRBN", "".join(_PIECES[notation])[:5]))


def _without_trimmings(text: str) -> str:
    """Less the move's number, spaces and annotations, and with the signs that a keyboard has."""
    plain = unicodedata.normalize("NFKC", text).translate(_PRINTED_SIGNS)
    return _ANNOTATION.sub("", "".join(_MOVE_NUMBER.sub("", plain).split()))


def _is_from_square_to_square(text: str) -> bool:
    squares = _SQUARES.fullmatch(text)
    return bool(squares and squares["file"] and squares["rank"])


def _read_uci(board: chess.Board, origin: str, target: str, letter: str) -> chess.Move:
    promotion = chess.PIECE_SYMBOLS.index(letter) if letter else None
    move = chess.Move(chess.parse_square(origin), chess.parse_square(target), promotion)
    try:
        return board.find_move(move.from_square, move.to_square, promotion)
    except chess.IllegalMoveError:
        raise IllegalMove("illegal-move", objections.to_move(board, move)) from None


def _read_castling(board: chess.Board, queenside: bool) -> chess.Move:
    try:
        return board.parse_san("O-O-O" if queenside else "O-O")
    except chess.IllegalMoveError:
        raise IllegalMove("illegal-move", objections.to_castling(board, queenside)) from None


def _readings(text: str, notation: Notation) -> Iterator[_Reading]:
    """The first letter may be a piece, a file, or like English `B` either."""
    if files := _FILE_TAKES_FILE.fullmatch(text):  # as old books have it: `ed`, `exd`
        origin, target = (chess.BB_FILES[chess.FILE_NAMES.index(each)] for each in files.groups())
        if origin != target:
            yield _Reading(notation, chess.PAWN, origin, target)
        return
    piece = _PIECES[notation].get(text[:1].upper())
    as_piece = _SQUARES.fullmatch(text[1:]) if piece else None
    as_file = _SQUARES.fullmatch(text)
    if as_file and not _names_an_origin_rightly(as_file):
        as_file = None
    fits_piece = fits_file = True
    if as_piece and as_file and not as_file["rank"] and not text.isupper():
        # `bc4` is either, but `bxc4` is a pawn's capture in perfect form.
        fits_piece, fits_file = text[0].isupper() or not as_file["link"], text[0].islower()
    if as_piece and (reading := _reading(as_piece, notation, piece, fits_piece)):
        yield reading
    mover = None if as_file and as_file["rank"] else chess.PAWN
    if as_file and (reading := _reading(as_file, notation, mover, fits_file)):
        yield reading


def _names_an_origin_rightly(squares: re.Match[str]) -> bool:
    """With no piece's letter, a move gives a whole square, a capturing pawn's file, or nothing."""
    if not squares["file"]:
        return not squares["rank"] and not squares["link"]
    files_apart = abs(ord(squares["file"].lower()) - ord(squares["target"][0].lower()))
    return bool(squares["rank"]) or files_apart == 1


def _reading(
    squares: re.Match[str], notation: Notation, piece: chess.PieceType | None, fits_case: bool
) -> _Reading | None:
    target = chess.parse_square(squares["target"].lower())
    origins = chess.BB_ALL
    if squares["file"]:
        origins &= chess.BB_FILES[chess.FILE_NAMES.index(squares["file"].lower())]
    elif piece == chess.PAWN and not squares["link"]:
        origins &= chess.BB_FILES[chess.square_file(target)]
    if squares["rank"]:
        origins &= chess.BB_RANKS[int(squares["rank"]) - 1]
    promotion = None
    if letter := (squares["promotion"] or "").upper():
        promotion = _PIECES[notation].get(letter)
        if piece is None and letter in "QRBN":  # UCI's letters, whatever the notation
            promotion = _PIECES[Notation.ENGLISH][letter]
        if promotion is None:
            return None
    return _Reading(notation, piece, origins, chess.BB_SQUARES[target], promotion, fits_case)


def _ambiguous(
    board: chess.Board, text: str, moves: list[chess.Move], meant: set[chess.Move]
) -> IllegalMove:
    choices = " or ".join(f"{move} ({board.san(move)})" for move in moves)
    if len({board.piece_type_at(move.from_square) for move in moves}) == 1 < len(meant):
        cause = f"more than one piece can play {quote(text)}: {choices}"
    else:
        cause = f"{quote(text)} could mean {choices}"
    advice = "send the one in UCI" + ("" if meant == set(moves) else ", or give `notation`")
    return IllegalMove("ambiguous-move", f"{cause}; {advice}")


def _objection(
    board: chess.Board,
    text: str,
    own: Notation,
    readings: list[_Reading],
    legal: list[tuple[_Reading, chess.Move]],
) -> str:
    """What stops the move that was written, and what to send if another was meant."""
    written = [each for each in readings if each.notation is own and each.fits_case]
    if written:
        reason = _obstacle(board, text, min(written, key=lambda each: each.piece is not None))
    else:
        reason = f"{quote(text)} is not a move in {own.name.title()} notation"
    for reading, move in legal:
        if reading.notation is own:
            name = chess.piece_name(board.piece_type_at(move.from_square) or chess.PAWN)
            return f"{reason}; for the {name}, send {write_san(board, move, own)}"
    if foreign := [(reading.notation, move) for reading, move in legal if reading.fits_case]:
        move = foreign[0][1]
        codes = " or ".join(dict.fromkeys(each for each, other in foreign if other == move))
        return f"{reason}; for {move}, send that, or give `notation` as {codes}"
    return reason if written else f"{reason}; send UCI such as e2e4, or give its `notation`"


def _obstacle(board: chess.Board, text: str, reading: _Reading) -> str:
    target = chess.msb(reading.targets)
    if reading.origins.bit_count() == 1:
        origin = chess.msb(reading.origins)
        if reading.piece in (None, board.piece_type_at(origin)):
            return objections.to_move(board, chess.Move(origin, target, reading.promotion))
    piece = reading.piece or chess.PAWN
    origins = reading.origins & board.pieces_mask(piece, board.turn)
    illegal = f"{quote(text)} is not a legal move for {chess.COLOR_NAMES[board.turn]}"
    for move in board.generate_pseudo_legal_moves(origins, reading.targets):
        attempt = chess.Move(move.from_square, move.to_square, reading.promotion)
        return f"{illegal}: {objections.to_move(board, attempt)}"
    place = chess.square_name(target) if reading.targets.bit_count() == 1 else "that file"
    where = "" if reading.origins == chess.BB_ALL else " from there"
    return f"{illegal}: no {chess.piece_name(piece)} can reach {place}{where}"
