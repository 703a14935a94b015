"""The arm's steps and the sensors' readings, against python-chess."""

from collections import Counter
from functools import cache
from itertools import groupby
from operator import itemgetter
from random import Random

import chess
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.refusal import Refusal
from boardsvc.games.chessrobot.rules.arm import backwards, steps_to_make
from boardsvc.games.chessrobot.rules.occupancy import NoneFits, SeveralFit, sense_move
from boardsvc.games.chessrobot.wire.detail import of_steps
from boardsvc.games.chessrobot.wire.requests import read_play
from tests.games.chessrobot.table import carry_out, pieces_of, sensed, sensed_after

GAMES, HALF_MOVES = 8, 120
BUSY = "r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 2"


def kind_of(board, move):
    if board.is_castling(move):
        return "short castling" if board.is_kingside_castling(move) else "long castling"
    if board.is_en_passant(move):
        return "en passant"
    capture = "capture" if board.is_capture(move) else "move"
    return f"promoting {capture}" if move.promotion else capture


@cache
def every_legal_move():
    """Before, move and after, for all that could be played at each turn of some random games."""
    rng, found = Random(1), []
    starts = [chess.Board(BUSY), chess.Board(BUSY).mirror()]
    for board in starts + [chess.Board() for _ in range(GAMES)]:
        while board.ply() < HALF_MOVES and (moves := list(board.legal_moves)):
            before = board.copy(stack=False)
            for move in moves:
                after = before.copy()
                after.push(move)
                found.append((before, move, after))
            board.push(rng.choice(moves))
    return found


def sense(board, marks):
    return sense_move(board, read_play({"occupancy": marks}).report)


class Properties(SynchronousTestCase):
    def test_the_games_hold_every_kind_of_move_for_both_colours(self):
        kinds = Counter((kind_of(board, move), board.turn) for board, move, _ in every_legal_move())
        self.assertEqual(len(kinds), 7 * 2, kinds)

    def test_steps_lead_to_the_next_position_and_backwards_to_the_last(self):
        for before, turn in groupby(every_legal_move(), key=itemgetter(0)):
            start = pieces_of(before)
            for _, move, after in turn:
                steps, end = steps_to_make(before, move), pieces_of(after)
                self.assertEqual(carry_out(start, of_steps(steps)), end)
                self.assertEqual(carry_out(end, of_steps(backwards(steps))), start)

    def test_a_move_is_recovered_from_its_occupancy_or_is_a_candidate(self):
        for before, move, after in every_legal_move():
            try:
                self.assertEqual(sense(before, sensed(after)), move)
            except SeveralFit as several:
                self.assertIn(move.uci(), several.candidates)
                self.assertTrue(before.is_capture(move) or move.promotion)

    def test_with_colours_only_a_promotion_is_in_doubt(self):
        for before, move, after in every_legal_move():
            marks = sensed(after, colours=True)
            if move.promotion:
                several = self.assertRaises(SeveralFit, sense, before, marks)
                self.assertEqual(several.candidates, [move.uci()[:4] + each for each in "qrbn"])
            else:
                self.assertEqual(sense(before, marks), move)


class Steps(SynchronousTestCase):
    def steps(self, uci):
        steps = of_steps(steps_to_make(chess.Board(BUSY), chess.Move.from_uci(uci)))
        return [" ".join(step.values()) for step in steps]

    def test_castling_moves_the_king_first(self):
        self.assertEqual(self.steps("e1c1"), ["move e1 c1", "move a1 d1"])

    def test_a_promoted_pawn_is_lifted_from_where_it_stands(self):
        self.assertEqual(self.steps("b7a8n"), ["remove a8 r", "remove b7 P", "place a8 N"])


class Readings(SynchronousTestCase):
    def misfit(self, marks, fen=chess.STARTING_FEN):
        refusal = self.assertRaises(NoneFits, sense, chess.Board(fen), marks)
        return refusal.differs, refusal.reason

    def test_rows_may_be_set_apart_and_letters_be_capitals(self):
        marks = sensed_after("e4", colours=True).upper()
        for gap in "/", " ", "\r\n", ",":
            rows = gap.join(marks[start : start + 8] for start in range(0, 64, 8))
            self.assertEqual(sense(chess.Board(), rows).uci(), "e2e4")

    def test_anything_else_is_a_bad_field(self):
        for marks in "1" * 63, "1" * 65, "1" * 32 + "w" * 32, 1, [1] * 64:
            refusal = self.assertRaises(Refusal, read_play, {"occupancy": marks})
            self.assertEqual(refusal.code, "bad-field")

    def test_an_untouched_board_differs_nowhere(self):
        self.assertEqual(self.misfit(sensed_after(""))[0], [])

    def test_a_move_against_the_rules_is_explained(self):
        marks = sensed(chess.BaseBoard("rnbqkbnr/pppppppp/8/4P3/8/8/PPPP1PPP/RNBQKBNR"))
        self.assertEqual(self.misfit(marks), (["e5", "e2"], "the pawn on e2 cannot reach e5"))

    def test_a_board_that_is_turned_or_mirrored_is_named_as_the_cause(self):
        fen = "r1bqkbnr/pppp1ppp/2n5/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3"
        marks = sensed_after("e4 e5 Nf3 Nc6 Bb5")
        rows = [marks[start : start + 8] for start in range(0, 64, 8)]
        columns = ["".join(column) for column in zip(*rows, strict=True)]
        for reading, cause in [
            (marks[::-1], "the board is turned half round"),
            ("".join(rows[::-1]), "the ranks are mirrored"),
            ("".join(row[::-1] for row in rows), "the files are mirrored"),
            ("".join(column[::-1] for column in columns), "the board is turned a quarter right"),
            ("".join(columns[::-1]), "the board is turned a quarter left"),
            ("".join(columns), "it is mirrored in the a8-h1 diagonal"),
        ]:
            self.assertIn(f"the sensors fit f1b5 if {cause}", self.misfit(reading, fen)[1])

    def test_castling_is_not_made_until_the_rook_has_moved_too(self):
        marks = sensed(chess.BaseBoard("r3k2r/1P6/8/3pP3/8/8/8/R5KR"))
        self.assertEqual(self.misfit(marks, BUSY)[0], ["e1", "g1"])

    def test_a_piece_of_the_wrong_colour_differs(self):
        self.assertEqual(self.misfit("w" + sensed_after("", colours=True)[1:])[0], ["a8"])
