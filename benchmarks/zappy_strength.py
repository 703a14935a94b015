"""How often a team of Zappy bots has six players at level 8 in time, alone and under attack."""

import argparse
import statistics
import sys
import time
from functools import partial

from benchmarks.intervals import wilson
from benchmarks.zappy_arena import Arena, Bully, Loiterer, Parrot, Stalker, Thief

TICKS = 30_000
TARGET_SHARE = 0.95


def alone(seed, **settings):
    arena = Arena(seed, **settings)
    arena.add_bots("red")
    return arena


def against(pest, seed, count=6):
    arena = alone(seed)
    arena.add_pests("blue", pest, count)
    return arena


def rivals(seed):
    arena = alone(seed)
    arena.add_bots("blue")
    return arena


def bereaved(seed):
    """One player is removed as the team reaches a level from 2 to 7."""
    arena = alone(seed)
    level = 2 + seed % 6
    arena.run(TICKS, until=lambda: min(arena.levels("red"), default=0) >= level)
    arena.world.leave(arena.rng.choice(list(arena.minds)))
    return arena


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
        arena = SCENES[scene](seed)
        winner = arena.run(TICKS)
        commands += arena.commands
        if winner == "red" or (winner and scene == "rivals"):
            ticks.append(arena.world.tick)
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
    parser.add_argument("--worlds", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1000, help="tuning used those below 1000")
    options = parser.parse_args()

    seeds = range(options.seed, options.seed + options.worlds)
    shares = {scene: measure(scene, seeds) for scene in options.scene or SCENES}
    if shares.get("alone", 1) < TARGET_SHARE:
        return f"missed the target of {TARGET_SHARE:.0%} within {TICKS:,} ticks"
    return None


if __name__ == "__main__":
    sys.exit(main())
