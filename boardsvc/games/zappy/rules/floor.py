"""What lies on each tile, and how it grows back."""

from functools import lru_cache
from random import Random

from attrs import frozen

from boardsvc.games.zappy.rules.grid import Grid, Tile
from boardsvc.games.zappy.rules.resources import EMPTY_PILE, PER_HUNDRED_TILES, Pile, Resource

PAGE = 64  # tiles


@frozen
class FloorCopy:
    """The piles as they once lay. Copies share every page that has not changed between them."""

    _pages: tuple[tuple[Pile, ...], ...]

    def piles(self, tiles: range) -> list[Pile]:
        pages = self._pages
        return [pages[tile // PAGE][tile % PAGE] for tile in tiles]


class Floor:
    """It begins bare, and keeps count of what it lacks, so that a refill never scans the map."""

    def __init__(self, grid: Grid) -> None:
        self.piles: list[Pile] = [EMPTY_PILE] * grid.size
        self._lacking = [max(1, grid.size * PER_HUNDRED_TILES[kind] // 100) for kind in Resource]
        self._pages: list[tuple[Pile, ...]] = [()] * -(-grid.size // PAGE)
        self._changed_pages = set(range(len(self._pages)))
        self._copy = FloorCopy(())

    @property
    def is_full(self) -> bool:
        return max(self._lacking) <= 0

    def add(self, tile: Tile, resource: Resource, count: int) -> None:
        """Put `count` on a tile, or take them away if it is negative."""
        self.piles[tile] = _with_more(self.piles[tile], resource, count)
        self._lacking[resource] -= count
        self._changed_pages.add(tile // PAGE)

    def copy(self) -> FloorCopy:
        if self._changed_pages:
            for page in self._changed_pages:
                self._pages[page] = tuple(self.piles[page * PAGE : (page + 1) * PAGE])
            self._changed_pages.clear()
            self._copy = FloorCopy(tuple(self._pages))
        return self._copy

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
