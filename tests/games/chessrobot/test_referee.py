import chess
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.lifecycle import Phase, Stopped, StopReason
from boardsvc.core.refusal import Refusal
from boardsvc.games.chessrobot.rules import referee
from boardsvc.games.chessrobot.rules.game import Colour, Ended, Ending, apply
from boardsvc.games.chessrobot.rules.objections import IllegalMove
from boardsvc.games.chessrobot.rules.referee import Answer, GameOver, Play, Ticket, judge
from tests.games.chessrobot import games
from tests.games.chessrobot.games import TOKEN, after

uci = chess.Move.from_uci


def resigned(game):
    [event] = referee.resign(game)
    return apply(game, event)


class Endings(SynchronousTestCase):
    def test_the_side_that_mates_wins(self):
        self.assertEqual(after(games.BLACK_MATES).end, Ended(Ending.CHECKMATE, Colour.BLACK))
        self.assertEqual(after(games.WHITE_MATES).end, Ended(Ending.CHECKMATE, Colour.WHITE))

    def test_stalemate(self):
        self.assertEqual(after(games.WHITE_STALEMATES).end, Ended(Ending.STALEMATE, None))

    def test_the_fifth_repetition_draws_and_the_fourth_does_not(self):
        self.assertIs(after(games.BLACK_REPEATS_FIVEFOLD).ending, Ending.FIVEFOLD_REPETITION)
        self.assertIsNone(after("Nf3 Nf6 Ng1 Ng8 " * 3).ending)

    def test_repetitions_count_from_the_last_pawn_move(self):
        self.assertIs(after("e4 e5 " + "Nf3 Nf6 Ng1 Ng8 " * 4).ending, Ending.FIVEFOLD_REPETITION)

    def test_bare_kings_and_seventy_five_quiet_moves_draw(self):
        for fen, ending in [
            ("7k/8/8/8/8/8/1q6/K7 w - - 0 1", Ending.INSUFFICIENT_MATERIAL),
            ("7k/7r/8/8/8/8/8/K7 w - - 149 99", Ending.SEVENTY_FIVE_MOVES),
        ]:
            self.assertEqual(referee.make(chess.Board(fen), uci("a1b2"))[1:], [Ended(ending, None)])

    def test_resigning_gives_the_robot_the_game_once(self):
        game = resigned(after("e4", Colour.BLACK))
        self.assertEqual(game.end, Ended(Ending.RESIGNATION, Colour.WHITE))
        self.assertEqual(referee.resign(game), [])

    def test_a_mated_person_cannot_resign(self):
        self.assertRaises(GameOver, referee.resign, after(games.BLACK_MATES))

    def test_stopping_a_finished_game_leaves_its_result(self):
        game = after(games.BLACK_MATES)
        self.assertEqual(apply(game, Stopped(StopReason.OPERATOR)), game)

    def test_a_game_waits_until_the_person_moves(self):
        self.assertIs(after("e4", Colour.BLACK).phase, Phase.WAITING)
        self.assertIs(after("e4 e5 Nf3", Colour.BLACK).phase, Phase.PLAYING)


class Retries(SynchronousTestCase):
    def test_the_last_move_in_any_notation_gets_the_same_answer(self):
        for text in "g1f3", "Nf3", "G1-F3":
            self.assertEqual(judge(after("e4 e5 Nf3 Nc6"), Play(text)), Answer("b8c6"))

    def test_an_earlier_move_is_illegal(self):
        self.assertRaises(IllegalMove, judge, after("e4 e5 Nf3 Nc6"), Play("e2e4"))

    def test_the_robots_opening_is_not_the_persons_to_repeat(self):
        self.assertRaises(IllegalMove, judge, after("e4", Colour.BLACK), Play("e2e4"))

    def test_text_that_is_legal_now_is_a_new_move_unless_ply_says_otherwise(self):
        # The knight on c3 is pinned when the other goes to e4; the queen takes, and unpins it.
        game = after("d3 e6 Nc3 Qe7 Nf3 Qb4 Ng5 a6 Ne4 Qxe4")
        self.assertEqual(judge(game, Play("Ne4")), uci("c3e4"))
        self.assertEqual(judge(game, Play("Ne4", ply=10)), uci("c3e4"))
        self.assertEqual(judge(game, Play("Ne4", ply=8)), Answer("b4e4"))

    def test_a_ply_that_fits_neither_move_is_a_conflict(self):
        for play in Play("g1f3", ply=0), Play("e2e4", ply=1), Play("g1f3", ply=4):
            refusal = self.assertRaises(Refusal, judge, after("e4 e5"), play)
            self.assertEqual(refusal.code, "wrong-ply")

    def test_the_last_move_with_the_present_ply_is_illegal(self):
        self.assertRaises(IllegalMove, judge, after("e4 e5"), Play("e2e4", ply=2))

    def test_the_last_move_of_a_game_gets_its_ending_again(self):
        mated, mating = after(games.BLACK_MATES), after(games.WHITE_MATES)
        self.assertEqual(judge(mated, Play("g2g4")), Answer("d8h4", Ending.CHECKMATE))
        self.assertEqual(judge(mating, Play("Qxf7")), Answer(None, Ending.CHECKMATE))

    def test_after_a_resignation_only_the_last_move_is_answered(self):
        game = resigned(after("e4 e5"))
        self.assertEqual(judge(game, Play("e2e4")), Answer("e7e5"))
        self.assertIs(self.assertRaises(GameOver, judge, game, Play("d4")).ending, game.ending)


class Admission(SynchronousTestCase):
    def test_the_token_admits_with_the_games_robot_or_none(self):
        for sn in "1", None:
            self.assertIsNone(referee.admit(after(), Ticket(1, TOKEN, sn)))

    def test_any_other_token_or_robot_is_refused(self):
        for token, sn, code in [
            ("", None, "wrong-token"),
            ("jeton-é", "1", "wrong-token"),
            (TOKEN, "2", "wrong-robot"),
        ]:
            refusal = self.assertRaises(Refusal, referee.admit, after(), Ticket(1, token, sn))
            self.assertEqual(refusal.code, code)
