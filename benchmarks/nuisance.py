"""How much one bad client, or a crowd of them, slows another game, and what it costs in memory.

Each pest gets a server of its own. A game of EinStein, or of Okey if the pest is on EinStein's
port, makes a move every 10 ms: first alone, then beside one pest, then beside a crowd. A reply time
includes the commit. A move that a slow reply kept from being sent counts as having waited too.
It fails if a p99 rises too far over that beside a control, which only keeps the cores busy.
"""

import argparse
import os
import resource
import sys
import tempfile
import time
from multiprocessing import get_context
from pathlib import Path
from statistics import quantiles

from attrs import frozen

from benchmarks import players
from benchmarks.pests import CONTROL, PESTS
from benchmarks.servers import Server
from tests.support.certificates import Certificates
from tests.support.process import PORT_FLAGS

EVERY = 0.01
CALM = 0.5
SETTLE = 0.1
WEIGH_EVERY = 0.25
CROWD = 200


class LoggedServer(Server):
    def __init__(self, folder, pest):
        super().__init__("--data", folder / "data", *players.NO_GAPS, *pest.flags)
        self._folder = folder
        self._command[self._command.index("--logfile=/dev/null")] = f"--logfile={folder}/log"
        if pest.secure:
            endpoint = Certificates(folder / "tls").endpoint(self.ports[pest.port])
            self._command[self._command.index(PORT_FLAGS[pest.port]) + 1] = endpoint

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


@frozen
class Result:
    """Reply times are in ms."""

    calm_p99: float
    one_p99: float
    crowd_p99: float
    crowd_worst: float
    growth: int
    log: bytes


def pestered(pest, connections, server, replies, seconds):
    """The reply times, and the most memory that the server was seen to have."""
    times, peak = [], 0
    process = get_context("fork").Process(target=pest.run, args=(server.ports, connections))
    process.start()
    try:
        for _ in range(round(seconds / WEIGH_EVERY)):
            times += spell(replies, WEIGH_EVERY)
            peak = max(peak, server.process.memory_info().rss)
        if not process.is_alive():
            sys.exit("the pest has failed")
    finally:
        process.kill()
        process.join()
    time.sleep(SETTLE)
    return times, peak


def measure(pest, options):
    with (
        tempfile.TemporaryDirectory() as folder,
        LoggedServer(Path(folder), pest) as server,
    ):
        for _ in players.okey(server.ports):
            pass
        pest.prepare(server.ports)
        play = players.okey if pest.port == "einstein" else players.einstein
        replies = reply_times(play, server.ports)
        logged, memory = len(server.log), server.process.memory_info().rss
        os.sync()  # or the last server's files hold this one's commits up
        calm = spell(replies, CALM)
        one, _ = pestered(pest, 1, server, replies, options.seconds / 3)
        crowd, peak = pestered(pest, options.crowd, server, replies, options.seconds)
        p99s = map(p99, (calm, one, crowd))
        return Result(*p99s, max(crowd) * 1000, peak - memory, server.log[logged:])


def show(name, *cells):
    print(f"{name:<33}", *(f"{cell:>10}" for cell in cells), flush=True)


def report(name, pest, options):
    result = measure(pest, options)
    times = (result.calm_p99, result.one_p99, result.crowd_p99, result.crowd_worst)
    sizes = (result.growth / 2**20, len(result.log) / 1024)
    show(name, *map(round, times + sizes), result.log.count(b"Traceback"))
    return result


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the pests with one of these in their names")
    parser.add_argument("--crowd", type=int, default=CROWD)
    parser.add_argument("--seconds", type=float, default=4.5, help="of a crowd; one has a third")
    options = parser.parse_args()
    for word in options.words:
        if not any(word in name for name in PESTS):
            parser.error(f"no pest has {word!r} in its name. They are: {'; '.join(PESTS)}")

    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    show("p99 in ms", "alone", "with one", "a crowd", "its worst", "+MiB", "+KiB log", "tracebacks")
    control = report("control: busy cores", CONTROL, options).crowd_p99
    missed = []
    for name, pest in PESTS.items():
        if not options.words or any(word in name for word in options.words):
            result = report(name, pest, options)
            rise = max(result.one_p99, result.crowd_p99) - control
            if rise >= pest.rise or b"Traceback" in result.log:
                missed.append(name)
    return "missed: " + "; ".join(missed) if missed else None


if __name__ == "__main__":
    sys.exit(main())
