"""How much sooner a team of `boardsvc bot zappy` ends its game under the turbo clock.

It is timed from the first birth to the victory, as a GUI sees them.
"""

import argparse
import statistics
import subprocess
import sys
import time
from contextlib import suppress

from attrs import frozen

from benchmarks.zappy_servers import BOARDSVC, HOST, add_reference_argument, serving

WORLD = ["-x", 20, "-y", 20, "-n", "A", "B", "-c", 6]
PLAYERS = 6
TARGET = 30


@frozen
class Game:
    seconds: float
    won: bool
    starved: int


def watch(gui, patience):
    """The game ends with a victory, the death of the whole team, or after `patience` seconds."""
    began, alive, starved = None, 0, 0
    gui.settimeout(patience)
    with suppress(TimeoutError), gui.makefile("rb") as lines:
        for line in lines:
            if line.startswith(b"pnw"):
                began, alive = began or time.monotonic(), alive + 1
            elif line.startswith(b"pdi"):
                alive, starved = alive - 1, starved + 1
            elif line.startswith(b"seg"):
                return Game(time.monotonic() - began, True, starved)
            if began and (not alive or time.monotonic() > began + patience):
                break
    return Game(time.monotonic() - began, False, starved)


def play(reference, freq, clock, seed):
    ours = ["--clock", clock, "--seed", seed, "--dialect", "hash"]
    with serving(reference, [*WORLD, "-f", freq], ours) as server, server.connect("GRAPHIC") as gui:
        team = ["bot", "zappy", "--team", "A", "--count", PLAYERS, "--host", HOST, "--port"]
        with subprocess.Popen(
            [*BOARDSVC, *map(str, team), str(server.port)],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as bots:
            try:
                return watch(gui, patience=max(30, 30_000 / freq) if clock == "real" else 30)
            finally:
                bots.kill()


def report(name, games):
    """Print one line; returns the median time of a win."""
    times = [game.seconds for game in games if game.won]
    median = statistics.median(times) if times else None
    took = f", in {median:.2f} s ({min(times):.2f} to {max(times):.2f})" if times else ""
    starved = sum(game.starved for game in games)
    print(f"{name:24} won {len(times)} of {len(games)}{took}; {starved} starved", flush=True)
    return median


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_reference_argument(parser)
    parser.add_argument("--games", type=int, default=10)
    parser.add_argument("--slow-games", type=int, default=3, help="at f = 100, a minute each")
    options = parser.parse_args()

    def row(name, reference, freq, clock, games=options.games):
        return report(name, [play(reference, freq, clock, seed) for seed in range(games)])

    turbo = row("turbo, f = 100", None, 100, "turbo")
    row("real, f = 10,000", None, 10_000, "real")
    if options.reference:
        row("reference, f = 10,000", options.reference, 10_000, "real")
    slow = row("real, f = 100", None, 100, "real", options.slow_games)
    if not (turbo and slow):
        return "no game was won"
    print(f"turbo ends {slow / turbo:.0f} times sooner than f = 100")
    return f"missed the target of {TARGET}" if slow / turbo < TARGET else None


if __name__ == "__main__":
    sys.exit(main())
