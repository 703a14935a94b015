"""Who would win if the two sides raced for their goals and nothing were captured.

All that matters of a side is then how many steps each piece has to go. That is its *field*: six
digits in base 5, with 0 for a dead piece. There are 15,625, each worked out when first needed.
"""

from functools import cache
from itertools import zip_longest
from operator import mul
from typing import NamedTuple

from boardsvc.games.einstein.rules import DEAD, SIZE, Cells, Side

#: What one step of each of a side's pieces counts for in its field.
PLACES: tuple[int, ...] = tuple(SIZE**number for number in range(6))


class Run(NamedTuple):
    """How long a field takes to bring a piece home. Of two, the lesser is the better."""

    mean_turns: float
    #: The chance of not being home after 0, 1, 2... turns, for as long as there is one.
    still_out: tuple[float, ...]


_HOME = Run(0.0, ())


@cache
def steps_to_go(side: Side, cell: int) -> int:
    return max(divmod(abs(side.goal - cell), SIZE))


def field_of(cells: Cells, side: Side) -> int:
    return sum(
        place * steps_to_go(side, cells[piece])
        for place, piece in zip(PLACES, side.pieces, strict=True)
        if cells[piece] != DEAD
    )


def chance_to_win(to_roll: int, other: int) -> float:
    """For the field `to_roll`, which wins if it needs no more turns than `other`."""
    chance: float = sum(map(mul, _arrivals(to_roll), run_of(other).still_out))
    return chance


@cache
def _arrivals(field: int) -> tuple[float, ...]:
    """The chance of coming home on turn 1, 2, 3..."""
    out = run_of(field).still_out
    return tuple(before - after for before, after in zip_longest(out, out[1:], fillvalue=0.0))


@cache
def run_of(field: int) -> Run:
    by_roll: list[Run] = []
    for number, place in enumerate(PLACES):
        if steps := field // place % SIZE:
            run = _HOME if steps == 1 else run_of(field - place)
            # The rolls of the dead pieces below this one may move it, or the one before them.
            by_roll += [min([run, *by_roll[-1:]])] * (number - len(by_roll))
            by_roll.append(run)
    by_roll += by_roll[-1:] * (6 - len(by_roll))
    turns = zip_longest(*[run.still_out for run in by_roll], fillvalue=0.0)
    still_out = (1.0, *[sum(chances) / 6 for chances in turns])
    return Run(sum(still_out), still_out)
