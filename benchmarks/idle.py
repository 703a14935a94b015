"""What a connection costs while it sits silent in a running match, with turn clocks off."""

import argparse
import resource
import sys
import time
from contextlib import ExitStack

from benchmarks import crowd
from benchmarks.loads import boardsvc, cpu_seconds

NO_CLOCKS = ("--arduino-turn-timeout", 0, "--okey-turn-timeout", 0)
#: For each game: who sits there, and what each seat is told once its match has begun.
GAMES = {"einstein": (crowd.Board, b"update"), "okey": (crowd.OkeyPlayer, b"Game Start")}
AT_ONCE = 200
MOST_KIB, MOST_CPU, SCALING_TARGET = 20, 0.02, 1.5


def seat(stack, port, game, count):
    kind, begun = GAMES[game]
    clients = [stack.enter_context(crowd.connect(port)) for _ in range(count)]
    for client in clients:
        client.send(kind.opening)
    for client in clients:
        while begun not in (data := client.recv(65536)):
            if not data:
                raise ConnectionError("the server hung up")


def measure(game, count, seconds):
    """KiB of resident memory for each connection, and the share of a core that all take."""
    with boardsvc(*NO_CLOCKS) as server, ExitStack() as stack:
        seat(stack, server.ports[game], game, AT_ONCE)  # pays for what is made only once
        empty = server.process.memory_info().rss
        for _ in range(count // AT_ONCE):
            seat(stack, server.ports[game], game, AT_ONCE)
        before = cpu_seconds(server.process)
        time.sleep(seconds)
        cpu = (cpu_seconds(server.process) - before) / seconds
        kib = (server.process.memory_info().rss - empty) / count / 1024
    print(f"{game:9}{count:7,} connections: {kib:.1f} KiB each, {cpu:.2%} of a core", flush=True)
    return kib, cpu


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=30, help="of silence")
    seconds = parser.parse_args().seconds

    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    missed = []
    for game in GAMES:
        (kib, cpu), (tenth_kib, _) = (measure(game, count, seconds) for count in (10_000, 1_000))
        if kib >= MOST_KIB or cpu >= MOST_CPU or kib > SCALING_TARGET * tenth_kib:
            missed.append(game)
    return "missed: " + ", ".join(missed) if missed else None


if __name__ == "__main__":
    sys.exit(main())
