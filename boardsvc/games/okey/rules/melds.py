"""The judge: whether 14 tiles win, and how they are laid out if they do."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import TypeAlias

from attrs import frozen

from boardsvc.core.refusal import Refusal
from boardsvc.games.okey.rules.rack import HAND_SIZE, require_full_hand
from boardsvc.games.okey.rules.tiles import (
    COLORS,
    COPIES,
    FALSE_JOKER,
    HIGHEST,
    NUMBERED,
    NUMBERS,
    Tile,
    face,
    okey_for,
)

Meld: TypeAlias = tuple[Tile, ...]
_Places: TypeAlias = tuple[Tile | None, ...]  # a meld by its faces, with None for each okey


def _runs() -> Iterator[Meld]:
    # A run of six or more is two shorter runs, so no hand needs one.
    for color in COLORS:
        ladder = [Tile(color, number) for number in (*NUMBERS, 1)]
        for length in (5, 4, 3):
            for start in range(HIGHEST + 2 - length):
                yield tuple(ladder[start : start + length])


def _sets() -> Iterator[Meld]:
    for number in NUMBERS:
        for size in (4, 3):
            yield from combinations([Tile(color, number) for color in COLORS], size)


MELDS = (*_runs(), *_sets())
_MELDS_WITH = {tile: [meld for meld in MELDS if tile in meld] for tile in NUMBERED}
# The faces that can share a meld of three with each face.
NEIGHBOURS = {
    tile: frozenset(other for meld in melds if len(meld) == 3 for other in meld) - {tile}
    for tile, melds in _MELDS_WITH.items()
}


@frozen
class Layout:
    """A winning hand as it is shown: each okey lies where it stands in for another tile."""

    melds: tuple[Meld, ...]

    @property
    def is_pairs(self) -> bool:
        return len(self.melds[0]) == 2


def judge(hand: Iterable[Tile], okey: Tile) -> Layout | None:
    """How these 14 tiles win, or None. A hand that wins both ways counts as pairs."""
    tiles = list(hand)
    if _plainly_loses(tiles, okey):
        return None
    tiles.sort()
    faces = Counter(face(tile, okey) for tile in tiles if tile != okey)
    wilds = tiles.count(okey)
    melds = _as_pairs(faces, wilds) or _as_sets_and_runs(faces, wilds)
    if melds is None:
        return None
    tile_for = {None: okey} | {face(tile, okey): tile for tile in tiles if tile != okey}
    return Layout(tuple(tuple(tile_for[place] for place in meld) for meld in melds))


def check(hand: Sequence[Tile], indicator: Tile) -> Layout | None:
    """Judge a hand that came from no deal, refusing one that the tiles could not make."""
    if indicator == FALSE_JOKER:
        raise Refusal("bad-indicator", "the indicator is a false joker; it must be a numbered tile")
    require_full_hand(hand)
    [(tile, count)] = Counter(hand).most_common(1)
    if count > COPIES:
        raise Refusal("too-many-copies", f"the rack has {count} of {tile}; there are only {COPIES}")
    return judge(hand, okey_for(indicator))


def _plainly_loses(tiles: list[Tile], okey: Tile) -> bool:
    """Most hands have too many faces for pairs, and a tile that only two okeys could meld."""
    if tiles.count(okey) > 1:
        return False
    faces = set(tiles) - {okey}
    if FALSE_JOKER in faces:
        faces ^= {FALSE_JOKER, okey}
    if len(faces) <= HAND_SIZE // 2:
        return False
    return any(NEIGHBOURS[tile].isdisjoint(faces) for tile in faces)


def _as_pairs(faces: Counter[Tile], wilds: int) -> list[_Places] | None:
    singles = [tile for tile, count in faces.items() if count % 2]
    if len(singles) > wilds:
        return None
    return [
        *[(tile, tile) for tile, count in faces.items() if count > 1],
        *[(tile, None) for tile in singles],
        *[(None, None)] * ((wilds - len(singles)) // 2),
    ]


def _as_sets_and_runs(faces: Counter[Tile], wilds: int) -> list[_Places] | None:
    if not faces:
        return None if wilds else []
    if wilds < 2 and any(NEIGHBOURS[tile].isdisjoint(faces) for tile in faces):
        return None  # that tile would need two okeys
    # Every tile must lie somewhere, so it is enough to try each home of the loneliest one.
    first = min(faces, key=lambda tile: len(NEIGHBOURS[tile].intersection(faces)))
    for meld in _MELDS_WITH[first]:
        for places in _ways_to_fill(meld, first, faces, wilds):
            left = faces - Counter(tile for tile in places if tile is not None)
            others = _as_sets_and_runs(left, wilds - places.count(None))
            if others is not None:
                return [places, *others]
    return None


def _ways_to_fill(meld: Meld, first: Tile, faces: Counter[Tile], wilds: int) -> Iterator[_Places]:
    """An okey fills each gap, and may also free a held tile for another meld."""
    held = [tile for tile in meld if tile in faces]
    for count in range(len(held), len(meld) - wilds - 1, -1):
        for laid in combinations(held, count):
            if first in laid:
                yield tuple(tile if tile in laid else None for tile in meld)


def points(layout: Layout, thrown: Tile, okey: Tile) -> int:
    return 2 * (2 if layout.is_pairs else 1) * (2 if thrown == okey else 1)


def winning_throws(hand: Sequence[Tile], okey: Tile) -> dict[Tile, int]:
    """Of 15 tiles, each whose throw leaves a win, with its points."""
    return {
        tile: points(layout, tile, okey)
        for at, tile in enumerate(hand)
        if (layout := judge([*hand[:at], *hand[at + 1 :]], okey))
    }
