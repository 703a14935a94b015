"""How much one bad client slows another game, and what it costs in memory and log.

Each pest gets a server of its own. A game of EinStein, or of Okey if the pest is on EinStein's
port, makes a move every 10 ms, in spells with and without the pest by turns. A reply time includes
the commit. A move that a slow reply kept from being sent counts as having waited too.
"""

import argparse
import tempfile
import time
from multiprocessing import get_context
from pathlib import Path
from statistics import quantiles

from benchmarks import players
from benchmarks.pests import PESTS
from benchmarks.servers import Server

EVERY = 0.01
SETTLE = 0.3


class LoggedServer(Server):
    def __init__(self, folder, *flags):
        super().__init__("--data", folder / "data", *flags)
        self._folder = folder
        self._command[self._command.index("--logfile=/dev/null")] = f"--logfile={folder}/log"

    @property
    def log(self):
        return b"".join(path.read_bytes() for path in self._folder.glob("log*"))


def reply_times(play, ports):
    """Without end, in seconds. Setting a game up is not timed."""
    while True:
        game = play(ports)
        next(game)
        while True:
            start = time.perf_counter()
            if next(game, "over") == "over":
                break
            yield time.perf_counter() - start


def spell(replies, seconds):
    times, end = [], time.monotonic() + seconds
    while time.monotonic() < end:
        taken = next(replies)
        times += [taken - missed * EVERY for missed in range(int(taken / EVERY) + 1)]
        time.sleep(max(0, EVERY - taken))
    return times


def p99(times):
    return quantiles(times, n=100, method="inclusive")[-1] * 1000


def measure(pest, rounds, seconds):
    with (
        tempfile.TemporaryDirectory() as folder,
        LoggedServer(Path(folder), *players.NO_GAPS, *pest.flags) as server,
    ):
        for _ in players.okey(server.ports):
            pass
        play = players.okey if pest.port == "einstein" else players.einstein
        replies, calm, pestered = reply_times(play, server.ports), [], []
        logged, peak = len(server.log), (memory := server.process.memory_info().rss)
        for _ in range(rounds):
            calm += spell(replies, seconds)
            process = get_context("fork").Process(target=pest.run, args=(server.ports,))
            process.start()
            try:
                pestered += spell(replies, seconds)
                peak = max(peak, server.process.memory_info().rss)
            finally:
                process.kill()
                process.join()
            time.sleep(SETTLE)
        return (
            *(f"{ms:.0f}" for ms in (p99(calm), p99(pestered), max(pestered) * 1000)),
            f"{(peak - memory) / 2**20:.0f}",
            f"{(len(server.log) - logged) / 1024:.0f}",
            server.log.count(b"Traceback"),
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the pests with one of these in their names")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=2, help="of each spell")
    arguments = parser.parse_args()
    heads = ("p99 calm", "p99 pest", "worst ms", "+MiB", "+KiB log", "tracebacks")
    print(" " * 24, *(f"{head:>10}" for head in heads))
    for name, pest in PESTS.items():
        if not arguments.words or any(word in name for word in arguments.words):
            figures = measure(pest, arguments.rounds, arguments.seconds)
            print(f"{name:<24}", *(f"{figure:>10}" for figure in figures), flush=True)


if __name__ == "__main__":
    main()
