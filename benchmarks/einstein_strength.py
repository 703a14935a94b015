"""One EinStein player against another: its share of the games, and its time a move.

OpenSpiel referees, with random layouts, and the seats alternate. `mcts` is its C++ MCTSBot. The
hard bot's time is counted on this process's CPU clock, so that a busy machine does not weaken it.
A move with no alternative is played unasked, and is not timed.

Dice decide most games. So it also gives the share less the luck of each roll, which estimates the
same number far more closely. A poor judge of luck would widen that estimate, but not shift it.
"""

import argparse
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random

import pyspiel

from boardsvc.core.strategy import BotLevel
from boardsvc.games.einstein.bot.brain import choose_move
from boardsvc.games.einstein.bot.search import Search
from boardsvc.games.einstein.rules import Rolled, Side, legal_moves
from boardsvc.lab.arena.intervals import wilson
from tests.games.einstein.openspiel import GAME, SpielGame

PLAYERS = [*(level.value for level in BotLevel), "random", "mcts"]
SIMULATIONS = 10_000
TARGET_SHARE = 0.60
REPORT_EVERY = 100


class Player:
    def __init__(self, name, random):
        self.name = name
        self.move_ms = []
        self._random = random
        self._mcts = pyspiel.MCTSBot(
            GAME,
            pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=random.getrandbits(31)),
            uct_c=1.4,
            max_simulations=SIMULATIONS,
            max_memory_mb=1000,
            solve=True,
            seed=random.getrandbits(31),
            verbose=False,
        )

    def move(self, game):
        cells, actions = game.cells, game.actions()
        if len(actions) == 1:  # MCTSBot would think as long as ever
            game.play(*actions)
            return
        started = time.process_time()
        if self.name == "mcts":
            action = self._mcts.step(game.state)
        elif self.name == "random":
            action = self._random.choice(list(actions.values()))
        else:
            level, seed = BotLevel(self.name), self._random.getrandbits(32)
            action = actions[choose_move(cells, list(actions), level, seed, time.process_time)]
        self.move_ms.append(1000 * (time.process_time() - started))
        game.state.apply_action(action)


def luck_of(cells, roll):
    """How much a roll adds to its side's chances, by the network. Over all six it averages 0."""
    search = Search(cells, lambda: False)
    rolls = [legal_moves(cells, Rolled(roll.side, die)) for die in range(1, 7)]
    chances = [max(search.chance_after(move, 1) for move in moves) for moves in rolls]
    return chances[roll.die - 1] - statistics.fmean(chances)


def play_game(name, against, seed, number):
    """Whether `name` won, its luck, and each player's times. Each game has a seed of its own."""
    random = Random(f"{seed} {number}")
    player, opponent = (Player(each, Random(random.random())) for each in (name, against))
    side = Side.RED if number % 2 else Side.BLUE
    game, luck = SpielGame(random), 0.0
    while game.winner is None:
        roll = game.roll()
        luck += luck_of(game.cells, roll) * (1 if roll.side is side else -1)
        (player if roll.side is side else opponent).move(game)
    return game.winner is side, luck, player.move_ms, opponent.move_ms


def without_luck(earned):
    margin = 1.96 * statistics.stdev(earned) / len(earned) ** 0.5
    return f"{statistics.fmean(earned):.1%} ± {margin:.1%} without the luck of the dice"


def measure(name, against, games, seed, pool):
    """Print, and return, the share of the games that `name` wins."""
    won, earned, our_ms, their_ms = 0, [], [], []
    results = pool.map(partial(play_game, name, against, seed), range(games))
    for played, (is_win, luck, ours, theirs) in enumerate(results, 1):
        won += is_win
        earned.append(is_win - luck)
        our_ms += ours
        their_ms += theirs
        if played % REPORT_EVERY == 0 and played < games:
            print(f"  {won} of {played} so far; {without_luck(earned)}", file=sys.stderr)
    low, high = wilson(won, games)
    print(
        f"{name} against {against}: {won} of {games}, {won / games:.1%} ({low:.1%} to {high:.1%})"
    )
    print(f"  {without_luck(earned)}")
    for each, move_ms in ((name, our_ms), (against, their_ms)):
        mean, longest = statistics.mean(move_ms), max(move_ms)
        print(f"  {each}, a move: mean {mean:.1f} ms, longest {longest:.1f} ms", flush=True)
    return won / games


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--player", choices=PLAYERS, default="hard")
    parser.add_argument("--against", choices=PLAYERS, nargs="+", default=["mcts"])
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=1, help="games at once")
    options = parser.parse_args()

    missed = None
    for against in options.against:
        with ProcessPoolExecutor(options.jobs) as pool:
            share = measure(options.player, against, options.games, options.seed, pool)
        if (options.player, against) == ("hard", "mcts") and share < TARGET_SHARE:
            missed = f"missed the target of {TARGET_SHARE:.0%}"
    return missed


if __name__ == "__main__":
    sys.exit(main())
