"""The 106 tiles, and what the indicator makes of them."""

from enum import StrEnum
from functools import cache
from typing import NamedTuple

HIGHEST = 13
NUMBERS = range(1, HIGHEST + 1)
COPIES = 2


class Color(StrEnum):
    BLACK = "black"
    BLUE = "blue"
    RED = "red"
    YELLOW = "yellow"
    JOKER = "joker"


COLORS = (Color.BLACK, Color.BLUE, Color.RED, Color.YELLOW)


class Tile(NamedTuple):
    # A tuple rather than an attrs class: the judge and the bots hash tiles all the time.
    color: Color
    number: int

    def __str__(self) -> str:
        return "joker" if self.color is Color.JOKER else f"{self.color}{self.number}"


FALSE_JOKER = Tile(Color.JOKER, 0)
NUMBERED = tuple(Tile(color, number) for number in NUMBERS for color in COLORS)
ALL_TILES = (*NUMBERED, FALSE_JOKER) * COPIES
BY_NAME = {str(tile): tile for tile in ALL_TILES}


@cache
def okey_for(indicator: Tile) -> Tile:
    """The wild tile: the next number in the indicator's colour."""
    return Tile(indicator.color, indicator.number % HIGHEST + 1)


def face(tile: Tile, okey: Tile) -> Tile:
    """What a tile that is not wild counts as."""
    return okey if tile.color is Color.JOKER else tile
