"""How often a team of Zappy bots has six players at level 8 in time, alone and under attack."""

import argparse
import statistics
import sys
import time
from functools import partial

from boardsvc.cli.arena.intervals import wilson
from tests.games.zappy.pests import Bully, Loiterer, Parrot, Stalker, Thief
from tests.games.zappy.trials import Trial

TICKS = 30_000
TARGET_SHARE = 0.95


def alone(seed, **settings):
    trial = Trial(seed, **settings)
    trial.add_bots("red")
    return trial


def against(pest, seed, count=6):
    trial = alone(seed)
    trial.add_pests("blue", pest, count)
    return trial


def rivals(seed):
    trial = alone(seed)
    trial.add_bots("blue")
    return trial


def bereaved(seed):
    """One player is removed as the team reaches a level from 2 to 7."""
    trial = alone(seed)
    level = 2 + seed % 6
    trial.run(TICKS, until=lambda: min(trial.levels("red"), default=0) >= level)
    trial.world.leave(trial.rng.choice(list(trial.minds)))
    return trial


SCENES = {
    "alone": alone,
    "one-slot": partial(alone, slots=1),
    "death": bereaved,
    "rivals": rivals,
    "parrots": partial(against, Parrot),
    "loiterers": partial(against, Loiterer),
    "thieves": partial(against, Thief),
    "bullies": partial(against, Bully),
    "stalker": partial(against, Stalker, count=1),
    "5x5": partial(alone, width=5, height=5),
    "100x100": partial(alone, width=100, height=100),
}


def measure(scene, seeds):
    """Print one scene's line; returns the share of its worlds that bots won."""
    ticks, commands, started = [], 0, time.process_time()
    for seed in seeds:
        trial = SCENES[scene](seed)
        winner = trial.run(TICKS)
        commands += trial.commands
        if winner == "red" or (winner and scene == "rivals"):
            ticks.append(trial.world.tick)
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
