from random import Random

import chess
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.lifecycle import Phase, Stopped, StopReason
from boardsvc.core.refusal import Refusal
from boardsvc.games.chessrobot.rules import referee
from boardsvc.games.chessrobot.rules.commands import GameOver, NotYourTurn, Play, Ticket
from boardsvc.games.chessrobot.rules.events import Colour, Ended, Ending
from boardsvc.games.chessrobot.rules.game import apply
from boardsvc.games.chessrobot.rules.objections import IllegalMove
from boardsvc.games.chessrobot.rules.turns import RULES
from tests.games.chessrobot import games
from tests.games.chessrobot.games import TOKEN, after

uci = chess.Move.from_uci


def judge(game, play):
    """The person's new move, or for a retry the reply and the ending that it had."""
    side = game.terms.starter
    if move := referee.judge(game, side, play):
        return move
    answer = referee.answer_to(game, referee.last_move_of(game, side))
    return answered(answer.reply and answer.reply.event.uci, answer.ending)


def answered(move, ending=None):
    return move, ending


def resign(game):
    return referee.resign(game, game.terms.starter)


def resigned(game):
    [event] = resign(game)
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
            self.assertEqual(after("a1b2", fen=fen).end, Ended(ending, None))

    def test_resigning_gives_the_robot_the_game_once(self):
        game = resigned(after("e4", Colour.BLACK))
        self.assertEqual(game.end, Ended(Ending.RESIGNATION, Colour.WHITE))
        self.assertEqual(resign(game), [])

    def test_a_mated_person_cannot_resign(self):
        self.assertRaises(GameOver, resign, after(games.BLACK_MATES))

    def test_stopping_a_finished_game_leaves_its_result(self):
        game = after(games.BLACK_MATES)
        self.assertEqual(apply(game, Stopped(StopReason.OPERATOR)), game)

    def test_a_game_waits_until_the_person_moves(self):
        self.assertIs(after("e4", Colour.BLACK).phase, Phase.WAITING)
        self.assertIs(after("e4 e5 Nf3", Colour.BLACK).phase, Phase.PLAYING)


class Turns(SynchronousTestCase):
    def test_only_the_side_to_move_has_moves_and_only_legal_ones_are_played(self):
        game = after("e4")
        self.assertEqual([len(RULES.legal_moves(game, side)) for side in RULES.seats], [0, 20])
        self.assertRaises(NotYourTurn, RULES.play, game, Colour.WHITE, uci("d2d4"), None)
        self.assertRaises(IllegalMove, RULES.play, game, Colour.BLACK, uci("e7e4"), None)

    def test_each_move_is_recorded_with_the_fen_and_ending_that_python_chess_gives(self):
        busy = "r3k2r/1P4p1/8/3pP2P/1p6/8/P5p1/R3K2R w KQkq d6 0 2"
        for seed in range(40):
            rng, fen = Random(seed), busy if seed % 4 else chess.STARTING_FEN
            game, board = after(fen=fen), chess.Board(fen)
            while game.end is None and game.ply < 40:
                moves = list(board.legal_moves)
                special = [m for m in moves if board.is_castling(m) or board.is_zeroing(m)]
                move = rng.choice(special if special and rng.random() < 0.6 else moves)
                for event in RULES.play(game, game.turn, move, rng):
                    game = apply(game, event)
                board.push(move)
                self.assertEqual((game.fen, bool(game.end)), (board.fen(), board.is_game_over()))

    def test_there_is_a_result_only_at_the_end(self):
        self.assertIsNone(RULES.result(after("e4")))
        self.assertEqual(RULES.result(after(games.BLACK_MATES)), {"white": 0, "black": 1})
        self.assertEqual(RULES.result(after(games.WHITE_STALEMATES)), {"white": 0.5, "black": 0.5})
        self.assertIsNone(RULES.result(apply(after("e4"), Stopped(StopReason.OPERATOR))))


class Retries(SynchronousTestCase):
    def test_the_last_move_in_any_notation_gets_the_same_answer(self):
        for text in "g1f3", "Nf3", "G1-F3":
            self.assertEqual(judge(after("e4 e5 Nf3 Nc6"), Play(text)), answered("b8c6"))

    def test_an_earlier_move_is_illegal(self):
        self.assertRaises(IllegalMove, judge, after("e4 e5 Nf3 Nc6"), Play("e2e4"))

    def test_the_robots_opening_is_not_the_persons_to_repeat(self):
        self.assertRaises(IllegalMove, judge, after("e4", Colour.BLACK), Play("e2e4"))

    def test_text_that_is_legal_now_is_a_new_move_unless_ply_says_otherwise(self):
        # The knight on c3 is pinned when the other goes to e4; the queen takes, and unpins it.
        game = after("d3 e6 Nc3 Qe7 Nf3 Qb4 Ng5 a6 Ne4 Qxe4")
        self.assertEqual(judge(game, Play("Ne4")), uci("c3e4"))
        self.assertEqual(judge(game, Play("Ne4", ply=10)), uci("c3e4"))
        self.assertEqual(judge(game, Play("Ne4", ply=8)), answered("b4e4"))

    def test_a_ply_that_fits_neither_move_is_a_conflict(self):
        for play in Play("g1f3", ply=0), Play("e2e4", ply=1), Play("g1f3", ply=4):
            refusal = self.assertRaises(Refusal, judge, after("e4 e5"), play)
            self.assertEqual(refusal.code, "wrong-ply")

    def test_the_last_move_with_the_present_ply_is_illegal(self):
        self.assertRaises(IllegalMove, judge, after("e4 e5"), Play("e2e4", ply=2))

    def test_the_last_move_of_a_game_gets_its_ending_again(self):
        mated, mating = after(games.BLACK_MATES), after(games.WHITE_MATES)
        self.assertEqual(judge(mated, Play("g2g4")), answered("d8h4", Ending.CHECKMATE))
        self.assertEqual(judge(mating, Play("Qxf7")), answered(None, Ending.CHECKMATE))

    def test_after_a_resignation_only_the_last_move_is_answered(self):
        game = resigned(after("e4 e5"))
        self.assertEqual(judge(game, Play("e2e4")), answered("e7e5"))
        self.assertIs(self.assertRaises(GameOver, judge, game, Play("d4")).ending, game.ending)


class Admission(SynchronousTestCase):
    def test_the_token_admits_with_the_games_robot_or_none(self):
        for sn in "1", None:
            self.assertIs(referee.admit(after(), Ticket(1, TOKEN, sn)), Colour.WHITE)

    def test_any_other_token_or_robot_is_refused(self):
        for token, sn, code in [
            ("", None, "wrong-token"),
            ("jeton-é", "1", "wrong-token"),
            (TOKEN, "2", "wrong-robot"),
        ]:
            refusal = self.assertRaises(Refusal, referee.admit, after(), Ticket(1, token, sn))
            self.assertEqual(refusal.code, code)
