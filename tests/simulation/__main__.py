"""`python -m tests.simulation [MINUTES [SEED]]`: the long mode, from a new seed in each batch."""

import secrets
import sys
import time

from tests.simulation.run import simulate

BATCH = 25


def main(minutes="60", seed=None):
    deadline = time.monotonic() + float(minutes) * 60
    first = seed = secrets.randbelow(10**6) if seed is None else int(seed)
    while seed == first or time.monotonic() < deadline:
        print(f"seed {seed}", flush=True)
        simulate(seed, runs=BATCH, steps=60, shrink=True)
        seed += 1
    print(f"{(seed - first) * BATCH} runs found no fault")


if __name__ == "__main__":
    main(*sys.argv[1:])
