import contextlib
import random

import chess
from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.games.chessrobot.rules.notation import Notation, read_move
from boardsvc.games.chessrobot.rules.objections import IllegalMove

START = chess.STARTING_FEN
CASTLING = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1"
PROMOTION = "3r3k/4P3/8/8/8/8/8/K7 w - - 0 1"
PAWN_OR_BISHOP = "7k/8/8/8/8/2n5/1P1B4/7K w - - 0 1"
NOTATIONS = st.sampled_from([None, *Notation])
LETTERS = {"en": "KQRBN", "de": "KDTLS", "fr": "RDTFC", "es": "RDTAC", "it": "RDTAC", "tr": "ŞVKFA"}


def fen_after(moves):
    board = chess.Board()
    for san in moves.split():
        board.push_san(san)
    return board.fen()


def random_game(seed):
    """Each position, with the move that is then made."""
    rng, board = random.Random(seed), chess.Board()
    while board.ply() < 40 and not board.is_game_over():
        move = rng.choice(list(board.legal_moves))
        yield board.copy(stack=False), move
        board.push(move)


class Meaning(SynchronousTestCase):
    def assert_means(self, fen, uci, *texts):
        for text in texts:
            self.assertEqual(read_move(chess.Board(fen), text).uci(), uci, text)

    def test_squares_in_any_case_with_any_spacing(self):
        self.assert_means(START, "e2e4", "e2e4", "E2E4", "e2-e4", " e2 e4\r\n", "e4", "E4", "e4!?")

    def test_san_and_long_algebraic(self):
        self.assert_means(START, "g1f3", "Nf3", "nf3", "NF3", "Ng1-f3", "Ngf3")

    def test_castling_is_the_kings_two_steps(self):
        self.assert_means(CASTLING, "e1g1", "e1g1", "e1h1", "O-O", "o-o", "0-0", "OO")
        self.assert_means(CASTLING, "e1c1", "e1c1", "e1a1", "O-O-O", "0-0-0+")

    def test_a_promotion_with_no_piece_is_a_queen(self):
        self.assert_means(PROMOTION, "e7e8q", "e7e8", "e8", "e8=Q", "E7E8Q", "e8+")
        self.assert_means(PROMOTION, "e7d8q", "exd8", "e7xd8")

    def test_underpromotion(self):
        self.assert_means(PROMOTION, "e7e8n", "e7e8n", "e7e8=N", "e8N", "E8=N")

    def test_case_tells_the_b_pawn_from_the_bishop(self):
        self.assert_means(PAWN_OR_BISHOP, "b2c3", "bxc3")
        self.assert_means(PAWN_OR_BISHOP, "d2c3", "Bxc3")

    def test_en_passant(self):
        self.assert_means("7k/8/8/3pP3/8/8/8/K7 w - d6 0 2", "e5d6", "e5d6", "exd6 e.p.")

    def test_what_books_print(self):
        self.assert_means(START, "e2e4", "1. e4", "1.e4!", "1 e4", "e2\u2013e4", "Pe4", "e4\u00a0±")
        self.assert_means(START, "g1f3", "♘f3", "♞\ufe0ff3", "1. ♘g1\u2014f3")
        self.assert_means(fen_after("e4"), "e7e5", "1...e5", "1\u2026 e5", "1. ... e5", "...e5")
        self.assert_means(CASTLING, "e1c1", "12. 0\u20130\u20130", "12.0-0-0", "Ke1-c1")
        captures = "e4\u00d7d5", "e:d5", "ed5:", "ed5", "ed", "exd", "Exd5", "EXD5", "Pxd5"
        self.assert_means(fen_after("e4 d5"), "e4d5", *captures)
        self.assert_means(PROMOTION, "e7d8n", "exd8(N)", "exd8/N", "exd8♘", "e7xd8=N")
        self.assert_means(PROMOTION, "e7d8q", "exd8(Q)", "exd8Q ch", "exd8=Q†")

    def test_capitals_with_one_reading(self):
        self.assert_means(START, "b2b4", "B4", "B2B4", "B2-B4", "B2b4")
        self.assert_means(fen_after("d4 e5"), "d4e5", "DXE5", "Dxe5")

    def test_correct_english_is_taken_at_its_word(self):
        self.assert_means(CASTLING, "h1f1", "Rf1")  # in French, the king
        self.assert_means(CASTLING, "e1f1", "Kf1")  # in Turkish, the rook
        two_bishops = "7k/8/8/5B2/8/8/8/KR3B2 w - - 0 1"
        self.assert_means(two_bishops, "f1d3", "B1d3")

    def test_a_notation_gives_its_letters_their_meaning(self):
        for fen, notation, text, uci in [
            (fen_after("e3 e6 Qg4 a6"), "de", "Dd4", "g4d4"),
            (CASTLING, "fr", "Rf1", "e1f1"),
            (CASTLING, "tr", "Kf1", "h1f1"),
            (CASTLING, "tr", "şf1", "e1f1"),
            (PROMOTION, "es", "e8=C", "e7e8n"),
            (PROMOTION, "it", "E7E8R", "e7e8r"),
        ]:
            self.assertEqual(read_move(chess.Board(fen), text, Notation(notation)).uci(), uci)

    @given(st.integers(0, 2**32), NOTATIONS)
    def test_every_legal_move_is_read_back_from_each_notation(self, seed, notation):
        letters = str.maketrans("KQRBN", LETTERS[notation or "en"])
        for board, move in random_game(seed):
            written = board.san(move).translate(letters), board.lan(move).translate(letters)
            for text in move.uci(), move.uci().upper(), *written:
                self.assertEqual(read_move(board, text, notation), move, text)


class Objections(SynchronousTestCase):
    def assert_refused(self, fen, text, why):
        refusal = self.assertRaises(IllegalMove, read_move, chess.Board(fen), text)
        self.assertIn(why, refusal.reason)

    def test_null_moves_and_nonsense_are_not_moves(self):
        for text in "0000", "--", "Z0", "", "e9", "Q@e4", "e2e4\nquit", "e2e4" * 1000:
            self.assert_refused(START, text, "is not a move")

    def test_each_reason_names_what_is_wrong(self):
        for fen, text, why in [
            (START, "e3e4", "no piece on e3"),
            (START, "e7e5", "the pawn on e7 is the opponent's; white is to move"),
            (START, "g1g3", "the knight on g1 cannot reach g3"),
            (START, "e2e2", "cannot reach e2"),
            (START, "e2e4q", "not a promotion"),
            (START, "Qh5", "not a legal move for white"),
            (START, "O-O", "castling needs an empty path"),
            (START, "e1g1", "castling needs an empty path"),
            (PROMOTION, "e7e8k", "promoted to q, r, b or n"),
            ("r3k2r/8/8/8/8/8/8/R3K2R w Qkq - 0 1", "e1h1", "castling on that side is over"),
            ("4r2k/8/8/8/8/8/4B3/4K3 w - - 0 1", "e2d3", "would leave the king in check"),
            ("7k/8/8/8/8/8/8/KN3N2 w - - 0 1", "Nd2", "more than one piece"),
        ]:
            self.assert_refused(fen, text, why)

    @given(st.text() | st.text("abcdefgh12345678NBRQKDSPOx=-+#(. ♘", max_size=7), NOTATIONS)
    def test_any_text_is_a_legal_move_or_a_reason(self, text, notation):
        board = chess.Board(PROMOTION)
        try:
            self.assertIn(read_move(board, text, notation), board.legal_moves)
        except IllegalMove as refusal:
            self.assertTrue(refusal.reason.isprintable())

    def test_a_capital_b_is_a_bishop_and_a_small_one_a_pawn(self):
        self.assert_refused(START, "Bb3", "no bishop can reach b3")
        self.assert_refused(fen_after("b3 d5 h3 c5 a3 c4"), "Bxc4", "for the pawn, send bxc4")
        self.assert_refused(fen_after("e3 d5 h3 c5 a3 c4"), "bxc4", "for the bishop, send Bxc4")

    def test_another_language_is_not_guessed(self):
        self.assert_refused(fen_after("e3 e6 Qg4 a6"), "Dd4", "for g4d4, send that, or give `nota")
        self.assert_refused(START, "Sf3", "`notation` as de")
        self.assert_refused(START, "Cf3", "`notation` as fr or es or it")
        self.assert_refused(PROMOTION, "e8=D", "`notation` as de")
        self.assert_refused(fen_after("e4 e5"), "Re2", "no rook can reach e2; for e1e2")

    def test_text_with_two_readings_is_refused_with_both(self):
        for fen, text, both in [
            (PAWN_OR_BISHOP, "BXC3", "d2c3 (Bxc3+) or b2c3 (bxc3)"),
            (PAWN_OR_BISHOP, "bc3", "d2c3 (Bxc3+) or b2c3 (bxc3)"),
            ("7k/8/8/4p3/3P4/8/4Q3/K7 w - - 0 1", "Dxe5", "d4e5 (dxe5) or e2e5 (Qxe5+)"),
            ("7k/8/8/4p3/3P4/8/4Q3/K7 w - - 0 1", "DXE5", "d4e5 (dxe5) or e2e5 (Qxe5+)"),
            (CASTLING, "rf1", "h1f1 (Rf1) or e1f1 (Kf1)"),
            ("7k/8/8/8/8/8/8/KN3N2 w - - 0 1", "Nd2", "f1d2 (Nfd2) or b1d2 (Nbd2)"),
        ]:
            self.assert_refused(fen, text, both)

    def test_a_piece_that_is_named_is_the_one_that_moves(self):
        for text in "Bb2-b4", "Ng2-g4", "Qe2e4":
            self.assert_refused(START, text, "is not a legal move")
        self.assert_refused(fen_after("e4 e5"), "B1D3", "the knight on b1 cannot reach d3")

    @given(st.integers(0, 2**32), NOTATIONS)
    def test_a_pieces_letter_and_a_square_never_move_another_piece(self, seed, notation):
        *_, (board, _) = random_game(seed)
        for piece, letter in zip("KQRBN", LETTERS[notation or "en"], strict=True):
            for square in {move.to_square for move in board.legal_moves}:
                for link in "", "x":
                    text = f"{letter}{link}{chess.square_name(square)}"
                    with contextlib.suppress(IllegalMove):
                        move = read_move(board, text, notation)
                        self.assertEqual(board.piece_at(move.from_square).symbol().upper(), piece)
