"""What the network is told about one side's pieces.

Most of it comes from the race tables, so the network has only to learn what captures change.
"""

from functools import cache
from typing import NamedTuple

from boardsvc.games.einstein.bot.race import PLACES, run_of
from boardsvc.games.einstein.rules import LAST_CELL, SIZE

#: Amounts are whole numbers, and this one stands for 1.
ONE = 64

CELLS = LAST_CELL + 1
TURNS = 10

# Where each group of inputs begins. The first four have an input for each cell.
_MOVED_BY_ROLLS = 0  # six groups: for a piece that one roll can move, that two can...
_TURNS_LOST_IF_CAPTURED = 6 * CELLS
_TURNS_SAVED_IF_CAPTURED = 7 * CELLS
_TURNS_SAVED_BY_A_STEP = 8 * CELLS
_RACE = 9 * CELLS
INPUTS = _RACE + TURNS + 2


class Feature(NamedTuple):
    input: int
    amount: int


@cache
def piece_features(field: int, number: int) -> tuple[Feature, Feature, Feature]:
    """Of a living piece. Its cell is to be added to each input."""
    steps = [field // place % SIZE for place in PLACES]
    below = max((other for other in range(number) if steps[other]), default=-1)
    above = min((other for other in range(number + 1, 6) if steps[other]), default=6)
    rolls = above - below - 1

    turns = run_of(field).mean_turns
    without = field - steps[number] * PLACES[number]
    lost = run_of(without).mean_turns - turns if without else 0
    after_step = run_of(field - PLACES[number]).mean_turns if steps[number] > 1 else 0
    return (
        Feature(_MOVED_BY_ROLLS + (rolls - 1) * CELLS, ONE),
        Feature(
            _TURNS_LOST_IF_CAPTURED if lost > 0 else _TURNS_SAVED_IF_CAPTURED,
            round(ONE * abs(lost)),
        ),
        Feature(_TURNS_SAVED_BY_A_STEP, round(ONE * (turns - after_step) / 2)),
    )


def race_features(field: int) -> list[Feature]:
    """A constant, the turns that the side needs, and its chance of being home after each."""
    run = run_of(field)
    still_out = (*run.still_out[1:], *[0.0] * TURNS)[:TURNS]
    amounts = [1, run.mean_turns / 2 - 2, *[0.5 - chance for chance in still_out]]
    return [Feature(_RACE + index, round(ONE * amount)) for index, amount in enumerate(amounts)]
