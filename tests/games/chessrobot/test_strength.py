import random

import chess
from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.games.chessrobot.engines import evaluation, uci
from boardsvc.games.chessrobot.engines.builtin import FLOOR_ELO, BuiltinEngine
from boardsvc.games.chessrobot.engines.search import best_move
from boardsvc.games.chessrobot.engines.strength import Question, tempting_move
from boardsvc.games.chessrobot.rules.referee import MAX_ELO
from tests.support.memory import InlineWorkers

# The queen can take the pawn on d5, which the pawn on e6 guards.
GUARDED_PAWN = "rnbqkbnr/ppp2ppp/4p3/3p4/8/2P2Q2/PP1P1PPP/RNB1KBNR w KQkq - 0 4"
STOCKFISH = uci.Abilities(1350, 2850, has_elo=True)
AMPLE_TIME = 60


def positions(seed, plies):
    rng, board = random.Random(seed), chess.Board()
    while board.ply() < plies and not board.is_game_over():
        yield board
        board.push(rng.choice(list(board.legal_moves)))


def think(fen, depth, seconds=AMPLE_TIME, candidates=()):
    return best_move(Question(fen, (), candidates), depth, seconds, seed=0)


class Lapses(SynchronousTestCase):
    def lapses(self, shortfall):
        rng, board = random.Random(1), chess.Board()
        return sum(bool(Question.about(board, shortfall, rng).candidates) for _ in range(200))

    def test_attention_lapses_only_under_the_floor_and_more_the_further_under(self):
        self.assertEqual([self.lapses(-500), self.lapses(0)], [0, 0])
        self.assertTrue(0 < self.lapses(150) < self.lapses(550) < self.lapses(950))

    def test_a_lapse_takes_a_guarded_pawn_with_the_queen(self):
        move = tempting_move(chess.Board(GUARDED_PAWN), 0, random.Random(1))
        self.assertIn(move.uci(), ("f3d5", "f3f7"))

    def test_even_the_weakest_player_opens_with_knights_and_centre_pawns(self):
        rng = random.Random(1)
        moves = [tempting_move(chess.Board(), 1, rng).uci() for _ in range(100)]
        # These are 8 of the 20 first moves.
        self.assertGreater(sum(move[:2] in ("b1", "g1", "d2", "e2") for move in moves), 75)


class BuiltinSearch(SynchronousTestCase):
    def test_every_mate_in_one_is_found_from_the_floor_to_the_top_with_no_time_at_all(self):
        engine, mates = BuiltinEngine(InlineWorkers(), 0, random.Random(1)), 0
        for seed in range(12):
            for board in positions(seed, 150):
                if any(board.gives_checkmate(move) for move in board.legal_moves):
                    mates += 1
                    for elo in (FLOOR_ELO, MAX_ELO):
                        move = self.successResultOf(engine.choose(board, elo))
                        self.assertTrue(board.gives_checkmate(move), board.fen())
        self.assertGreater(mates, 10)

    def test_one_ply_sees_the_recapture(self):
        self.assertNotIn(think(GUARDED_PAWN, depth=1), ("f3d5", "f3f7"))

    def test_two_plies_see_the_threat_of_mate(self):
        board = chess.Board("r1bqkbnr/pppp1ppp/2n5/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR b KQkq - 3 3")
        board.push_uci(think(board.fen(), depth=2))
        self.assertFalse(any(board.gives_checkmate(move) for move in board.legal_moves))

    def test_three_plies_find_a_mate_in_two(self):
        self.assertEqual(think("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", depth=3), "a1a6")

    def test_only_candidates_are_considered(self):
        self.assertEqual(think(GUARDED_PAWN, depth=2, candidates=("f3d5",)), "f3d5")

    def test_a_queen_mates_a_bare_king(self):
        board, rng = chess.Board("8/8/8/4k3/8/8/8/KQ6 w - - 0 1"), random.Random(1)
        while not board.is_game_over():
            board.push_uci(best_move(Question.about(board, 0, rng), 2, AMPLE_TIME, seed=0))
        self.assertEqual(board.result(), "1-0")

    @given(st.integers(0, 2**32))
    def test_a_moves_gain_is_the_change_in_the_positions_worth(self, seed):
        table = evaluation.table_for(chess.Board())
        *_, board = positions(seed, 30)
        special = chess.Board("r3k3/1P6/8/3pP3/8/8/8/R3K2R w KQq d6 0 2")
        for position in board, special:
            before = evaluation.worth(position, table)
            for move in position.legal_moves:
                gain = evaluation.gain(position, move, table)
                position.push(move)
                self.assertEqual(-evaluation.worth(position, table), before + gain)
                position.pop()


class UciLines(SynchronousTestCase):
    def test_the_range_of_elo_is_read_from_the_engine(self):
        greeting = ["id name X", "option name UCI_Elo type spin default 1500 min 500 max 3190"]
        self.assertEqual(uci.Abilities.read(greeting), uci.Abilities(500, 3190, has_elo=True))

    def test_an_engine_is_never_asked_for_an_elo_outside_its_range(self):
        self.assertIn("setoption name UCI_Elo value 1350", uci.settings(STOCKFISH, 1200))
        self.assertIn("setoption name UCI_Elo value 2000", uci.settings(STOCKFISH, 2000))
        self.assertEqual(
            uci.settings(STOCKFISH, 3200), ["setoption name UCI_LimitStrength value false"]
        )

    def test_an_engine_with_no_elo_is_held_back_by_depth_alone(self):
        abilities = uci.Abilities.read(["id name X"])
        self.assertEqual(uci.settings(abilities, 1600), [])
        lines = uci.search(abilities, 1600, Question("FEN", ("e2e4",), ()), 0.3)
        self.assertEqual(lines, ["position fen FEN moves e2e4", "go movetime 300 depth 4"])

    def test_a_lapse_narrows_the_search(self):
        lines = uci.search(STOCKFISH, 400, Question("FEN", (), ("e2e4",)), 0.3)
        self.assertEqual(lines, ["position fen FEN", "go movetime 300 depth 1 searchmoves e2e4"])
