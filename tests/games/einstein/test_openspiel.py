"""Our rules, judged by OpenSpiel's."""

from functools import reduce
from importlib.util import find_spec
from random import Random

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.games.einstein import rules
from boardsvc.games.einstein.rules import DEAD, Game, Rolled, Side, Started, Victory

GAMES = 2000


class AgreementTests(SynchronousTestCase):
    if find_spec("pyspiel") is None:
        skip = "open_spiel is not installed; it comes with the `judges` extra"

    def test_random_games_agree_move_for_move(self):
        from tests.games.einstein.openspiel import SpielGame

        random = Random(1)
        endings = {self.play(SpielGame(random), random) for _ in range(GAMES)}
        kinds = (Victory.GOAL, Victory.CAPTURE)
        self.assertEqual(endings, {rules.Won(side, by) for side in Side for by in kinds})

    def play(self, judge, random):
        opening = [Started(judge.cells), Rolled(Side.RED, random.randint(1, 6))]
        game = reduce(rules.apply, opening, Game())
        while game.ending is None:
            self.assertIsNone(judge.winner, game)
            self.assertEqual(judge.roll(game.roll.die), game.roll)
            moves = rules.legal_moves(game.cells, game.roll)
            self.assertCountEqual(moves, judge.actions(), game)
            move, dead = random.choice(moves), game.cells.count(DEAD)
            game = reduce(rules.apply, rules.decide_move(game, game.turn, move, random), game)
            self.assertEqual(game.cells.count(DEAD) - dead, judge.captures(move), game)
            judge.play(move)
            self.assertEqual(game.cells, judge.cells)
        self.assertIs(game.ending.side, judge.winner)
        return game.ending
