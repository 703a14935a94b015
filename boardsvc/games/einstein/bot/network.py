"""A small neural network that says who is ahead. `benchmarks.einstein_training` makes its weights.

It has one layer of rectified units. The even ones less the odd ones give the log-odds that the
side to roll wins. A unit's input is a sum of one term for each side, so a search works out each
side's terms once, however many positions that side is part of.

Python is slow at loops and fast at long integers. So a vector, with a number for each unit, is one
integer with a lane of bits for each, and one addition adds every lane.
"""

import json
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from math import exp
from typing import NewType

from boardsvc.games.einstein.bot.features import INPUTS, ONE, piece_features, race_features
from boardsvc.games.einstein.rules import DEAD

UNITS = 128
#: Weights are whole numbers, and this one stands for 1.
WEIGHT_ONE = 8192
#: So are log-odds.
ODDS_ONE = ONE * WEIGHT_ONE
#: A row of weights for each input of the side to roll, and then for each of the other side.
WEIGHTS = files(__package__) / "weights.json"

Vector = NewType("Vector", int)

_LANE = 28
_TOP_BITS = sum(1 << (_LANE * (unit + 1) - 1) for unit in range(UNITS))
# 2 ** _LANE is -1 by this modulus, so a remainder is the even lanes less the odd ones.
_MODULUS = (1 << _LANE) + 1
_HALF = _MODULUS // 2


def terms(cells: Sequence[int], field: int, to_roll: bool) -> Vector:
    """What a side adds to each unit. `cells` are its own six, seen as red sees them."""
    rows, total = _rows(to_roll), _race_terms(field, to_roll)
    for number, cell in enumerate(cells):
        if cell != DEAD:
            for first_input, amount in piece_features(field, number):
                total += amount * rows[first_input + cell]
    # With half of its range added, a lane has its top bit set unless it is negative.
    return Vector(total + _TOP_BITS if to_roll else total)


def log_odds(to_roll: Vector, other: Vector) -> int:
    lanes = to_roll + other
    positive = lanes & _TOP_BITS
    rectified = lanes & (positive - (positive >> (_LANE - 1)))
    return (rectified % _MODULUS + _HALF) % _MODULUS - _HALF


def chance(odds: float) -> float:
    return 1 / (1 + exp(-odds / ODDS_ONE))


@lru_cache(maxsize=1 << 12)
def _race_terms(field: int, to_roll: bool) -> int:
    rows = _rows(to_roll)
    return sum(amount * rows[index] for index, amount in race_features(field))


@cache
def _rows(to_roll: bool) -> list[int]:
    rows = json.loads(WEIGHTS.read_bytes())
    return [
        sum(weight << (_LANE * unit) for unit, weight in enumerate(row))
        for row in (rows[:INPUTS] if to_roll else rows[INPUTS:])
    ]
