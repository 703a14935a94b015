"""The arithmetic of winning: who must rise next, who is missing, and what it will take."""

from collections.abc import Sequence
from functools import cache

from boardsvc.core.strategy import BotLevel
from boardsvc.games.zappy.rules.elevation import NEEDS, PLAYERS_TO_WIN, TOP_LEVEL
from boardsvc.games.zappy.rules.resources import EMPTY_PILE, Pile
from boardsvc.games.zappy.rules.settings import MEAL_TICKS

#: Enough to live through a ritual and find more afterwards.
FOOD_RESERVE = 5

#: The level past which a team holds no ritual of its own.
GOALS = {BotLevel.EASY: 3, BotLevel.NORMAL: 6, BotLevel.HARD: TOP_LEVEL}

_TICKS_A_LEVEL = 360  # a ritual, and laying out its stones


def next_to_rise(levels: Sequence[int]) -> int | None:
    """The highest level whose players can win by rising, joined by those they catch up with."""
    for start in range(TOP_LEVEL, 0, -1):
        party = 0
        for level in range(start, TOP_LEVEL):
            party += levels.count(level)
            if party < NEEDS[level].players:
                break
        else:
            if party + levels.count(TOP_LEVEL) >= PLAYERS_TO_WIN:
                return start
    return None


def players_missing(levels: Sequence[int]) -> int:
    """How many must be born before the team can win. Nobody can climb past level 2 alone."""
    missing = 0
    while next_to_rise([*levels, *[1] * missing]) is None:
        missing += 1
    return missing


@cache
def stones_to_top(level: int) -> Pile:
    rituals = [NEEDS[each].stones for each in range(level, TOP_LEVEL)]
    return tuple(map(sum, zip(EMPTY_PILE, *rituals, strict=True)))


def food_to_top(level: int, journey_ticks: int) -> int:
    """For each player: enough to meet, and then to hold every remaining ritual in a row."""
    return FOOD_RESERVE + (journey_ticks + (TOP_LEVEL - level) * _TICKS_A_LEVEL) // MEAL_TICKS
