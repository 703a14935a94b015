"""`python -m tests.simulation [MINUTES [SEED]]`: the long mode, from a new seed in each batch.

It goes on after a failure. With 0 minutes it repeats one batch, and shrinks what fails there.
"""

import secrets
import sys
import time
import traceback

from tests.simulation.run import simulate

BATCH = 25


def main(minutes="60", seed=None):
    deadline = time.monotonic() + float(minutes) * 60
    first = seed = secrets.randbelow(10**6) if seed is None else int(seed)
    failed = []
    while seed == first or time.monotonic() < deadline:
        print(f"seed {seed}", flush=True)
        try:
            simulate(seed, runs=BATCH, steps=60, shrink=not float(minutes))
        except Exception:
            traceback.print_exc()
            failed.append(seed)
        seed += 1
    print(f"{seed - first - len(failed)} batches of {BATCH} runs found no fault")
    return f"these seeds failed: {failed}" if failed else None


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
