"""One EinStein player against another: its share of the games, and its time a move.

OpenSpiel referees, with random layouts, and the seats alternate. `mcts` is its C++ MCTSBot. The
hard bot's time is counted on this process's CPU clock, so that a busy machine does not weaken it.
"""

import argparse
import statistics
import sys
import time
from random import Random

import pyspiel

from boardsvc.cli.arena.intervals import wilson
from boardsvc.core.strategy import BotLevel
from boardsvc.games.einstein.bot.brain import choose_move
from boardsvc.games.einstein.rules import Side
from tests.games.einstein.openspiel import GAME, SpielGame

PLAYERS = [*(level.value for level in BotLevel), "random", "mcts"]
SIMULATIONS = 10_000
TARGET_SHARE = 0.55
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


def play_game(players, random):
    game = SpielGame(random)
    while game.winner is None:
        players[game.roll().side].move(game)
    return players[game.winner]


def measure(name, against, games, seed):
    """Print, and return, the share of the games that `name` wins."""
    random = Random(seed)
    player, opponent = Player(name, Random(seed + 1)), Player(against, Random(seed + 2))
    won = 0
    for played in range(1, games + 1):
        side = Side.RED if played % 2 else Side.BLUE
        won += play_game({side: player, side.opponent: opponent}, random) is player
        if played % REPORT_EVERY == 0 and played < games:
            print(f"  {won} of {played} so far", file=sys.stderr)
    low, high = wilson(won, games)
    print(
        f"{name} against {against}: {won} of {games}, {won / games:.1%} ({low:.1%} to {high:.1%})"
    )
    for each in (player, opponent):
        mean, longest = statistics.mean(each.move_ms), max(each.move_ms)
        print(f"  {each.name}, a move: mean {mean:.1f} ms, longest {longest:.1f} ms", flush=True)
    return won / games


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--player", choices=PLAYERS, default="hard")
    parser.add_argument("--against", choices=PLAYERS, nargs="+", default=["mcts"])
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    missed = None
    for against in options.against:
        share = measure(options.player, against, options.games, options.seed)
        if (options.player, against) == ("hard", "mcts") and share < TARGET_SHARE:
            missed = f"missed the target of {TARGET_SHARE:.0%}"
    return missed


if __name__ == "__main__":
    sys.exit(main())
