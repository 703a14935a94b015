"""The geometry of a map that wraps: steps, sight and the direction of a sound."""

import math
from enum import IntEnum
from functools import cache, lru_cache
from typing import TypeAlias

from attrs import frozen

# Tiles are numbered row by row, from (0, 0).
Tile: TypeAlias = int


class Orientation(IntEnum):
    NORTH = 1
    EAST = 2
    SOUTH = 3
    WEST = 4


RIGHT_OF = {facing: Orientation(facing % 4 + 1) for facing in Orientation}
LEFT_OF = {right: facing for facing, right in RIGHT_OF.items()}
AHEAD = {
    Orientation.NORTH: (0, -1),
    Orientation.EAST: (1, 0),
    Orientation.SOUTH: (0, 1),
    Orientation.WEST: (-1, 0),
}


@frozen
class Grid:
    width: int
    height: int
    south: int = 1  # what a step to the south adds to y

    @property
    def size(self) -> int:
        return self.width * self.height

    def contains(self, x: int, y: int) -> bool:
        return 0 <= x < self.width and 0 <= y < self.height

    def tile(self, x: int, y: int) -> Tile:
        return y % self.height * self.width + x % self.width

    def position(self, tile: Tile) -> tuple[int, int]:
        return tile % self.width, tile // self.width

    def step(self, tile: Tile, facing: Orientation) -> Tile:
        y, x = divmod(tile, self.width)
        dx, dy = AHEAD[facing]
        return (y + dy * self.south) % self.height * self.width + (x + dx) % self.width

    def sight(self, tile: Tile, facing: Orientation, level: int) -> tuple[Tile, ...]:
        """The tiles that a player sees: its own, then each row ahead from left to right."""
        width, height, south = self.width, self.height, self.south
        y, x = divmod(tile, width)
        return tuple(
            [(y + dy * south) % height * width + (x + dx) % width for dx, dy in cone(facing, level)]
        )

    def direction(self, hearer: Tile, facing: Orientation, source: Tile) -> int:
        """Where a sound comes from: 1 is ahead, and 2 to 8 go round by the left; 0 is here."""
        if hearer == source:
            return 0
        width, height = self.width, self.height
        # Of two equally short ways, these give the negative one.
        dx = (source % width - hearer % width + width // 2) % width - width // 2
        dy = (source // width - hearer // width + height // 2) % height - height // 2
        return _as_faced(_sector(dx, dy * self.south), facing)


@cache
def cone(facing: Orientation, level: int) -> tuple[tuple[int, int], ...]:
    """The offsets of the tiles in sight, in the order of a `Look`."""
    ahead_x, ahead_y = AHEAD[facing]
    right_x, right_y = AHEAD[RIGHT_OF[facing]]
    return tuple(
        (row * ahead_x + side * right_x, row * ahead_y + side * right_y)
        for row in range(level + 1)
        for side in range(-row, row + 1)
    )


def pushed_from(push: Orientation, facing: Orientation) -> int:
    """The direction of the tile that a pushed player came from, however small the map."""
    dx, dy = AHEAD[push]
    return _as_faced(_sector(-dx, -dy), facing)


@lru_cache(maxsize=4096)
def _sector(dx: int, dy: int) -> int:
    """Eighths of a turn from north, anticlockwise. No tile lies on a border between two."""
    return round(math.atan2(-dx, -dy) / (math.pi / 4))


def _as_faced(sector: int, facing: Orientation) -> int:
    return (sector + 2 * (facing - Orientation.NORTH)) % 8 + 1
