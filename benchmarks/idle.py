"""What silent connections and feeds cost, with turn clocks off, and whether that is given back."""

import argparse
import resource
import sys
import time
from contextlib import ExitStack
from itertools import cycle

from benchmarks import crowd
from benchmarks.loads import boardsvc, cpu_seconds
from benchmarks.players import http_request
from boardsvc.core.http.feeds import HEARTBEAT

NO_CLOCKS = ("--arduino-turn-timeout", 0, "--okey-turn-timeout", 0)
#: For each game: who sits there, and what each seat is told once its match has begun.
GAMES = {"einstein": (crowd.Board, b"update"), "okey": (crowd.OkeyPlayer, b"Game Start")}
AT_ONCE = 200
FEEDS, ROOMS, POLLS = 3200, 400, 5200  # with the rooms' seats, a pass is 10,000 connections
MOST_FEEDS_CPU, MOST_GROWTH = 0.03, 1.1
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


def idle_share(server, seconds):
    """Of a core."""
    before = cpu_seconds(server.process)
    time.sleep(seconds)
    return (cpu_seconds(server.process) - before) / seconds


def ask(server, path, feed=False):
    client = crowd.connect(server.ports["http"])
    client.send(http_request("GET", path, feed=feed))
    if not client.recv(65536).startswith(b"HTTP/1.1 200"):
        raise ConnectionError(f"{path} was refused")
    return client


def one_pass(server, seconds):
    """Okey rooms are seated, polled and watched. Gives the idle share, and the MiB by then."""
    with ExitStack() as stack:
        for _ in range(ROOMS * crowd.OkeyPlayer.seats // AT_ONCE):
            seat(stack, server.ports["okey"], "okey", AT_ONCE)
        rooms = server.get(f"/api/v1/matches?kind=okey&limit={ROOMS}")["matches"]
        paths = cycle(f"/api/v1/matches/{room['id']}" for room in rooms)
        for _ in range(POLLS):
            ask(server, next(paths)).close()
        for _ in range(FEEDS):
            stack.enter_context(ask(server, next(paths), feed=True))
        cpu, mib = idle_share(server, seconds), server.process.memory_info().rss / 2**20
    for room in rooms:  # or they would wait for their players to come back
        server.post(f"/api/v1/operator/matches/{room['id']}/stop", {})
    return cpu, mib


def feeds():
    """Whether the targets are met. The silence is long enough to hold each feed's heartbeat."""
    with boardsvc(*NO_CLOCKS) as server:
        (cpu, first), *later = (one_pass(server, each) for each in (HEARTBEAT, 0.1, 0.1))
    sizes = [first, *(mib for _, mib in later)]
    print(f"{FEEDS:,} feeds of {ROOMS} rooms: {cpu:.2%} of a core")
    print("three passes of 10,000 connections:", ", ".join(f"{mib:.0f} MiB" for mib in sizes))
    return cpu < MOST_FEEDS_CPU and max(sizes) < first * MOST_GROWTH


def measure(game, count, seconds):
    """KiB of resident memory for each connection, and the share of a core that all take."""
    with boardsvc(*NO_CLOCKS) as server, ExitStack() as stack:
        seat(stack, server.ports[game], game, AT_ONCE)  # pays for what is made only once
        empty = server.process.memory_info().rss
        for _ in range(count // AT_ONCE):
            seat(stack, server.ports[game], game, AT_ONCE)
        cpu = idle_share(server, seconds)
        kib = (server.process.memory_info().rss - empty) / count / 1024
    print(f"{game:9}{count:7,} connections: {kib:.1f} KiB each, {cpu:.2%} of a core", flush=True)
    return kib, cpu


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=30, help="of silence")
    seconds = parser.parse_args().seconds

    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    missed = [] if feeds() else ["feeds"]
    for game in GAMES:
        (kib, cpu), (tenth_kib, _) = (measure(game, count, seconds) for count in (10_000, 1_000))
        if kib >= MOST_KIB or cpu >= MOST_CPU or kib > SCALING_TARGET * tenth_kib:
            missed.append(game)
    return "missed: " + ", ".join(missed) if missed else None


if __name__ == "__main__":
    sys.exit(main())
