"""Moves as people write them, and positions."""

import chess

from boardsvc.core.refusal import Refusal
from boardsvc.games.chessrobot.rules import fen as fens
from boardsvc.games.chessrobot.rules import notation
from boardsvc.games.chessrobot.rules.notation import Notation, read_move, write_san
from tests.fuzz.target import Target, assert_plain, lines_of

BOARDS = [
    chess.Board(),
    # Both castlings, en passant, promotions, a pin, and pieces that can reach the same squares.
    chess.Board("r3k2r/1P4b1/2n2n2/1b1pP3/B7/1PN3N1/3P1B1p/R3K2R w KQkq d6 0 20"),
    chess.Board("r3k2r/1P4b1/2n2n2/1b1pP3/B7/1PN3N1/3P1B1p/R3K2R b KQkq - 0 20"),
    chess.Board("4k3/8/8/1Q1Q4/8/1Q6/R7/R3K2R w K - 0 50"),
]
NOTATIONS = [None, *Notation]


def _read(data):
    """The first byte chooses the position and the notation."""
    choice = data[0] if data else 0
    board, language = BOARDS[choice % 4], NOTATIONS[choice // 4 % len(NOTATIONS)]
    try:
        return board, language, read_move(board, data[1:].decode(errors="replace"), language)
    except Refusal as refusal:
        assert_plain(refusal)
        return board, language, None


def check_move(data):
    board, _, move = _read(data)
    assert move is None or board.is_legal(move)


def check_move_thoroughly(data):
    """A move is never misread: python-chess agrees, if the text is exactly its SAN or UCI."""
    board, language, move = _read(data)
    if move is None:
        return
    assert read_move(board, write_san(board, move, language or Notation.ENGLISH), language) == move
    if language in (None, Notation.ENGLISH):
        spelt = (
            each
            for each in board.legal_moves
            if data[1:].decode(errors="replace") in (each.uci(), board.san(each))
        )
        assert next(spelt, move) == move


def check_position(data):
    try:
        fen = fens.read_start(data.decode(errors="replace"))
    except Refusal as refusal:
        assert_plain(refusal)
    else:
        assert chess.Board(fen).is_valid()


_MOVES = "e2e4 Nf3 O-O 0-0-0 exd6 ed b8=Q bxa8N 1.e4! Sf3 Nce4 Ng1-f3+ Bxb5 bxb5 ♘f3 Qb5c4 B1D3 h1q"

MOVES = Target(
    check_move,
    tuple(bytes([board]) + move.encode() for move in _MOVES.split() for board in range(4)),
    (notation,),
    check_move_thoroughly,
    longest=12,
)
POSITIONS = Target(
    check_position,
    lines_of(r"""
        4k3/8/8/8/8/8/4P3/4K3 w - - 0 1
        r3k2r/8/8/3pP3/8/8/8/R3K2R w KQkq d6
        7k/5Q2/6K1/8/8/8/8/8 b
        [FEN "4k3/8/8/8/8/8/4P3/4K3_w_-_-"]
        https://a/b?fen=4k3/8/8/8/8/8/4P3/4K111%20w&c=d
        4k3/8/8/3pP3/8/8/8/R3K3 w Q - hmvc 3; fmvn 9;
        position startpos
        1r2k3/8/8/8/8/8/4P3/1R2K3 w Bb -
        r3k3/8/8/3pP3/8/8/8/R3K3
    """),
    (fens,),
    longest=104,
)
