import random

import chess
from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.games.chessrobot.rules.notation import IllegalMove, read_move

START = chess.STARTING_FEN
CASTLING = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1"
PROMOTION = "3r3k/4P3/8/8/8/8/8/K7 w - - 0 1"
PAWN_OR_BISHOP = "7k/8/8/8/8/2n5/1P1B4/7K w - - 0 1"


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

    @given(st.integers(0, 2**32))
    def test_every_legal_move_is_read_back_from_each_notation(self, seed):
        rng, board = random.Random(seed), chess.Board()
        while board.ply() < 40 and not board.is_game_over():
            move = rng.choice(list(board.legal_moves))
            for text in move.uci(), move.uci().upper(), board.san(move), board.lan(move):
                self.assertEqual(read_move(board, text), move)
            board.push(move)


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
            (START, "e7e5", "the pawn on e7 is the robot's"),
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

    @given(st.text() | st.text("abcdefgh12345678NBRQKOx=-+# ", max_size=7))
    def test_any_text_is_a_legal_move_or_a_reason_that_fits_in_a_header(self, text):
        board = chess.Board(PROMOTION)
        try:
            self.assertIn(read_move(board, text), board.legal_moves)
        except IllegalMove as refusal:
            self.assertRegex(refusal.reason, r"\A[ -~]+\Z")
