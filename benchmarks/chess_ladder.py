"""Whether `elo` means something: each rung plays the one below it, with colours alternated."""

import argparse
from collections import Counter
from random import Random

import chess
from attrs import frozen
from twisted.application.service import MultiService
from twisted.internet.task import react

from boardsvc.cli.arena.intervals import wilson
from boardsvc.core.workers import WorkerPool
from boardsvc.games.chessrobot.engines.builtin import BuiltinEngine
from boardsvc.games.chessrobot.engines.pool import EnginePool
from boardsvc.games.chessrobot.engines.strength import Opponent
from boardsvc.games.chessrobot.options import THINK, find_stockfish

LADDER = [
    "stockfish:400/random",
    "stockfish:800/stockfish:400",
    "stockfish:1200/stockfish:800",
    "stockfish:1600/stockfish:1200",
    "stockfish:2000/stockfish:1600",
    "builtin:800/builtin:400",
    "builtin:1200/builtin:800",
    "builtin:1600/builtin:1200",
    "builtin:1200/stockfish:1200",
    "builtin:3200/random",
]


@frozen
class RandomMover:
    rng: Random

    async def choose(self, board: chess.Board, elo: int) -> chess.Move:
        return self.rng.choice(list(board.legal_moves))


@frozen
class Player:
    opponent: Opponent
    elo: int


def hire(name: str, reactor, services: MultiService, rng: Random) -> Player:
    """Each player has an engine of its own, and so learns nothing from the other's searches."""
    kind, _, elo = name.partition(":")
    match kind:
        case "random":
            return Player(RandomMover(rng), 0)
        case "builtin":
            workers = WorkerPool(reactor, size=1)
            workers.setServiceParent(services)
            return Player(BuiltinEngine(workers, THINK.default, rng), int(elo))
        case "stockfish" if program := find_stockfish():
            pool = EnginePool(reactor, program, THINK.default, rng, size=1)
            pool.setServiceParent(services)
            return Player(pool, int(elo))
    raise SystemExit(f"{kind} is not an engine that is installed")


async def winner(white: Player, black: Player) -> Player | None:
    board = chess.Board()
    while (outcome := board.outcome()) is None:
        player = white if board.turn == chess.WHITE else black
        board.push(await player.opponent.choose(board, player.elo))
    return {chess.WHITE: white, chess.BLACK: black, None: None}[outcome.winner]


async def measure(reactor, pairing: str, games: int, rng: Random) -> str:
    services = MultiService()
    ours, theirs = (hire(name, reactor, services, rng) for name in pairing.split("/"))
    services.startService()
    tally: Counter[str] = Counter()
    try:
        for game in range(games):
            won = await (winner(theirs, ours) if game % 2 else winner(ours, theirs))
            tally["=" if won is None else "+" if won is ours else "-"] += 1
    finally:
        await services.stopService()
    points = tally["+"] + tally["="] / 2
    low, high = wilson(points, games)
    return (
        f"{pairing:32} +{tally['+']} ={tally['=']} -{tally['-']}  "
        f"{points / games:.1%} (95%: {low:.0%} to {high:.0%})"
    )


async def main(reactor) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairings", nargs="*", default=LADDER, metavar="ENGINE:ELO/ENGINE:ELO")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for pairing in options.pairings:
        print(await measure(reactor, pairing, options.games, Random(options.seed)), flush=True)


if __name__ == "__main__":
    react(main)
