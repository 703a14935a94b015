import random

import chess
from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.games.chessrobot.engines import evaluation, uci
from boardsvc.games.chessrobot.engines.book import LINES, Book
from boardsvc.games.chessrobot.engines.builtin import BuiltinEngine
from boardsvc.games.chessrobot.engines.engine import MATE, Position
from boardsvc.games.chessrobot.engines.search import best_move
from boardsvc.games.chessrobot.engines.strength import ATTENTIVE_ELO, Sight, sight_at
from boardsvc.games.chessrobot.rules.commands import MAX_ELO
from tests.support.memory import InlineWorkers

# The queen can take the pawn on d5, which the pawn on e6 guards.
GUARDED_PAWN = "rnbqkbnr/ppp2ppp/4p3/3p4/8/2P2Q2/PP1P1PPP/RNB1KBNR w KQkq - 0 4"
STOCKFISH = uci.Program(("stockfish",), elo_range=(1350, 2850))
AMPLE_TIME = 60


def positions(seed, plies):
    rng, board = random.Random(seed), chess.Board()
    while board.ply() < plies and not board.is_game_over():
        yield board
        board.push(rng.choice(list(board.legal_moves)))


def think(fen, depth, seed=0, **sight):
    return best_move(
        chess.Board(fen), Sight(depth, **sight), AMPLE_TIME, random.Random(seed)
    ).move.uci()


class WeakPlay(SynchronousTestCase):
    def overlooked(self, elo, fen):
        rng, board = random.Random(1), chess.Board(fen)
        return sum(sight_at(elo, board, rng).unwatched.bit_count() for _ in range(50))

    def test_the_lower_the_elo_and_the_later_the_opening_the_more_is_overlooked(self):
        later = GUARDED_PAWN.replace("0 4", "0 15")
        counts = [self.overlooked(elo, later) for elo in (ATTENTIVE_ELO, 1200, 800, 400)]
        self.assertEqual((counts[0], counts), (0, sorted(set(counts))))
        self.assertLess(self.overlooked(800, GUARDED_PAWN), counts[2] / 3)

    def test_one_who_watches_nothing_still_puts_no_piece_where_it_is_taken(self):
        blind = {"unwatched": chess.BB_ALL, "noise": 60, "oversight": 0.6}
        moves = {think(GUARDED_PAWN, 1, seed, **blind) for seed in range(40)}
        self.assertEqual(moves & {"f3d5", "f3f7", "f3f6", "f3f5", "f3e4", "f1a6"}, set())

    def test_but_it_leaves_a_piece_that_is_attacked_where_it_is(self):
        # The bishop attacks the rook, and the knight can take a pawn.
        fen = "6k1/6b1/8/3p4/8/4N3/7P/R5K1 w - - 0 20"
        self.assertEqual(think(fen, 1)[:2], "a1")
        self.assertEqual(think(fen, 1, unwatched=chess.BB_G7), "e3d5")


class Openings(SynchronousTestCase):
    def test_every_position_of_a_line_has_a_move_for_a_strong_player(self):
        for line in LINES:
            board = chess.Board()
            for san in line.split():
                self.assertIn(Book().move(board, 2000, random.Random(1)), board.legal_moves)
                board.push_san(san)

    def test_games_open_in_several_sound_ways(self):
        rng = random.Random(1)
        moves = {Book().move(chess.Board(), 100, rng).uci() for _ in range(200)}
        self.assertEqual(moves, {"e2e4", "d2d4", "c2c4", "g1f3"})

    def test_a_weak_player_knows_fewer_moves(self):
        board = chess.Board()
        for san in LINES[0].split()[:4]:
            board.push_san(san)
        self.assertIsNone(Book().move(board, 400, random.Random(1)))
        self.assertIsNotNone(Book().move(board, 800, random.Random(1)))


class BuiltinSearch(SynchronousTestCase):
    def test_every_mate_in_one_is_found_from_the_floor_to_the_top_with_no_time_at_all(self):
        engine, mates = BuiltinEngine(InlineWorkers(), 0, random.Random(1)), 0
        for seed in range(12):
            for board in positions(seed, 150):
                if any(board.gives_checkmate(move) for move in board.legal_moves):
                    mates += 1
                    for elo in (ATTENTIVE_ELO, MAX_ELO):
                        move = self.successResultOf(engine.choose(Position.of(board), elo))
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

    def test_a_queen_mates_a_bare_king(self):
        board, rng = chess.Board("8/8/8/4k3/8/8/8/KQ6 w - - 0 1"), random.Random(1)
        while not board.is_game_over():
            board.push(best_move(board, Sight(2, noise=12), AMPLE_TIME, rng).move)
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
    def test_an_engine_is_never_asked_for_an_elo_outside_its_range(self):
        self.assertEqual([STOCKFISH.covers(elo) for elo in (1349, 1350)], [False, True])
        self.assertEqual(uci.strength(STOCKFISH, 2000)["UCI_Elo"], "2000")
        for elo in 3200, None:
            self.assertEqual(uci.strength(STOCKFISH, elo), {"UCI_LimitStrength": "false"})

    def test_an_engine_with_no_elo_is_held_back_by_depth_alone(self):
        program = uci.Program(("toga2",))
        self.assertEqual(uci.strength(program, 1600), {})
        self.assertEqual(uci.go(0.3, uci.limit_for(program, 1600)), "go movetime 300 depth 4")
        self.assertEqual(uci.go(0.3, uci.limit_for(program, 3200)), "go movetime 300")

    def test_scores(self):
        for line, score in [
            (b"info depth 3 score cp -41 nodes 9 pv e2e4", -41),
            (b"info score mate 2 pv a1a6", MATE - 3),
            (b"info score mate -1", 2 - MATE),
            (b"", 0),
        ]:
            self.assertEqual(uci.read_score(line), score)
