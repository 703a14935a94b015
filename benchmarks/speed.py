"""Commands a second for chess, EinStein and Okey, each beside its peer and a tenth of the load.

It needs the `bench` extra, wrk and Stockfish. It fails if a target is missed.
"""

import argparse
import resource
import statistics
import sys
from functools import partial
from multiprocessing import get_context

from attrs import frozen

from benchmarks import crowd, players
from benchmarks.loads import WARM_UP, ChessMoves, Load, Matches, Standbys, boardsvc
from benchmarks.nuisance import p99, reply_times, spell

SCALING_TARGET = 1.5
P99_TARGET = 20


@frozen
class Row:
    title: str
    load: Load
    size: int
    peer: str
    target: float


ROWS = {
    "standby": Row("robot standby, 32 connections", Standbys(), 32, "Flask", 1.5),
    "chess-1500": Row("chess, 32 games, elo 1500", ChessMoves(1500), 32, "Flask", 1.3),
    "chess-2400": Row("chess, 32 games, elo 2400", ChessMoves(2400), 32, "Flask", 1.5),
    "einstein": Row("EinStein, 500 matches", Matches("einstein", crowd.Board), 500, "bare", 0.4),
    "okey": Row("Okey, 500 matches", Matches("okey", crowd.OkeyPlayer), 500, "bare", 0.35),
}


def median_rounds(row, options):
    """Print each server's median round, and return those by name."""
    runs = {
        "boardsvc": partial(row.load.ours, row.size),
        row.peer: partial(row.load.theirs, row.size),
    }
    if not options.no_tenths:
        runs["a tenth"] = partial(row.load.ours, round(row.size / 10))
    results = {name: [] for name in runs}
    for _ in range(options.rounds):  # in turns, so that a noisy minute falls on all alike
        for name, run in runs.items():
            results[name].append(run(options.seconds))
    middle = {}
    for name, all_rounds in results.items():
        rates = [result.rate for result in all_rounds]
        result = middle[name] = all_rounds[rates.index(statistics.median_low(rates))]
        print(
            f"  {name:10}{result.rate:9,.0f}/s ({min(rates):,.0f} to {max(rates):,.0f}), "
            f"{result.rate * result.cost:.2f} cores; for each command {result.cost * 1e6:.0f} µs, "
            f"{result.growth:.0f} B of memory and {result.size:.0f} B sent"
        )
    return middle


def bystander_p99s(row, options):
    """Of a game of EinStein, in spells without and with the load."""

    def play(port):
        with row.load.clients(port, row.size) as clients:
            clients(WARM_UP + options.seconds * 2)

    calm, loaded = [], []
    with boardsvc() as server:
        replies = reply_times(players.einstein, server.ports)
        for _ in range(options.rounds):
            calm += spell(replies, options.seconds)
            process = get_context("fork").Process(target=play, args=(server.ports["http"],))
            process.start()
            spell(replies, WARM_UP)
            loaded += spell(replies, options.seconds)
            if not process.is_alive():
                sys.exit("the load stopped early")
            process.kill()
            process.join()
            spell(replies, WARM_UP)
    return p99(calm), p99(loaded)


def compare(row, options):
    """Print the row, and yield each target that it missed."""
    print(row.title, flush=True)
    middle = median_rounds(row, options)
    ours = middle["boardsvc"]
    ratio = ours.rate / middle[row.peer].rate
    print(f"  {ratio:.2f}x {row.peer}")
    if ratio < row.target:
        yield f"under {row.target}x {row.peer}"
    if tenth := middle.get("a tenth"):
        ratios = ours.cost / tenth.cost, ours.growth / tenth.growth
        print("  {:.2f}x the time and {:.2f}x the memory of a tenth".format(*ratios))
        if max(ratios) > SCALING_TARGET:
            yield f"over {SCALING_TARGET}x a tenth"
    if isinstance(row.load, ChessMoves):
        calm, loaded = bystander_p99s(row, options)
        print(f"  EinStein's p99 is {calm:.1f} ms alone and {loaded:.1f} ms meanwhile")
        if loaded - calm >= P99_TARGET:
            yield f"p99 up by {P99_TARGET} ms or more"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--row", action="append", choices=ROWS, help="by default, all")
    parser.add_argument("--seconds", type=int, default=5)
    parser.add_argument("--rounds", type=int, default=3, help="the median is shown")
    parser.add_argument("--no-tenths", action="store_true")
    options = parser.parse_args()

    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    names = options.row or ROWS
    missed = [f"{name}: {miss}" for name in names for miss in compare(ROWS[name], options)]
    return "missed: " + "; ".join(missed) if missed else None


if __name__ == "__main__":
    sys.exit(main())
