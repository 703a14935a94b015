"""The hard bot's network: its arithmetic, what it has learnt, and the program that trains it."""

import json
from functools import cache
from importlib.util import find_spec
from itertools import permutations
from random import Random
from statistics import mean

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.games.einstein.bot import network
from boardsvc.games.einstein.bot.features import INPUTS, piece_features, race_features
from boardsvc.games.einstein.bot.force import Forces
from boardsvc.games.einstein.bot.search import Search
from boardsvc.games.einstein.rules import (
    DEAD,
    MIRRORED,
    Rolled,
    Side,
    after_move,
    legal_moves,
    victory,
)
from tests.games.einstein.positions import board, random_game


def forces_of(cells, to_roll=Side.RED):
    forces = Forces()
    red, blue = forces[cells[:6]], forces[MIRRORED.cells(cells)[:6]]
    return (red, blue) if to_roll is Side.RED else (blue, red)


def odds_of(ours, theirs):
    return network.log_odds(ours.to_roll, theirs.waiting)


def features_of(force):
    yield from race_features(force.field)
    for number, cell in enumerate(force.cells):
        if cell != DEAD:
            for first_input, amount in piece_features(force.field, number):
                yield first_input + cell, amount


@cache
def exact_chance(cells, side):
    """For the side to roll, with best play to the end."""

    def after(move):
        following = after_move(cells, move.piece, move.cell)
        return 1 if victory(following, side) else 1 - exact_chance(following, side.opponent)

    return sum(max(map(after, legal_moves(cells, Rolled(side, die)))) for die in range(1, 7)) / 6


class NetworkTests(SynchronousTestCase):
    def test_lanes_of_one_integer_give_what_a_loop_over_the_units_gives(self):
        weights = json.loads(network.WEIGHTS.read_bytes())
        *turns, _ = random_game(Random(1))
        for game in turns:
            ours, theirs = forces_of(game.cells, game.turn)
            inputs = [*features_of(ours), *((INPUTS + at, n) for at, n in features_of(theirs))]
            units = [
                max(0, sum(amount * weights[at][unit] for at, amount in inputs))
                for unit in range(network.UNITS)
            ]
            self.assertEqual(odds_of(ours, theirs), sum(units[::2]) - sum(units[1::2]))

    def test_it_is_close_to_the_truth_where_that_can_be_worked_out(self):
        errors = []
        for first, second, blue in permutations((6, 7, 11, 12, 13, 17, 18), 3):
            cells = board({1: first, 4: second, 8: blue})
            guess = network.chance(odds_of(*forces_of(cells)))
            errors.append(abs(guess - exact_chance(cells, Side.RED)))
        self.assertLess(mean(errors), 0.05)


class TrainingTests(SynchronousTestCase):
    if not find_spec("numpy"):
        skip = "needs numpy"

    def test_training_sees_the_same_game_and_network_as_the_bot(self):
        import numpy as np

        from benchmarks import einstein_training as training

        trained = training.Network(np.random.default_rng(1))
        trained.weights[:] = np.array(json.loads(network.WEIGHTS.read_bytes())) / network.WEIGHT_ONE
        for seed in range(5):
            *turns, _ = random_game(Random(seed))
            for game in turns:
                position = np.array([[force.cells for force in forces_of(game.cells, game.turn)]])
                search = Search(game.cells, lambda: False)
                best = [
                    max(
                        search.chance_after(move, 1)
                        for move in legal_moves(game.cells, Rolled(game.turn, die))
                    )
                    for die in range(1, 7)
                ]
                [value], _ = training.play_round(trained, position, np.random.default_rng(1))
                self.assertAlmostEqual(float(value), mean(best), places=4)
