"""What a hand does, and which move that is."""

import chess
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.games.chessrobot.rules.events import Colour, TakenBack
from boardsvc.games.chessrobot.rules.occupancy import Occupancy, square_names
from boardsvc.games.chessrobot.rules.recogniser import MOST_MOVES_TRIED
from boardsvc.games.chessrobot.rules.trail import Change
from tests.games.chessrobot.games import after
from tests.games.chessrobot.hand import Bench, orders, play_games

TWO_CAPTURES = after("e4 d5 a3 f5").fen
CASTLING = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1"
EN_PASSANT = "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 2"
PROMOTION = "4k3/P7/8/8/8/8/8/4K3 w - - 0 1"
BISHOP_TO_TAKE = after("e4 e5 Nf3 Nc6 Bb5 a6").fen


class Hands(SynchronousTestCase):
    def do(self, script):
        """`-e2` lifts, `+e4` puts down, a number waits, and `!e7e5` is the opponent's move."""
        for word in script.split():
            if word[0] in "+-":
                self.bench.wait(0.2 if self.slow else 0)
                self.bench.set(chess.parse_square(word[1:]), word[0] == "+")
            elif word[0] == "!":
                self.bench.opponent_plays(chess.Move.from_uci(word[1:]))
            else:
                self.bench.wait(float(word))

    def check(self, script, moves, state=None, differs=None, slow=True, **bench):
        self.bench, self.slow = Bench(**bench), slow
        self.then(script, moves, state, differs)

    def then(self, script, moves, state=None, differs=None):
        self.do(script)
        verdict = self.bench.verdict
        self.assertEqual(" ".join(move.uci() for move in self.bench.recognised), moves, script)
        self.assertEqual(verdict.state, state or verdict.state, script)
        if differs is not None:
            self.assertEqual(" ".join(square_names(verdict.differs)), differs)


class OwnMoves(Hands):
    def test_a_plain_move_is_played_after_the_quiet(self):
        self.check("-e2 +e4 0.29", "", "moving", "e4 e2")
        self.then("0.02", "e2e4", "ready", "")

    def test_a_lifted_piece_is_no_capture_however_long_it_is_held(self):
        self.check("-d5 +d5 -e4 600", "", "moving", "e4", fen=TWO_CAPTURES)
        self.then("+e4 5", "", "ready")

    def test_a_capture_is_on_the_square_that_was_emptied(self):
        for slow in True, False:
            for script in "-e4 -f5 +f5 0.31", "-f5 -e4 +f5 0.31":
                self.check(script, "e4f5", "ready", fen=TWO_CAPTURES, slow=slow)

    def test_a_flicker_under_a_piece_that_could_be_taken_is_no_capture(self):
        self.check("-e4 1 -d5 0.03 +d5 60", "", "moving", fen=TWO_CAPTURES, slow=False)

    def test_of_two_targets_that_were_both_touched_neither_is_guessed(self):
        self.check("-e4 -d5 -f5 +d5 +f5 1", "", "wrong", "d5 f5 e4", fen=TWO_CAPTURES)
        self.then("-f5 +f5 1", "e4f5")

    def test_a_slide_is_one_move(self):
        self.check("-e2 +e3 -e3 +e4 1", "e2e4")

    def test_castling_and_en_passant_in_every_order(self):
        for fen, uci, count in (
            (CASTLING, "e1g1", 6),
            (CASTLING, "e1c1", 6),
            (EN_PASSANT, "e5d6", 3),
        ):
            every = orders(chess.Board(fen), chess.Move.from_uci(uci))
            self.assertEqual(len(every), count)
            for order in every:
                acts = (f"{'-+'[full]}{chess.square_name(square)} 1.5" for square, full in order)
                self.check(" ".join(acts), uci, fen=fen)

    def test_a_rooks_move_that_could_begin_castling_waits(self):
        self.check("-h1 +f1 1.9", "", fen=CASTLING)
        self.then("0.2", "h1f1")
        self.check("-h1 +g1 0.31", "h1g1", fen=CASTLING, stamps=True)

    def test_with_no_stamps_a_piece_that_could_be_passing_waits(self):
        for script, move, fen in (
            ("-e2 +e3", "e2e3", chess.STARTING_FEN),
            ("-a1 +a5", "a1a5", CASTLING),
            ("-e1 +f1", "e1f1", CASTLING),
        ):
            self.check(f"{script} 1.9", "", "moving", fen=fen)
            self.then("0.2", move)
            self.check(f"{script} 0.31", move, fen=fen, stamps=True)
        self.check("-e1 -h1 +g1 +f1 0.31", "e1g1", fen=CASTLING)
        self.check("-e2 +e3 -d7 0.31", "e2e3", one_board=True)

    def test_a_pawn_becomes_a_queen_unless_another_piece_was_chosen(self):
        self.check("-a7 +a8 1", "a7a8q", fen=PROMOTION)
        self.check("", "", fen=PROMOTION)
        self.bench.promotion = chess.ROOK
        self.do("-a7")
        self.bench.promotion = None
        self.then("+a8 1", "a7a8r")

    def test_an_illegal_move_is_wrong_after_three_seconds(self):
        self.check("-e2 +e5 2.9", "", "moving")
        self.then("0.2", "", "wrong", "e5 e2")
        self.then("-e5 +e4 1", "e2e4", "ready")

    def test_a_camera_needs_no_history_and_sees_what_a_pawn_became(self):
        for fen, uci in (TWO_CAPTURES, "e4f5"), (PROMOTION, "a7a8n"):
            self.check("", "", fen=fen)
            board = chess.Board(fen)
            board.push_uci(uci)
            self.bench.send(Occupancy.of(board))
            self.then("0.31", uci)


class TheOpponentsMoves(Hands):
    def take(self, script, moves, state=None, differs=None):
        self.check(
            f"!b5c6 {script}", moves, state, differs, fen=BISHOP_TO_TAKE, person=Colour.BLACK
        )

    def test_its_squares_are_lit_until_the_arm_has_made_it(self):
        self.take("60", "", "opponent", "c6 b5")
        self.then("-c6 -b5 +c6", "", "ready", "")

    def test_an_answer_before_it_has_settled_is_seen(self):
        self.take("-c6 -b5 +c6 -d7 -c6 +c6 1", "d7c6")
        self.take("-c6 -b5 -d7 +c6 -c6 +c6 1", "d7c6")

    def test_its_landing_is_not_taken_for_the_recapture(self):
        self.take("-d7 -b5 -c6 +c6 60", "", "moving")

    def test_a_piece_lifted_before_it_is_made_is_not_a_move_to_its_square(self):
        self.take("-b7 60", "", "opponent")

    def test_a_board_that_is_not_read_while_the_arm_moves_goes_on(self):
        self.take("-b5 2.1", "", "ready")
        self.then("-d7 -c6 +c6 1", "d7c6")

    def test_pieces_that_are_being_put_back_are_no_move(self):
        self.check("-e2 +e4 1 !e7e5 -e7 +e5 1", "e2e4")
        self.bench.happen(TakenBack(0, chess.STARTING_FEN))
        self.then("-e5 +e7 60", "e2e4", "opponent", "e4 e2")
        self.then("-e4 +e2 -d2 +d4 1", "e2e4 d2d4")

    def test_at_one_board_both_of_two_quick_moves_are_seen(self):
        self.check("-e2 -d7 +e4 +d5 -e4 -d5 +d5 1", "e2e4 d7d5 e4d5", "ready", one_board=True)

    def test_and_the_first_is_played_while_the_other_person_holds_a_piece(self):
        self.check("-e2 -d7 +e4 0.31", "e2e4", "moving", "d7", one_board=True)

    def test_but_not_if_that_piece_could_be_the_third_moves(self):
        fen = "k4r2/8/8/8/8/8/8/1K4N1 b - - 0 1"
        self.check("-f8 +f6 -g1 +f3 -f6 60", "", fen=fen, one_board=True)
        self.then("-f3 +f3 1", "f8f6 g1f3 f6f3")


class LostHistory(Hands):
    def restarted(self, script, **bench):
        self.bench, self.slow = Bench(**bench), False
        self.do(script)
        self.bench.restart()

    def test_a_move_that_alone_fits_is_played(self):
        self.restarted("-e2 +e4")
        self.then("1", "e2e4")

    def test_a_capture_is_not_as_the_piece_may_be_in_the_air(self):
        self.restarted("-e4 -d5 +d5", fen=after("e4 d5").fen)
        self.then("60", "", "wrong", "d5 e4")
        self.then("-d5 0.2 +d5 1", "e4d5")

    def test_a_board_that_is_being_set_up_makes_no_move(self):
        self.restarted("-e2 +e4 -a8 -b8")
        self.then("1 +a8 1 +b8 60", "", "wrong", "e4 e2")
        self.then("-e4 1 +e2", "", "ready")


class DeadSensors(Hands):
    def test_one_stops_the_game_and_is_lit_until_it_is_ignored(self):
        self.check("-h2 5 -e2 +e4 5", "", "wrong", "e4 e2 h2")
        self.bench.ignore = chess.BB_H2
        self.bench.send()
        self.then("0", "e2e4")

    def test_a_move_from_one_is_seen_but_a_lifted_piece_is_no_move_to_one(self):
        self.check("+h4 2.1", "h2h4", ignore=chess.BB_H2)
        self.check("-h2 60", "", "moving", ignore=chess.BB_H4)


class Noise(SynchronousTestCase):
    def test_readings_that_no_hands_gave_play_nothing_and_are_not_searched_for_long(self):
        bench, tried, original = Bench(one_board=True), [], Change.can_be_sensed
        self.patch(Change, "can_be_sensed", lambda *given: tried.append(1) or original(*given))
        for square in range(16, 48):
            tried.clear()
            bench.now += 0.06
            bench.send(Occupancy(1 << square))
            self.assertLessEqual(len(tried), MOST_MOVES_TRIED)
        bench.wait(5)
        self.assertEqual((bench.recognised, bench.verdict.state), ([], "wrong"))


class SimulatedHand(SynchronousTestCase):
    def test_no_wrong_move_is_played_and_every_finished_move_is_seen(self):
        counts = play_games(range(20))
        for kind in "castlings", "en passant", "promotions", "overlaps", "takebacks", "flickers":
            self.assertGreater(counts[kind], 0, kind)
