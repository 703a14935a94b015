"""A Zappy world as text, or as an image. North is up."""

from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from boardsvc.games.zappy.rules.grid import Grid, Orientation
from boardsvc.games.zappy.rules.resources import Pile, Resource
from boardsvc.games.zappy.rules.world import World

TILE_PIXELS = 24
MAX_PIXELS = 2400  # on a side; the tiles of a larger map shrink

_ARROWS = dict(zip(Orientation, "^>v<", strict=True))
_GROUND, _LINES, _RITUAL = (28, 36, 32), (44, 54, 48), (96, 84, 24)
_RESOURCE_COLORS = (
    *((110, 200, 90), (200, 200, 200), (90, 200, 200), (230, 200, 80)),
    *((220, 130, 200), (230, 140, 70), (160, 120, 255)),
)
_TEAM_COLORS = ((235, 80, 70), (80, 140, 255), (250, 220, 90), (255, 255, 255), (190, 110, 240))


def as_text(world: World) -> str:
    """A tile shows a player as an arrow and its level, or else `f` for food and `*` for stones."""
    grid = world.grid
    tiles = [
        ("f" if pile[0] else ".") + ("*" if any(pile[1:]) else " ") for pile in world.floor.piles
    ]
    players = []
    for player in world.players.values():
        tiles[player.tile] = f"{_ARROWS[player.facing]}{player.level}"
        place, food = grid.position(player.tile), player.inventory[Resource.FOOD]
        players.append(f"{player}: level {player.level} at {place}, {food} food")
    rows = [" ".join(tiles[y * grid.width : (y + 1) * grid.width]).rstrip() for y in _rows(grid)]
    winner = f", {world.winner.name} won" if world.winner else ""
    return "\n".join([f"tick {world.tick}{winner}", *rows, *players])


def as_image(world: World) -> NDArray[np.uint8]:
    """A dot for each kind of resource, and for a player a triangle under a dot for each level."""
    grid = world.grid
    tiles = [_ground(pile, _GROUND) for pile in world.floor.piles]
    for ritual in world.rituals:
        tiles[ritual.tile] = _ground(world.floor.piles[ritual.tile], _RITUAL)
    for player in world.players.values():
        tiles[player.tile] = tile = tiles[player.tile].copy()
        team = world.settings.teams.index(player.team.name)
        tile[_triangle(player.facing)] = _TEAM_COLORS[team % len(_TEAM_COLORS)]
        for level in range(player.level):
            tile[1:3, 1 + 3 * level : 3 + 3 * level] = 255
    every = -(-TILE_PIXELS * max(grid.width, grid.height) // MAX_PIXELS)
    shrunk = [tile[::every, ::every] for tile in tiles]
    return np.vstack(
        [np.hstack(shrunk[y * grid.width : (y + 1) * grid.width]) for y in _rows(grid)]
    )


def _rows(grid: Grid) -> range:
    return range(grid.height)[:: grid.south]


@lru_cache(maxsize=4096)
def _ground(pile: Pile, color: tuple[int, int, int]) -> NDArray[np.uint8]:
    tile = np.full((TILE_PIXELS, TILE_PIXELS, 3), _LINES, np.uint8)
    tile[1:, 1:] = color
    for resource in filter(pile.__getitem__, Resource):
        left = 2 + 3 * resource
        tile[-4:-1, left : left + 3] = _RESOURCE_COLORS[resource]
    return tile


@cache
def _triangle(facing: Orientation) -> NDArray[np.bool_]:
    y, x = np.mgrid[:TILE_PIXELS, :TILE_PIXELS] - (TILE_PIXELS - 1) / 2
    pointing_north = (abs(y) < 7) & (abs(x) < (y + 8) / 2)
    return np.rot90(pointing_north, Orientation.NORTH - facing)
