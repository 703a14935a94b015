"""The three levels of play."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from random import Random

from boardsvc.core.strategy import BotLevel, Strategy
from boardsvc.games.einstein.bot.race import chance_to_win, field_of, steps_to_go
from boardsvc.games.einstein.bot.search import OutOfTime, Search
from boardsvc.games.einstein.rules import Cells, Game, Move, Side, after_move, victory

THINKING_TIME = 0.1
# Each depth takes several times as long as all before it, so a late one is not worth starting.
LAST_START = 0.3
# For each depth: a move whose chance is further than this behind the best is searched no deeper.
MARGINS = (0.10, 0.05, 0.03, 0.02, 0.01, 0.01, 0.01, 0.01)
EASY_CARELESSNESS = 0.6


def choose_move(
    cells: Cells,
    moves: Sequence[Move],
    level: BotLevel,
    seed: int,
    now: Callable[[], float] = time.monotonic,
) -> Move:
    """One of `moves`. Only the hard level looks at the time, and only the easy one at `seed`."""
    if move := obvious_move(cells, moves):
        return move
    if level is BotLevel.HARD:
        return _deepen(cells, moves, now)
    random = Random(seed)
    if level is BotLevel.EASY and random.random() < EASY_CARELESSNESS:
        return random.choice(moves)
    return _best_in_a_race(cells, moves)


def obvious_move(cells: Cells, moves: Sequence[Move]) -> Move | None:
    """The only move, or one that wins."""
    for move in moves:
        if len(moves) == 1 or victory(
            after_move(cells, move.piece, move.cell), Side.of(move.piece)
        ):
            return move
    return None


def _choose(game: Game, moves: Sequence[Move], level: BotLevel, seed: int) -> Move:
    return choose_move(game.cells, moves, level, seed)


def _nearest_to_goal(game: Game, moves: Sequence[Move]) -> Move:
    return min(moves, key=lambda move: steps_to_go(Side.of(move.piece), move.cell))


STRATEGY = Strategy(_choose, _nearest_to_goal, lambda game, moves: obvious_move(game.cells, moves))


def _best_in_a_race(cells: Cells, moves: Sequence[Move]) -> Move:
    def their_chance(move: Move) -> float:
        side, after = Side.of(move.piece), after_move(cells, move.piece, move.cell)
        return chance_to_win(field_of(after, side.opponent), field_of(after, side))

    return min(moves, key=their_chance)


def _deepen(cells: Cells, moves: Sequence[Move], now: Callable[[], float]) -> Move:
    started = now()
    search = Search(cells, lambda: now() - started > THINKING_TIME)
    with suppress(OutOfTime):
        for depth, margin in enumerate(MARGINS, 1):
            chances = {move: search.chance_after(move, depth) for move in moves}
            ranked = sorted(moves, key=chances.__getitem__, reverse=True)
            best = chances[ranked[0]]
            moves = [move for move in ranked if chances[move] >= best - margin]
            if len(moves) == 1 or best in (0, 1) or now() - started > LAST_START * THINKING_TIME:
                break
    return moves[0]
