"""Tiles counted in one integer, two bits to a face, so that a search can hash and subtract them."""

from collections.abc import Iterable
from typing import TypeAlias

from boardsvc.games.okey.rules.melds import MELDS
from boardsvc.games.okey.rules.tiles import NUMBERED, Tile, face

Bag: TypeAlias = int

UNIT: dict[Tile, Bag] = {tile: 1 << 2 * index for index, tile in enumerate(NUMBERED)}
MELD_UNITS = tuple(tuple(UNIT[tile] for tile in meld) for meld in MELDS)
_ONE_OF_EACH = sum(UNIT.values())


def bag_of(hand: Iterable[Tile], okey: Tile) -> Bag:
    """The faces of the tiles that are not wild."""
    return sum(UNIT[face(tile, okey)] for tile in hand if tile != okey)


def present(bag: Bag) -> Bag:
    """One copy of each face in the bag."""
    return (bag | bag >> 1) & _ONE_OF_EACH


def lowest(bag: Bag) -> Bag:
    """One copy of the bag's lowest face."""
    return present(bag & -bag)
