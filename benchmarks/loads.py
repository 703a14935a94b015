"""The clients of each row of benchmarks.speed, and how a server is timed under them.

A load is a function of a port and a size. It is a context manager that gives `play(seconds)`,
which returns how many commands have been answered so far.
"""

import os
import re
import subprocess
import time
from contextlib import closing, contextmanager
from random import Random
from tempfile import NamedTemporaryFile, TemporaryDirectory

from attrs import astuple, frozen

from benchmarks import crowd, players
from benchmarks.servers import Server

STANDBY_SCRIPT = b"""wrk.method = "POST"
wrk.headers["Content-Type"] = "application/json"
wrk.body = '{"sn": 1}'
"""


@frozen
class Result:
    commands: int
    seconds: float
    cpu: float  # seconds, of the server and its engines

    @property
    def rate(self):
        return self.commands / self.seconds

    @property
    def cost(self):
        return self.cpu / self.commands


def total(results):
    return Result(*map(sum, zip(*map(astuple, results), strict=True)))


@contextmanager
def boardsvc(*flags, checkout=None):
    with (
        TemporaryDirectory() as data,
        Server("--data", data, *players.NO_GAPS, *flags, checkout=checkout) as server,
    ):
        yield server


def cpu_seconds(process):
    return sum(sum(each.cpu_times()[:2]) for each in (process, *process.children(recursive=True)))


def measure(process, play, settle, seconds):
    marks = [(play(span), time.monotonic(), cpu_seconds(process)) for span in (settle, seconds)]
    return Result(*(after - before for before, after in zip(*marks, strict=True)))


@contextmanager
def standbys(port, size):
    requests = 0

    def play(seconds):
        nonlocal requests
        if seconds >= 1:  # wrk runs for whole seconds, and leaves no backlog to settle
            options = ["-t1", f"-c{size}", f"-d{seconds:.0f}", "--timeout=30", "-s", script.name]
            url = f"http://{players.HOST}:{port}/api/robots/"
            report = subprocess.check_output(["wrk", *options, url], text=True)
            if "Non-2xx" in report or "Socket errors" in report:
                raise ConnectionError(report)
            requests += int(re.search(r"(\d+) requests in", report)[1])
        return requests

    with NamedTemporaryFile(suffix=".lua", buffering=0) as script:
        script.write(STANDBY_SCRIPT)
        yield play


def crowd_of(player, each=1):
    """The load of `each` of `player(crowd, port)` for every one of its size."""

    @contextmanager
    def load(port, size):
        def play(seconds):
            clients.play(seconds)
            return clients.commands

        with closing(crowd.Crowd()) as clients:
            for _ in range(size * each):
                clients.add(player(clients, port))
            yield play

    return load


def matches(kind, seated=crowd.seated):
    return crowd_of(lambda clients, port: seated(clients, kind, port), kind.seats)


def chess_games(elo):
    def robot(clients, port):
        number = len(clients)
        # The robots of an earlier process may still be in their games.
        return crowd.chess_robot(clients, port, Random(number), f"{os.getpid()}-{number}", elo)

    return crowd_of(robot)
