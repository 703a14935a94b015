"""A round robin of many boards, beside the same boards playing as they come.

python -m benchmarks.tournament [--entrants 64] [--spectators 30]
"""

import json
import os
import tempfile
import time
from argparse import ArgumentParser
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from threading import Event

from benchmarks.players import HOST, NO_GAPS, Client
from benchmarks.servers import Server
from tests.games.einstein.boards import answer

TOKEN = "the-operator"


def play(port, greeting):
    """One game, and the seconds that each of this board's moves waited for its `update`."""
    waits, sent = [], None
    with closing(Client(port)) as board:
        board.send(greeting)
        while (word := board.until(b",")) not in (b"win", b"lose"):
            assert word != b"abort"
            if word == b"update":
                waits += [time.perf_counter() - sent] if sent else []
                cells, sent = [int(board.until(b",")) for _ in range(12)], None
            elif word == b"move":
                board.send(answer(cells, int(board.until(b","))))
                sent = time.perf_counter()
    return waits


def begin(server, entrants):
    players = [{"name": f"Team {each}", "key": f"key {each}"} for each in range(entrants)]
    body = json.dumps({"kind": "einstein", "players": players})
    with closing(HTTPConnection(HOST, server.ports["http"])) as http:
        headers = {"Authorization": f"Bearer {TOKEN}"}
        http.request("POST", "/api/v1/operator/tournaments", body, headers)
        assert http.getresponse().status == 200


def spectate(server, over):
    """As the projector's page does."""
    since = ""
    with closing(HTTPConnection(HOST, server.ports["http"])) as http:
        while not over.wait(1):
            http.request("GET", f"/api/v1/tournaments/1?changes=true&since={since}")
            since = json.load(http.getresponse())["version"]


def measure(entrants, spectators, tournament):
    games = entrants * (entrants - 1) // 2
    with tempfile.TemporaryDirectory() as data, Server("--data", data, *NO_GAPS) as server:
        port, used, began = (
            server.ports["einstein"],
            sum(server.process.cpu_times()[:2]),
            time.time(),
        )
        with ThreadPoolExecutor(entrants + spectators) as boards:
            if tournament:
                begin(server, entrants)
                over = Event()
                watching = [boards.submit(spectate, server, over) for _ in range(spectators)]
                keys = [b"key,key %d," % each for each in range(entrants)]
                series = boards.map(lambda key: [play(port, key) for _ in keys[1:]], keys)
                played = [game for each in series for game in each]
                over.set()
                for each in watching:
                    each.result()
            else:
                played = list(boards.map(lambda _: play(port, b""), range(2 * games)))
        seconds, used = time.time() - began, sum(server.process.cpu_times()[:2]) - used
        if tournament:
            while (shown := server.get("/api/v1/tournaments/1"))["state"] != "finished":
                time.sleep(0.1)
            assert sum(row["points"] for row in shown["standings"]) == games
    waits = sorted(wait for game in played for wait in game)
    print(
        f"{'round robin' if tournament else 'as they come':<13} {games} games in {seconds:.1f} s,",
        f"{used / games * 1000:.1f} ms of CPU a game,",
        f"a move's p99 {waits[len(waits) * 99 // 100] * 1000:.0f} ms",
    )


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--entrants", type=int, default=64)
    parser.add_argument("--spectators", type=int, default=30)
    os.environ["BOARDSVC_OPERATOR_TOKEN"] = TOKEN
    arguments = parser.parse_args()
    for each in (False, True):
        measure(arguments.entrants, arguments.spectators, each)
