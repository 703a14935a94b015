"""How often a team of Zappy bots has six players at level 8 in time, alone and under attack."""

import argparse
import statistics
import sys
import time
from functools import partial

from boardsvc.lab.arena.intervals import wilson
from tests.games.zappy.opponents import (
    Ambusher,
    Bully,
    Loiterer,
    Parrot,
    Prowler,
    Stalker,
    Thief,
    Tracker,
)
from tests.games.zappy.simulation import Simulation

TICKS = 30_000
TARGET_SHARE = 0.95


def alone(seed, **settings):
    game = Simulation(seed, **settings)
    game.add_bots("red")
    return game


def against(opponent, seed, count=6):
    game = alone(seed)
    game.add_opponents("blue", opponent, count)
    return game


def pack(seed):
    game = alone(seed)
    for hunter in (Stalker, Tracker, Prowler, Ambusher):
        game.add_opponents("blue", hunter, 1)
    return game


def rivals(seed):
    game = alone(seed)
    game.add_bots("blue")
    return game


def after_a_death(seed):
    """One player is removed as the team reaches a level from 2 to 7."""
    game = alone(seed)
    level = 2 + seed % 6
    game.run(TICKS, until=lambda: min(game.levels("red"), default=0) >= level)
    game.world.leave(game.rng.choice(list(game.minds)))
    return game


SCENES = {
    "alone": alone,
    "one-slot": partial(alone, slots=1),
    "death": after_a_death,
    "rivals": rivals,
    "parrots": partial(against, Parrot),
    "loiterers": partial(against, Loiterer),
    "thieves": partial(against, Thief),
    "bullies": partial(against, Bully),
    "stalker": partial(against, Stalker, count=1),
    "tracker": partial(against, Tracker, count=1),
    "prowler": partial(against, Prowler, count=1),
    "ambusher": partial(against, Ambusher, count=1),
    "stalkers": partial(against, Stalker),
    "pack": pack,
    "5x5": partial(alone, width=5, height=5),
    "100x100": partial(alone, width=100, height=100),
}


def measure(scene, seeds):
    """Print one scene's line; returns the share of its worlds that bots won."""
    ticks, commands, started = [], 0, time.process_time()
    for seed in seeds:
        game = SCENES[scene](seed)
        winner = game.run(TICKS)
        commands += game.commands
        if winner == "red" or (winner and scene == "rivals"):
            ticks.append(game.world.tick)
    cost = 1e6 * (time.process_time() - started) / commands
    low, high = wilson(len(ticks), len(seeds))
    pace = f"median {statistics.median(ticks):,.0f} ticks, most {max(ticks):,}; " if ticks else ""
    print(
        f"{scene:10} won {len(ticks)} of {len(seeds)} (95%: {low:.1%} to {high:.1%}); "
        f"{pace}{cost:.0f} µs a command, the world's work included",
        flush=True,
    )
    return len(ticks) / len(seeds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scene", action="append", choices=SCENES, help="default: all")
    parser.add_argument("--worlds", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1000, help="of the first world")
    options = parser.parse_args()

    seeds = range(options.seed, options.seed + options.worlds)
    shares = {scene: measure(scene, seeds) for scene in options.scene or SCENES}
    if shares.get("alone", 1) < TARGET_SHARE:
        return f"missed the target of {TARGET_SHARE:.0%} within {TICKS:,} ticks"
    return None


if __name__ == "__main__":
    sys.exit(main())
