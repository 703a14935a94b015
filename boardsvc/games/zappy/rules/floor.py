"""What lies on each tile, and how it grows back."""

from functools import lru_cache
from random import Random

from boardsvc.games.zappy.rules.grid import Grid, Tile
from boardsvc.games.zappy.rules.resources import EMPTY_PILE, PER_HUNDRED_TILES, Pile, Resource


class Floor:
    """It begins bare, and keeps count of what it lacks, so that a refill never scans the map."""

    def __init__(self, grid: Grid) -> None:
        self.piles: list[Pile] = [EMPTY_PILE] * grid.size
        self._lacking = [max(1, grid.size * PER_HUNDRED_TILES[kind] // 100) for kind in Resource]

    @property
    def is_full(self) -> bool:
        return max(self._lacking) <= 0

    def add(self, tile: Tile, resource: Resource, count: int) -> None:
        """Put `count` on a tile, or take them away if it is negative."""
        self.piles[tile] = _with_more(self.piles[tile], resource, count)
        self._lacking[resource] -= count

    def lay_out(self, tile: Tile, pile: Pile) -> None:
        for resource in _RESOURCES:
            self.add(tile, resource, pile[resource] - self.piles[tile][resource])

    def refill(self, rng: Random, at_most: int | None = None) -> list[Tile]:
        """Scatter what is lacking, or `at_most` of each resource; returns the tiles changed."""
        changed: list[Tile] = []
        for resource, lacking in zip(_RESOURCES, self._lacking, strict=True):
            if lacking > 0:
                tiles = rng.choices(range(len(self.piles)), k=min(lacking, at_most or lacking))
                for tile in tiles:
                    self.add(tile, resource, 1)
                changed += tiles
        return list(dict.fromkeys(changed))


_RESOURCES = tuple(Resource)


@lru_cache(maxsize=16384)
def _with_more(pile: Pile, resource: Resource, count: int) -> Pile:
    """Cached, so that the tiles of a large map share a few hundred piles between them."""
    return (*pile[:resource], pile[resource] + count, *pile[resource + 1 :])
