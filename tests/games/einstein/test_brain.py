"""The bot's choices, and the arithmetic behind them."""

from functools import cache, reduce
from itertools import count
from random import Random

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.strategy import BotLevel
from boardsvc.games.einstein import rules
from boardsvc.games.einstein.bot import brain
from boardsvc.games.einstein.bot import search as search_module
from boardsvc.games.einstein.bot.brain import THINKING_TIME, choose_move
from boardsvc.games.einstein.bot.race import chance_to_win, field_of
from boardsvc.games.einstein.bot.search import Search
from boardsvc.games.einstein.rules import START, Move, Rolled, Side, legal_moves, moves_of
from tests.games.einstein.positions import board, random_game

RED, BLUE = Side


class Ticks:
    """A clock that moves on whenever it is read."""

    def __init__(self, step=0.002):
        self._times = count(0, step)

    def __call__(self):
        self.last = next(self._times)
        return self.last


def race(cells, side):
    return chance_to_win(field_of(cells, side), field_of(cells, side.opponent))


@cache
def plain_expectimax(before, move, depth):
    """What Search computes when it follows every move, written with the rules alone."""
    side, cells = Side.of(move.piece), rules.after_move(before, move.piece, move.cell)
    if rules.victory(cells, side):
        return 1
    if depth == 1:
        return Search(before, lambda: False).chance_after(move, 1)
    replies = [legal_moves(cells, Rolled(side.opponent, die)) for die in range(1, 7)]
    best = [max(plain_expectimax(cells, reply, depth - 1) for reply in each) for each in replies]
    return 1 - sum(best) / 6


class RaceTests(SynchronousTestCase):
    def test_side_to_roll_wins_an_even_race_and_loses_a_longer_one(self):
        self.assertAlmostEqual(race(board({0: 12, 6: 11}), RED), 1)
        self.assertAlmostEqual(race(board({0: 6, 6: 11}), RED), 0)

    def test_rolls_of_dead_pieces_go_to_the_better_neighbour(self):
        # Blue needs one turn, so red must move the piece on 18 now.
        self.assertAlmostEqual(race(board({0: 2, 3: 18, 6: 5}), RED), 5 / 6)
        self.assertAlmostEqual(race(board({0: 18, 3: 2, 6: 5}), RED), 3 / 6)


class SearchTests(SynchronousTestCase):
    def test_search_agrees_with_plain_expectimax(self):
        self.patch(search_module, "WORTH_FOLLOWING", float("inf"))
        *turns, _ = random_game(Random(1))
        for game in turns[::2]:
            search = Search(game.cells, lambda: False)
            for move in legal_moves(game.cells, game.roll):
                expected = plain_expectimax(game.cells, move, 3)
                self.assertAlmostEqual(search.chance_after(move, 3), expected)


class ChoiceTests(SynchronousTestCase):
    def test_every_level_moves_legally(self):
        *turns, _ = random_game(Random(3))
        for level in BotLevel:
            for seed, game in enumerate(turns):
                moves = legal_moves(game.cells, game.roll)
                self.assertIn(choose_move(game.cells, moves, level, seed, Ticks()), moves)

    def test_every_level_takes_a_win(self):
        for level in BotLevel:
            for seed in range(10):
                for cells, cell in ((board({0: 18, 6: 4}), 24), (board({0: 6, 6: 7}), 7)):
                    move = choose_move(cells, moves_of(cells, 0), level, seed)
                    self.assertEqual(move, Move(0, cell))

    def test_normal_captures_a_piece_that_is_about_to_win(self):
        cells = board({0: 1, 6: 6, 7: 24})
        self.assertEqual(choose_move(cells, moves_of(cells, 0), BotLevel.NORMAL, 0), Move(0, 6))

    def test_only_hard_sees_that_the_fastest_step_gets_it_captured(self):
        cells = board({0: 6, 6: 18})
        normal, hard = (
            choose_move(cells, moves_of(cells, 0), level, 0, Ticks())
            for level in (BotLevel.NORMAL, BotLevel.HARD)
        )
        self.assertEqual(normal, Move(0, 12))
        self.assertNotEqual(hard, normal)

    def test_hard_stops_when_its_time_is_up(self):
        self.patch(brain, "MARGINS", [1] * 9)
        self.patch(brain, "LAST_START", 1)
        now = Ticks(0.002)
        choose_move(START, moves_of(START, 4), BotLevel.HARD, 0, now)
        self.assertTrue(THINKING_TIME < now.last < THINKING_TIME + 0.003, now.last)

    def test_hard_stops_early_once_the_result_is_proven(self):
        cells, now = board({0: 12, 6: 4}), Ticks(0.0001)
        self.assertEqual(choose_move(cells, moves_of(cells, 0), BotLevel.HARD, 0, now), Move(0, 18))
        self.assertLess(now.last, THINKING_TIME / 10)

    def test_normal_beats_easy(self):
        random, won = Random(1), 0
        for side in (RED, BLUE) * 50:
            game = next(random_game(random))
            while game.ending is None:
                level = BotLevel.NORMAL if game.turn is side else BotLevel.EASY
                moves = legal_moves(game.cells, game.roll)
                move = choose_move(game.cells, moves, level, random.getrandbits(32))
                game = reduce(rules.apply, rules.decide_move(game, game.turn, move, random), game)
            won += game.ending.side is side
        self.assertGreater(won, 65)
