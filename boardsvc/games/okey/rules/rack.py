"""A player's 14 tiles, in the slots where that player put them."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

from boardsvc.core.refusal import Refusal
from boardsvc.games.okey.rules.tiles import Tile

HAND_SIZE = 14
ROWS = 2
ROW_LENGTH = 12
SLOTS = ROWS * ROW_LENGTH

Slots: TypeAlias = Sequence[Tile | None]
Rack: TypeAlias = tuple[Tile | None, ...]  # the upper row, then the lower


def tiles_in(slots: Iterable[Tile | None]) -> tuple[Tile, ...]:
    return tuple(filter(None, slots))


def require_full_hand(tiles: Sequence[Tile]) -> None:
    if len(tiles) != HAND_SIZE:
        count = "1 tile" if len(tiles) == 1 else f"{len(tiles)} tiles"
        raise Refusal("wrong-count", f"the rack has {count}; it needs {HAND_SIZE}")


def arrange(*rows: Slots) -> Rack:
    """A rack that keeps as much of this layout as fits: its rows, its gaps, or only its order."""
    if len(rows) == ROWS and all(len(row) == ROW_LENGTH for row in rows):
        return (*rows[0], *rows[1])
    trimmed = [_trimmed(row) for row in rows]
    if len(trimmed) <= ROWS and all(len(row) <= ROW_LENGTH for row in trimmed):
        return _padded([slot for row in trimmed for slot in _padded(row, ROW_LENGTH)], SLOTS)
    slots = _trimmed([slot for row in rows for slot in row])
    return _padded(slots if len(slots) <= SLOTS else tiles_in(slots), SLOTS)


def exchange(rack: Rack, gained: Tile, thrown: Tile) -> Rack:
    """The rack with `gained` in the slot of `thrown`, and nothing else moved."""
    if thrown == gained:
        return rack
    slot = rack.index(thrown)
    return (*rack[:slot], gained, *rack[slot + 1 :])


def _trimmed(slots: Slots) -> Slots:
    return slots[: max((at + 1 for at, tile in enumerate(slots) if tile is not None), default=0)]


def _padded(slots: Slots, length: int) -> Rack:
    return (*slots, *[None] * (length - len(slots)))
