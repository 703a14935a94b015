"""Zappy's commands a second over real sockets, beside the reference and a tenth of the load.

Each player keeps four 7-tick commands in flight, with hunger off, so the ideal is players × f / 7.
"""

import argparse
import operator
import resource
import select
import statistics
import sys
import time
from contextlib import ExitStack

from attrs import evolve, frozen

from benchmarks.zappy_servers import BOARDSVC, add_reference_argument, serving

COMMANDS = (b"Look\n", b"Forward\n", b"Right\n", b"Take food\n")
# What to send for so many replies, from each place in the cycle.
REFILLS = [[b"".join((COMMANDS * 2)[at : at + n]) for n in range(5)] for at in range(4)]
WARM_UP = 1.0
REFERENCE_MAX_SIDE = 42
SCALING_TARGET = 1.5
OF_REFERENCE = 1.0 if sys.version_info >= (3, 14) else 0.85


@frozen
class Load:
    players: int
    freq: int
    side: int = 20
    gui: bool = False
    of_ideal: float = 0
    of_reference: float = 0

    def __str__(self):
        gui = ", one GUI" * self.gui
        return f"{self.players} players, f={self.freq}, {self.side}x{self.side}{gui}"

    @property
    def ideal(self):
        return self.players * self.freq / 7


LOADS = (
    Load(200, 1000, of_ideal=0.98),
    Load(12, 10_000, of_ideal=0.95),
    Load(200, 10_000, of_reference=OF_REFERENCE),
    Load(2000, 100, side=200, gui=True, of_ideal=0.95),
    Load(5000, 100, side=300, of_ideal=0.95),
)


@frozen
class Result:
    rate: float
    cost: float  # the server's CPU seconds for each command
    growth: float  # bytes that the server grew by for each command, since before anyone joined
    batch: float  # replies in each read
    generator: float  # the share of a core that the load generator took


def generate(players, guis, seconds):
    """Answer each reply with a command; counts replies and reads after the warm-up and the end."""
    poll = select.epoll()
    for client in (*players, *guis):
        poll.register(client, select.EPOLLIN)
    sockets = {client.fileno(): client for client in (*players, *guis)}
    places = {client.fileno(): 0 for client in players}
    for client in players:
        client.send(REFILLS[0][4])
    replies = reads = 0
    for span in (WARM_UP, seconds):
        end = time.monotonic() + span
        while time.monotonic() < end:
            for descriptor, _ in poll.poll(0.1, len(sockets)):
                client = sockets[descriptor]
                if not (data := client.recv(65536)):
                    raise ConnectionError("the server hung up")
                if descriptor in places and (count := data.count(b"\n")):
                    client.send(REFILLS[places[descriptor]][count])
                    places[descriptor] = (places[descriptor] + count) % 4
                    replies += count
                    reads += 1
        yield replies, reads


def measure(load, reference, boardsvc, seconds):
    world = ["-x", load.side, "-y", load.side, "-n", "A", "B", "-c", (load.players + 1) // 2]
    with (
        serving(reference, [*world, "-f", load.freq], boardsvc=boardsvc) as server,
        ExitStack() as stack,
    ):
        server.type("/noFood true")
        empty = server.process.memory_info().rss
        players = [stack.enter_context(server.player("AB"[n % 2])) for n in range(load.players)]
        guis = [stack.enter_context(server.connect("GRAPHIC"))] if load.gui else []
        before, after = (
            (*counts, time.monotonic(), server.cpu_seconds(), time.process_time())
            for counts in generate(players, guis, seconds)
        )
        growth = (server.process.memory_info().rss - empty) / after[0]
    replies, reads, elapsed, cpu, own = map(operator.sub, after, before)
    return Result(replies / elapsed, cpu / replies, growth, replies / reads, own / elapsed)


def measure_all(load, options):
    """Print each server's median round, and return those by name."""
    runs = {"boardsvc": (load, None, BOARDSVC)}
    for name, python in options.beside:
        runs[name] = (load, None, (python, "-P", *BOARDSVC[1:]))  # -P: not this folder's boardsvc
    if options.reference and load.side <= REFERENCE_MAX_SIDE:
        runs["reference"] = (load, options.reference, BOARDSVC)
    if not options.no_tenths:
        runs["a tenth"] = (evolve(load, players=round(load.players / 10)), None, BOARDSVC)
    results = {name: [] for name in runs}
    for _ in range(options.rounds):  # in turns, so that a noisy minute falls on all alike
        for name, run in runs.items():
            results[name].append(measure(*run, options.seconds))
    print(load)
    middle = {}
    for name, all_rounds in results.items():
        rates = [result.rate for result in all_rounds]
        result = middle[name] = all_rounds[rates.index(statistics.median_low(rates))]
        print(
            f"  {name:14}{result.rate:9,.0f}/s ({min(rates):,.0f} to {max(rates):,.0f}), "
            f"{result.rate / runs[name][0].ideal:.1%} of the ideal; for each command "
            f"{result.cost * 1e6:.1f} µs and {result.growth:.0f} B; "
            f"{result.batch:.1f} replies a read; generator {result.generator:.0%}",
            flush=True,
        )
    return middle


def compare(load, middle):
    """Print the ratios, and yield each target that was missed."""
    ours = middle["boardsvc"]
    if ours.rate < load.of_ideal * load.ideal:
        yield f"{load}: under {load.of_ideal:.0%} of the ideal"
    if peer := middle.get("reference"):
        for name in [name for name in middle if name not in ("reference", "a tenth")]:
            rate, cost = middle[name].rate / peer.rate, middle[name].cost / peer.cost
            print(f"  {name}: {rate:.2f}x the reference's rate, {cost:.1f}x its time a command")
        if ours.rate < load.of_reference * peer.rate:
            yield f"{load}: under {load.of_reference}x the reference"
    if tenth := middle.get("a tenth"):
        ratios = ours.cost / tenth.cost, ours.growth / tenth.growth
        print(
            "  {:.2f}x the time and {:.2f}x the memory of a tenth, for each command".format(*ratios)
        )
        if max(ratios) > SCALING_TARGET:
            yield f"{load}: over {SCALING_TARGET}x a tenth"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_reference_argument(parser)
    parser.add_argument(
        "--load",
        type=int,
        action="append",
        choices=range(1, len(LOADS) + 1),
        help="; ".join(f"{number}: {load}" for number, load in enumerate(LOADS, 1)),
    )
    parser.add_argument(
        "--beside",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "PYTHON"),
        help="also the boardsvc that another Python has installed, such as an earlier release",
    )
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--rounds", type=int, default=3, help="the median is shown")
    parser.add_argument(
        "--no-tenths", action="store_true", help="skip the runs with a tenth of the players"
    )
    options = parser.parse_args()

    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    loads = [LOADS[number - 1] for number in options.load] if options.load else LOADS
    missed = [target for load in loads for target in compare(load, measure_all(load, options))]
    return "missed: " + "; ".join(missed) if missed else None


if __name__ == "__main__":
    sys.exit(main())
