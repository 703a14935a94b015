"""Whether the server gives back what it takes: all four games, with clients that drop at random.

The server runs in this process, where its timers and objects can be counted, and the clients in
another. It is measured at its start, under the load, and at rest again. So that a rest need not
last half an hour, idle matches and the traces of departed clients are kept for seconds. It needs
Linux with glibc.
"""

import _sqlite3
import argparse
import ctypes
import gc
import json
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import closing, suppress
from functools import partial
from multiprocessing import get_context, resource_tracker
from random import Random
from statistics import linear_regression

import psutil
from twisted.internet import task, threads
from twisted.logger import LogLevel, formatEvent, globalLogPublisher

from benchmarks import players, visitors
from benchmarks.players import http_request
from boardsvc import service
from boardsvc.core import roster
from boardsvc.core.connection import inspector
from boardsvc.core.game import find_games
from boardsvc.tap import tune_interpreter
from tests.support.memory import settings_for

KEEP = 5
REST = 70  # longer than a held request outlasts its client
SAMPLES = 30
PAUSE = 0.2
DROP_CHANCE = 0.03  # before each move


def games(ports, random):
    feed = partial(http_request, feed=True)
    watch = partial(players.listener, ports["http"])
    page = partial(visitors.websocket, ports)
    lobby = json.dumps({"id": 1, "follow": "/api/v1/lobby"})
    return [
        ("einstein", lambda: players.einstein(ports)),
        ("okey", lambda: players.okey(ports)),
        ("okey with bots", lambda: players.okey(ports, bots=3)),
        *(("chess", partial(players.chess_robot, ports, random, sn)) for sn in (1, 2)),
        ("okey match", lambda: visitors.okey_match(ports)),
        ("two robots", lambda: visitors.two_chess_robots(ports, random)),
        ("console", lambda: page("/api/v1/feeds", lobby)),
        ("WebSocket wire", lambda: page("/api/v1/ws/zappy", "GRAPHIC\n")),
        *[("zappy", lambda: players.zappy(ports, random))] * 4,
        ("zappy GUI", lambda: players.listener(ports["zappy"], b"GRAPHIC\nmct\n")),
        ("spectator", lambda: watch(feed("GET", "/api/v1/lobby"))),
        ("spectator", lambda: watch(feed("GET", "/api/v1/matches/1"))),
        (
            "spectator",
            lambda: watch(feed("GET", f"/api/v1/matches/{random.randint(1, 40)}/events")),
        ),
    ]


def load(ports, seconds):
    end, random, counts = time.monotonic() + seconds, Random(seconds), Counter()

    def keep_playing(name, begin):
        while time.monotonic() < end:
            counts[f"{name}: begun"] += 1
            with suppress(EOFError, ConnectionError), closing(begin()) as game:
                for _ in game:
                    if random.random() < DROP_CHANCE or time.monotonic() > end:
                        break
                    counts[f"{name}: steps"] += 1
                    time.sleep(random.uniform(0, PAUSE))
            time.sleep(PAUSE)

    crowd = [threading.Thread(target=keep_playing, args=each) for each in games(ports, random)]
    for thread in crowd:
        thread.start()
    for thread in crowd:
        thread.join()
    print("; ".join(f"{name} {count}" for name, count in sorted(counts.items())), flush=True)


class Allocator(ctypes.Structure):
    """glibc's `struct mallinfo2`."""

    _fields_ = (
        ("other", ctypes.c_size_t * 7),
        ("used", ctypes.c_size_t),
        ("free", ctypes.c_size_t),
        ("trimmable", ctypes.c_size_t),
    )


def mebibytes(size):
    return round(size / 2**20, 1)


def outside_python():
    """Where the memory is that Python's own count of blocks does not show."""
    mallinfo = ctypes.CDLL(None).mallinfo2
    sqlite = ctypes.CDLL(getattr(_sqlite3, "__file__", None)).sqlite3_memory_used
    mallinfo.restype, sqlite.restype = Allocator, ctypes.c_int64
    return {
        "MiB from malloc": mebibytes(mallinfo().used),
        "of those SQLite's": mebibytes(sqlite()),
        "MiB free in malloc": mebibytes(mallinfo().free),
    }


def measure(label, reactor, server, not_ours):
    process = psutil.Process()
    children = [each for each in process.children() if each.pid not in not_ours]
    figures = {
        "MiB": mebibytes(process.memory_info().rss),
        "heap blocks": sys.getallocatedblocks(),
        **outside_python(),
        "descriptors": process.num_fds(),
        "timers": len(reactor.getDelayedCalls()),
        "children": len(children),
        "connections": len(server.host.connections.open),
        "matches": len(list(server.registry)),
        "traces": len(server.host.inspector.traces),
    }
    print(f"{label:<14}", ", ".join(f"{n} {name}" for name, n in figures.items()), flush=True)
    return figures["MiB"]


async def soak(reactor, minutes, data):
    inspector.KEEP_IDLE = roster.EVICT_AFTER = service.FORGET_TRACES_EVERY = KEEP
    resource_tracker.ensure_running()
    not_ours = {each.pid for each in psutil.Process().children()}
    errors = []
    globalLogPublisher.addObserver(
        lambda event: event["log_level"] >= LogLevel.warn and errors.append(formatEvent(event))
    )
    installed = find_games()
    flags = [part for game in installed if game.port for part in (game.port, 0)]
    flags += ["--interface", players.HOST, "--http-port", 0, "--data", data, "--chess-think", 0.02]
    flags += ["--okey-bot-pace", 0.1, "--okey-deal-pause", 0.5]
    server = service.Server(reactor, installed, settings_for(installed, *flags))
    tune_interpreter()
    server.startService()
    await server.ready
    ports = {kind: listener.port_number for kind, listener in server.listeners.items()}
    measure("started", reactor, server, not_ours)

    clients = get_context("spawn").Process(target=load, args=(ports, minutes * 60))
    clients.start()
    not_ours.add(clients.pid)
    times, sizes = [minutes * n / SAMPLES for n in range(1, SAMPLES + 1)], []
    for minute in times:
        await task.deferLater(reactor, minutes * 60 / SAMPLES)
        sizes.append(measure(f"minute {minute:g}", reactor, server, not_ours))
    await threads.deferToThread(clients.join)
    clients.close()
    await task.deferLater(reactor, REST)
    gc.collect()
    measure("at rest", reactor, server, not_ours)
    await server.stopService()

    settled = SAMPLES // 3 - 1
    slope = linear_regression(times[settled:], sizes[settled:]).slope
    print(
        f"From minute {times[settled]:g} on, memory was between {min(sizes[settled:])} and "
        f"{max(sizes[settled:])} MiB, with a trend of {slope * 60:+.1f} MiB an hour."
    )
    print(f"{len(errors)} warnings and errors were logged", *errors[:20], sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=60)
    minutes = parser.parse_args().minutes
    with tempfile.TemporaryDirectory() as data:
        task.react(soak, (minutes, data))


if __name__ == "__main__":
    main()
