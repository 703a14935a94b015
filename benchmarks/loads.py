"""The work of each row of benchmarks.speed, done once on one server."""

import operator
import os
import pickle
import re
import select
import subprocess
import time
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from pathlib import Path
from random import Random
from tempfile import NamedTemporaryFile, TemporaryDirectory

from attrs import frozen

from benchmarks import crowd, peers, players
from benchmarks.servers import Server

WARM_UP = 2
QUIET = 0.02
STANDBY_SCRIPT = b"""wrk.method = "POST"
wrk.headers["Content-Type"] = "application/json"
wrk.body = '{"sn": 1}'
"""


@frozen
class Result:
    rate: float
    cost: float  # CPU seconds for each command, of the server and its engines
    growth: float  # bytes that the server grew by for each command, since before anyone came
    size: float  # bytes that the clients were sent for each command


@contextmanager
def boardsvc(*flags):
    with TemporaryDirectory() as data, Server("--data", data, *players.NO_GAPS, *flags) as server:
        yield server


def cpu_seconds(process):
    return sum(sum(each.cpu_times()[:2]) for each in (process, *process.children(recursive=True)))


def measure(process, play, seconds):
    """`play(seconds)` gives the counts so far of commands and of bytes received."""
    empty = process.memory_info().rss
    before, after = (
        (*play(span), time.monotonic(), cpu_seconds(process)) for span in (WARM_UP, seconds)
    )
    growth = (process.memory_info().rss - empty) / after[0]
    commands, received, elapsed, cpu = map(operator.sub, after, before)
    return Result(commands / elapsed, cpu / commands, growth, received / commands)


class Load:
    """`size` clients or matches at once, against ours or against `peer`."""

    port = "http"

    def ours(self, size, seconds):
        with boardsvc() as server, self.clients(server.ports[self.port], size) as play:
            return measure(server.process, play, seconds)

    def theirs(self, size, seconds):
        with self.peer() as (process, port), self.clients(port, size) as play:
            play(WARM_UP)  # it is still starting
            return measure(process, play, seconds)

    def peer(self):
        return peers.flask()

    @contextmanager
    def clients(self, port, size):
        def play(seconds):
            clients.play(seconds)
            return clients.commands, clients.received

        with closing(crowd.Crowd()) as clients:
            for player in self.players(clients, port, size):
                clients.add(player)
            yield play


class Standbys(Load):
    @contextmanager
    def clients(self, port, size):
        counts = [0, 0]

        def play(seconds):
            options = ["-t1", f"-c{size}", f"-d{seconds:.0f}", "--timeout=30", "-s", script.name]
            url = f"http://{players.HOST}:{port}/api/robots/"
            report = subprocess.check_output(["wrk", *options, url], text=True)
            if "Non-2xx" in report or "Socket errors" in report:
                raise ConnectionError(report)
            requests, size_read, unit = re.search(
                r"(\d+) requests in \S+ ([\d.]+)([KMG]?)B read", report
            ).groups()
            counts[0] += int(requests)
            counts[1] += float(size_read) * 1024 ** " KMG".index(unit or " ")
            return counts

        with NamedTemporaryFile(suffix=".lua", buffering=0) as script:
            script.write(STANDBY_SCRIPT)
            yield play


class ChessMoves(Load):
    def __init__(self, elo):
        self._elo = elo

    def players(self, clients, port, size):
        # The robots of an earlier process may still be in their games.
        return [
            crowd.chess_robot(clients, port, Random(n), f"{os.getpid()}-{n}", self._elo)
            for n in range(size)
        ]


class Matches(Load):
    def __init__(self, port, kind):
        self.port = port
        self._kind = kind

    def players(self, clients, port, size):
        return [crowd.seated(clients, self._kind, port) for _ in range(size * self._kind.seats)]

    @contextmanager
    def peer(self):
        with TemporaryDirectory() as folder:
            (path := Path(folder, "script")).write_bytes(self._script)
            with peers.bare(path) as peer:
                yield peer

    @cached_property
    def _script(self):
        """One game on boardsvc: the greeting, and what each seat hears at each step."""
        with boardsvc("--seed", 1) as server, ExitStack() as stack:
            seats, greeting, steps = {}, b"", []
            for _ in range(self._kind.seats):
                client = stack.enter_context(crowd.connect(server.ports[self.port]))
                seats[client] = player = self._kind()
                if player.opening:
                    greeting = _hear(client)
                    client.send(player.opening)
                steps.append(list(map(_hear, seats)))
            while True:
                for (client, player), data in zip(seats.items(), steps[-1], strict=True):
                    if command := player.answer(data):
                        client.send(command)
                if player.over:
                    return pickle.dumps((greeting, steps))
                steps.append(list(map(_hear, seats)))


def _hear(client):
    data = client.recv(65536)
    while select.select([client], [], [], QUIET)[0] and (more := client.recv(65536)):
        data += more
    return data
