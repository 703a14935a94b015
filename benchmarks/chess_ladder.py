"""Whether `elo` means something.

`A/B` plays A against B, with colours alternated. `A` alone plays itself, and Stockfish judges each
of its moves. A player is `random`, `builtin:ELO`, `stockfish:ELO`, or `COMMAND:ELO`.
"""

import argparse
from collections import Counter
from itertools import pairwise
from random import Random
from statistics import fmean

import chess
from attrs import frozen
from twisted.application.service import MultiService
from twisted.internet.task import react

from boardsvc.core.workers import WorkerPool
from boardsvc.games.chessrobot.engines.book import Book
from boardsvc.games.chessrobot.engines.builtin import BuiltinEngine
from boardsvc.games.chessrobot.engines.computer import Computer
from boardsvc.games.chessrobot.engines.engine import Engine, Position
from boardsvc.games.chessrobot.engines.pool import EnginePool
from boardsvc.games.chessrobot.engines.probe import probe
from boardsvc.games.chessrobot.options import BUILTIN, ENGINE
from boardsvc.lab.arena.intervals import wilson

LADDER = [
    "builtin:400/random",
    "builtin:800/builtin:400",
    "builtin:1200/builtin:800",
    "stockfish:1600/builtin:1200",
    "stockfish:2000/stockfish:1600",
    "builtin:1600/builtin:1200",
    "builtin:400",
    "builtin:800",
    "builtin:1200",
    "stockfish:1600",
    "stockfish:2000",
]
THINK_SECONDS = 5  # ample, so that a busy machine gives the same figures
JUDGES_DEPTH = 8
DECISIVE = 1000  # an advantage past this counts as this, so one missed mate does not swamp a mean
BLUNDER = 300
OPENING_MOVES = 5


@frozen
class RandomMover:
    rng: Random

    async def choose(self, position: Position, elo: int) -> chess.Move:
        return self.rng.choice(list(position.board.legal_moves))


@frozen
class Player:
    engine: Engine
    elo: int


class Bench(MultiService):
    def __init__(self, reactor, options):
        super().__init__()
        self.reactor, self.options, self.rng = reactor, options, Random(options.seed)

    def pool(self, command: str, seconds: float, **limits) -> EnginePool:
        program = probe(ENGINE.parse(command), {}, None)
        pool = EnginePool(self.reactor, program, seconds, size=1, **limits)
        pool.setServiceParent(self)
        return pool

    def player(self, name: str) -> Player:
        """Each has an engine of its own, and so learns nothing from the other's searches."""
        if name == "random":
            return Player(RandomMover(self.rng), 0)
        command, _, elo = name.rpartition(":")
        workers, book = WorkerPool(self.reactor, size=1), Book(has_table=not self.options.no_book)
        workers.setServiceParent(self)
        engine = BuiltinEngine(workers, THINK_SECONDS, self.rng, book)
        if command != BUILTIN:
            engine = Computer(self.pool(command, THINK_SECONDS), engine, book, workers, self.rng)
        return Player(engine, int(elo))

    async def contest(self, pairing: str) -> str:
        ours, theirs = map(self.player, pairing.split("/"))
        tally, games = Counter(), self.options.games
        for game in range(games):
            colour = game % 2 == 0
            board = await (play(ours, theirs) if colour else play(theirs, ours))
            tally[{None: "=", colour: "+", not colour: "-"}[board.outcome().winner]] += 1
        points = tally["+"] + tally["="] / 2
        low, high = wilson(points, games)
        return (
            f"+{tally['+']} ={tally['=']} -{tally['-']}  "
            f"{points / games:.1%} (95%: {low:.0%} to {high:.0%})"
        )

    async def judgement(self, name: str) -> str:
        white, black = self.player(name), self.player(name)
        judge = self.pool("stockfish", 10, depth=JUDGES_DEPTH)
        games = [
            await losses(judge, await play(white, black, 2 * self.options.moves))
            for _ in range(self.options.games)
        ]
        early = fmean(max(game[: 2 * OPENING_MOVES]) >= BLUNDER for game in games)
        mean = fmean(loss for game in games for loss in game)
        return f"mean loss {mean:.0f} cp; an early blunder by either side in {early:.0%} of games"


async def play(white: Player, black: Player, plies: int | None = None) -> chess.Board:
    board = chess.Board()
    while board.ply() != plies and not board.is_game_over():
        player = white if board.turn == chess.WHITE else black
        position = Position.of(board)
        board.push(await player.engine.choose(position, player.elo))
    return board


async def losses(judge: Engine, game: chess.Board) -> list[int]:
    """What each half-move cost the side that made it."""
    board, scores = chess.Board(), []
    for move in [*game.move_stack, None]:
        if board.is_game_over():
            score = -DECISIVE if board.is_checkmate() else 0
        else:
            score = (await judge.analyse(Position(board, board.fen()))).score
        scores.append(max(-DECISIVE, min(score, DECISIVE)))
        if move:
            board.push(move)
    return [max(before + after, 0) for before, after in pairwise(scores)]


async def main(reactor) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trials", nargs="*", default=LADDER, metavar="PLAYER[/PLAYER]")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--moves", type=int, default=30, help="how many of a game's are judged")
    parser.add_argument("--no-book", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for trial in options.trials:
        bench = Bench(reactor, options)
        bench.startService()
        try:
            outcome = await (bench.contest if "/" in trial else bench.judgement)(trial)
        finally:
            await bench.stopService()
        print(f"{trial:32} {outcome}", flush=True)


if __name__ == "__main__":
    react(main)
