"""Food and the six stones."""

from enum import IntEnum
from typing import TypeAlias


class Resource(IntEnum):
    FOOD = 0
    LINEMATE = 1
    DERAUMERE = 2
    SIBUR = 3
    MENDIANE = 4
    PHIRAS = 5
    THYSTAME = 6

    @property
    def word(self) -> str:
        return self.name.lower()


WORDS = {resource.word: resource for resource in Resource}

# What lies on a tile: a count for each resource. Immutable, so that text can be cached by it.
Pile: TypeAlias = tuple[int, ...]

EMPTY_PILE: Pile = (0,) * len(Resource)

PER_HUNDRED_TILES = {
    Resource.FOOD: 50,
    Resource.LINEMATE: 30,
    Resource.DERAUMERE: 15,
    Resource.SIBUR: 10,
    Resource.MENDIANE: 10,
    Resource.PHIRAS: 8,
    Resource.THYSTAME: 5,
}
