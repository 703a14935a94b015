"""Positions as other tools write them."""

from urllib.parse import quote_plus

import chess
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.refusal import Refusal
from boardsvc.games.chessrobot.rules.fen import read_start
from tests.games.chessrobot.conversation import Conversation

ROOK = "4k3/8/8/8/8/8/8/4K2R w K - 0 1"
CASTLES = "r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R"
CHESS960 = "bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w {} - 2 9"


class Reading(SynchronousTestCase):
    def refusal(self, text):
        return self.assertRaises(Refusal, read_start, text)

    def test_each_spelling_is_the_same_position(self):
        for text in [
            f"{ROOK};",
            ROOK.replace(" ", "_"),
            ROOK.replace(" ", "%20"),
            ROOK.replace(" ", "+"),
            ROOK.replace(" ", "\N{NO-BREAK SPACE}").replace("-", "\N{EN DASH}"),
            f'[FEN "{ROOK}"]',
            f'"{ROOK}"\r\n',
            f"position fen {ROOK}",
            f"FEN: {ROOK}",
            f"https://lichess.org/editor/{ROOK.replace(' ', '_')}?color=white",
            f"https://www.chess.com/analysis?fen={quote_plus(ROOK)}&flip=false",
            "4k3/8/8/8/8/8/8/4K2R w K -",
            "4k3/8/8/8/8/8/8/4K2R w K",
            '4k3/8/8/8/8/8/8/4K2R w K - bm O-O; id "my test_1";',
            "4k3/8/8/8/8/8/8/4K2R/ W H - 0 0",
            "1111k111/8/8/8/8/8/11111111/1111K11R w K - 0 1",
        ]:
            self.assertEqual(read_start(text), ROOK, text)

    def test_an_epd_line_gives_its_counts(self):
        text = "4k3/8/8/8/8/8/8/4K2R w K - hmvc 12; fmvn 40;"
        self.assertEqual(read_start(text), ROOK.replace("0 1", "12 40"))

    def test_the_usual_start_needs_no_fields(self):
        shredder = chess.STARTING_FEN.replace("KQkq", "HAha")
        for text in chess.STARTING_BOARD_FEN, "startpos", shredder:
            self.assertEqual(read_start(text), chess.STARTING_FEN)

    def test_a_missing_field_is_asked_for_where_it_matters(self):
        for text, asked in [
            (CASTLES, "who is to move: add w or b; nor who may castle: add KQkq"),
            (f"{CASTLES} b", "say who may castle"),
            ("4k3/8/8/3pP3/8/8/8/4K3 w -", "en passant: add d6 or -"),
            ("4k3/8/8/3pP3/8/8/8/4K3 w", "en passant: add d6 or -"),
        ]:
            self.assertIn(asked, self.refusal(text).reason)
        self.assertEqual(read_start("4k3/8/8/3pP3/8/8/8/4K3 b"), "4k3/8/8/3pP3/8/8/8/4K3 b - - 0 1")

    def test_what_would_be_another_position_is_not_dropped(self):
        for text in (
            f"{ROOK} moves e1g1",
            "startpos moves e2e4",
            f"{ROOK} +0+0",
            f"{CASTLES}[Q] w - -",
        ):
            self.assertEqual(self.refusal(text).code, "bad-field", text)

    def test_chess960_is_named(self):
        for rights in "HFhf", "KQkq":
            self.assertIn(
                "Chess960, which is not served", self.refusal(CHESS960.format(rights)).reason
            )


class Variants(Conversation):
    def test_only_standard_chess_is_started(self):
        for fields in {"variant": "chess960"}, {"variant": "atomic"}, {"chess960": True}:
            self.assert_error(self.begin_with(**fields), 400, "not served")
        self.assertIn("token", self.begin_with(variant="Standard").json())
