"""Okey on one node and on two, and what a move costs the nodes and the database.

Every player moves as soon as it may. A move is a draw or a throw. It starts its own PostgreSQL.
"""

import argparse
import re
import selectors
import socket
import tempfile
import time
from collections.abc import Sequence
from contextlib import ExitStack
from statistics import median

import orjson
import psutil

from benchmarks.servers import Server
from tests.support.postgres import Postgres, query

FLAGS = ("--okey-gap", 0, "--okey-turn-timeout", 0, "--chess-engine", "builtin")
WARM_UP = 1.0
COLUMNS = (
    "moves/s",
    "node CPU ms/move",
    "database CPU ms/move",
    "ms/commit",
    "moves/commit",
    "log bytes/move",
    "stored bytes/move",
)


class Player:
    """Draws, throws what it drew, and meets its table in a new room when a game is over."""

    def __init__(self, port: int, table: list["Player"]) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.moves = 0
        self._table = table
        self._unread = b""
        self._free = True

    def say(self, action: str, command: str, **fields: object) -> None:
        self.socket.sendall(orjson.dumps({"action": action, "command": command, **fields}) + b"\n")

    def open_room(self) -> None:
        if all(player._free for player in self._table):
            for player in self._table:
                player._free = False
            self._table[0].say("room", "create")

    def read(self) -> None:
        *lines, self._unread = (self._unread + self.socket.recv(65536)).split(b"\n")
        for line in lines:
            match message := orjson.loads(line):
                case {"reply": 1, "action": "get"}:
                    self._room, self._hand = message["game_id"], message["hand"]
                    self.say("game", "draw", game_id=self._room)
                case {"reply": 1, "action": "throw"}:
                    self.moves += 2
                    self.say("game", "throw", game_id=self._room, hand=self._hand)
                case {"player_id": 1}:
                    for friend in self._table[1:]:
                        friend.say("room", "join", game_id=message["game_id"])
                case {"action": "end"}:
                    self._free = True
                    self.open_room()
                case {"error": error}:
                    raise SystemExit(error)


def cpu(process: psutil.Process) -> float:
    times = [each.cpu_times() for each in (process, *process.children())]
    return sum(each.user + each.system for each in times) + sum(times[0][2:4])


def commits(node: Server) -> list[float]:
    """Their seconds in all, and their count."""
    metrics = node.text("/metrics")
    return [float(re.findall(rf"commit_seconds_{n} (\S+)", metrics)[0]) for n in ("sum", "count")]


def measure(
    postgres: Postgres | None, count: int, apart: bool, tables: int, seconds: float
) -> Sequence[float]:
    """With `apart`, three of a table's four players are passed through from the other node."""
    with ExitStack() as stack:
        url = postgres and postgres.new_database()
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        where = ("--database", url) if url else ("--data", folder)
        nodes = [stack.enter_context(Server(*where, *FLAGS)) for _ in range(count)]
        selector, players = stack.enter_context(selectors.DefaultSelector()), []
        for number in range(tables):
            table: list[Player] = []
            for seat in range(4):
                node = nodes[(number + (apart and seat > 0)) % count]
                table.append(Player(node.ports["okey"], table))
                selector.register(stack.enter_context(table[-1].socket), 1, table[-1])
            players += table
        for host in players[::4]:
            host.open_room()

        def play(seconds: float) -> list[float]:
            end = time.perf_counter() + seconds
            while time.perf_counter() < end:
                for key, _ in selector.select(0.1):
                    key.data.read()
            sizes = "SELECT pg_current_wal_lsn() - '0/0', pg_database_size(current_database())"
            return [
                time.perf_counter(),
                sum(player.moves for player in players),
                sum(cpu(node.process) for node in nodes),
                cpu(postgres.process) if postgres else 0,
                *map(sum, zip(*map(commits, nodes), strict=True)),
                *map(float, query(url, sizes)[0] if url else (0, 0)),
            ]

        deadline = time.monotonic() + 60
        while not all(player.moves for player in players):
            play(WARM_UP)
            if time.monotonic() > deadline:
                raise SystemExit("some tables never began")
        before, after = play(WARM_UP), play(seconds)
    taken, moves, node_cpu, database_cpu, committing, commit_count, log, stored = (
        end - start for start, end in zip(before, after, strict=True)
    )
    return (
        moves / taken,
        1000 * node_cpu / moves,
        1000 * database_cpu / moves,
        1000 * committing / commit_count,
        moves / commit_count,
        log / moves,
        stored / moves,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=40)
    parser.add_argument("--seconds", type=float, default=6)
    parser.add_argument("--rounds", type=int, default=3)
    given = parser.parse_args()
    postgres = Postgres()
    setups = {
        "one process, SQLite": (None, 1, False, given.tables),
        "one node": (postgres, 1, False, given.tables),
        "two nodes": (postgres, 2, False, given.tables),
        "two nodes, passing through": (postgres, 2, True, given.tables),
        "one node, one table": (postgres, 1, False, 1),
    }
    try:
        rounds = [
            [measure(*setup, given.seconds) for setup in setups.values()]
            for _ in range(given.rounds)
        ]
    finally:
        postgres.remove()
    print("| |", " | ".join(COLUMNS), "|")
    for name, runs in zip(setups, zip(*rounds, strict=True), strict=True):
        medians = map(median, zip(*runs, strict=True))
        cells = [f"{value:,.0f}" if value >= 20 else f"{value:.2f}" for value in medians]
        print(f"| {name} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main()
