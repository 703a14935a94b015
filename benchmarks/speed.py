"""Commands a second for chess, EinStein and Okey, each beside what a user might pick instead.

It needs the `bench` extra, wrk, Stockfish, PostgreSQL and Node.js 22, and fails on a missed target.
"""

import argparse
import resource
import sys
from collections.abc import Callable
from contextlib import ExitStack, contextmanager
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from attrs import evolve, frozen

from benchmarks import crowd, loads, peers, players
from benchmarks.nuisance import p99, reply_times, spell
from benchmarks.peers import clients

WARM_UP = 2
WARM_UP_NODE = 6  # for its compiler
SETTLE = 0.3
P99_TARGET = 20
#: The most CPU time that a command may take, against that of the version `--beside`.
BESIDE_TARGET = 1.05
PACKAGES = "@colyseus/core@0.18 @colyseus/ws-transport@0.18 express boardgame.io@0.50 bgio-postgres"


@frozen
class Ours:
    port: str
    load: Callable
    #: The least rate, against each peer's.
    targets: dict[str, float]
    checkout: Path | None = None
    warm_up = WARM_UP

    @contextmanager
    def serve(self):
        with loads.boardsvc(checkout=self.checkout) as server:
            yield server.process, server.ports[self.port]


@frozen
class Peer:
    serve: Callable
    load: Callable
    warm_up: int = WARM_UP


@frozen
class Row:
    title: str
    size: int
    servers: dict[str, Ours | Peer]


def beside_flask(title, load, target):
    servers = {"boardsvc": Ours("http", load, {"Flask": target}), "Flask": Peer(peers.flask, load)}
    return Row(title, 32, servers)


def on_both_wires(kind, tcp_targets, websocket_targets):
    by_websocket = loads.matches(kind, crowd.seated_by_websocket)
    return {
        "TCP": Ours(kind.game, loads.matches(kind), tcp_targets),
        "WebSocket": Ours("http", by_websocket, websocket_targets),
    }


def rows(packages):
    einstein = on_both_wires(crowd.Board, {"Colyseus": 0.85}, {"Colyseus": 0.65})
    if packages:
        seats, tables = loads.crowd_of(clients.colyseus, 2), loads.crowd_of(clients.boardgame_io)
        for name, serve, load in (
            ("Colyseus", peers.colyseus, seats),
            ("boardgame.io", peers.boardgame_io, tables),
            ("boardgame.io, PostgreSQL", partial(peers.boardgame_io, stored=True), tables),
        ):
            einstein[name] = Peer(partial(serve, packages), load, WARM_UP_NODE)
    return {
        "einstein": Row("EinStein, 200 matches", 200, einstein),
        "okey": Row("Okey, 200 matches", 200, on_both_wires(crowd.OkeyPlayer, {}, {})),
        "standby": beside_flask("robot standby, 32 connections", loads.standbys, 1.5),
        "chess-1500": beside_flask("chess, 32 games, elo 1500", loads.chess_games(1500), 1.3),
        "chess-2400": beside_flask("chess, 32 games, elo 2400", loads.chess_games(2400), 1.5),
    }


def in_turns(servers, size, options):
    """Each server's rounds. They take turns, so that a noisy minute falls on all alike."""
    with ExitStack() as stack:
        running = {}
        for name, server in servers.items():
            process, port = stack.enter_context(server.serve())
            play = stack.enter_context(server.load(port, size))
            play(0.01)  # it may still be starting
            play(server.warm_up)
            process.suspend()
            stack.callback(process.resume)
            running[name] = process, play
        rounds = {name: [] for name in servers}
        for _ in range(options.rounds):
            for name, (process, play) in running.items():
                process.resume()
                rounds[name].append(loads.measure(process, play, SETTLE, options.seconds))
                process.suspend()
    return rounds


def bystander_p99s(load, size, seconds):
    """Of a game of EinStein, without and with the load."""

    def play(port):
        with load(port, size) as play_for:
            play_for(WARM_UP + seconds * 2)

    with loads.boardsvc() as server:
        replies = reply_times(players.einstein, server.ports)
        calm = spell(replies, seconds)
        process = get_context("fork").Process(target=play, args=(server.ports["http"],))
        process.start()
        spell(replies, WARM_UP)
        loaded = spell(replies, seconds)
        if not process.is_alive():
            sys.exit("the load stopped early")
        process.kill()
        process.join()
    return p99(calm), p99(loaded)


def compare(row, options):
    """Print the row, and yield each target that it missed."""

    def ratio(figure, name, other):
        return getattr(totals[name], figure) / getattr(totals[other], figure)

    print(row.title, flush=True)
    ours = {name: each for name, each in row.servers.items() if isinstance(each, Ours)}
    others = {f"{name}, beside": evolve(ours[name], checkout=options.beside) for name in ours}
    rounds = in_turns(row.servers | (others if options.beside else {}), row.size, options)
    totals = {name: loads.total(results) for name, results in rounds.items()}
    for name, results in rounds.items():
        rates = [each.rate for each in results]
        print(
            f"  {name:26}{totals[name].rate:8,.0f}/s ({min(rates):,.0f} to {max(rates):,.0f}), "
            f"{totals[name].cost * 1e6:,.0f} µs of CPU each"
        )
    for name, server in ours.items():
        for peer in (each for each in row.servers if each not in ours):
            print(f"  {name}: {(rate := ratio('rate', name, peer)):.2f}x the rate of {peer}")
            if rate < server.targets.get(peer, 0):
                yield f"{name} under {server.targets[peer]}x {peer}"
        if options.beside:
            cost = ratio("cost", name, f"{name}, beside")
            print(f"  {name}: {cost:.2f}x the CPU time of {options.beside}")
            if cost > BESIDE_TARGET:
                yield f"{name} over {BESIDE_TARGET}x the time of {options.beside}"
    if row.title.startswith("chess"):
        calm, loaded = bystander_p99s(ours["boardsvc"].load, row.size, options.seconds * 3)
        print(f"  EinStein's p99 is {calm:.1f} ms alone and {loaded:.1f} ms meanwhile")
        if loaded - calm >= P99_TARGET:
            yield f"p99 up by {P99_TARGET} ms or more"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--row", action="append", choices=rows(None), help="by default, all")
    parser.add_argument(
        "--packages",
        type=Path,
        metavar="FOLDER",
        help=f"where `npm install {PACKAGES}` has been run. Without it those peers are left out",
    )
    parser.add_argument(
        "--beside", type=Path, metavar="CHECKOUT", help="also another version of boardsvc"
    )
    parser.add_argument("--seconds", type=int, default=1, help="of each round")
    parser.add_argument("--rounds", type=int, default=7, help="the mean is shown")
    options = parser.parse_args()

    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    every = rows(options.packages)
    names = options.row or every
    missed = [f"{name}: {miss}" for name in names for miss in compare(every[name], options)]
    return "missed: " + "; ".join(missed) if missed else None


if __name__ == "__main__":
    sys.exit(main())
