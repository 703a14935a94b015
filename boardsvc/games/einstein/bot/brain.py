"""The three levels of play."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count
from random import Random

from boardsvc.core.strategy import BotLevel, Strategy
from boardsvc.games.einstein.bot.race import steps_to_go
from boardsvc.games.einstein.bot.search import OutOfTime, Search
from boardsvc.games.einstein.rules import Cells, Game, Move, Side, after_move, victory

THINKING_TIME = 0.1
# Each depth takes several times as long as all before it, so a late one is not worth starting.
LAST_START = 0.3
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
    return _at_a_glance(cells, moves)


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


def _at_a_glance(cells: Cells, moves: Sequence[Move]) -> Move:
    return max(moves, key=Search(cells, 1, lambda: False).chance_after)


def _deepen(cells: Cells, moves: Sequence[Move], now: Callable[[], float]) -> Move:
    started = now()
    best = _at_a_glance(cells, moves)
    with suppress(OutOfTime):
        for depth in count(2):
            if now() - started > LAST_START * THINKING_TIME:
                break
            search = Search(cells, depth, lambda: now() - started > THINKING_TIME)
            # The last depth's choice goes first. It wins ties, and once it has been searched,
            # whatever beats it is better even if time runs out before the rest.
            rivals = [move for move in moves if move != best]
            best_chance = search.chance_after(best)
            for move in rivals:
                if (chance := search.chance_after(move)) > best_chance:
                    best, best_chance = move, chance
            if best_chance in (0, 1) or search.reached_every_end:
                break
    return best
