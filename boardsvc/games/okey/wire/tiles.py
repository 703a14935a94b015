"""Tiles and racks as JSON."""

from functools import cache
from typing import Any

from boardsvc.core.refusal import Refusal, quote
from boardsvc.core.text import fold
from boardsvc.core.text.json import JSONObject, decode_json
from boardsvc.games.okey.rules.melds import Meld
from boardsvc.games.okey.rules.rack import ROW_LENGTH, Rack, arrange, tiles_in
from boardsvc.games.okey.rules.tiles import (
    COLORS,
    FALSE_JOKER,
    HIGHEST,
    NUMBERED,
    NUMBERS,
    Color,
    Tile,
    face,
)

_LONGEST_INTEGER = 18
_AS_WRITTEN: dict[tuple[str, int], Tile | None] = {
    ("empty", 0): None,
    **{(tile.color.value, tile.number): tile for tile in NUMBERED},
    **{("joker", number): FALSE_JOKER for number in NUMBERS},
}


@cache
def write_tile(tile: Tile | None, okey: Tile) -> JSONObject:
    """The result is shared, so it must not be changed."""
    if tile is None:
        return {"color": "empty", "number": 0}
    return {"color": tile.color.value, "number": face(tile, okey).number}


def write_rack(rack: Rack, okey: Tile, *, flat: bool = False) -> list[Any]:
    if flat:
        return [write_tile(tile, okey) for tile in tiles_in(rack)]
    slots = list(map(_written(okey).__getitem__, rack))
    return [slots[:ROW_LENGTH], slots[ROW_LENGTH:]]


@cache
def _written(okey: Tile) -> dict[Tile | None, JSONObject]:
    return {tile: write_tile(tile, okey) for tile in (None, FALSE_JOKER, *NUMBERED)}


def write_melds(melds: tuple[Meld, ...], okey: Tile) -> list[list[JSONObject]]:
    return [[write_tile(tile, okey) for tile in meld] for meld in melds]


def read_integer(value: object) -> int | None:
    """A whole number however a client's library wrote it: 5, 5.0 or "5"."""
    match value:
        case bool():
            return None
        case int():
            return value
        case float() if value.is_integer():
            return int(value)
        case str() if value.strip().isdecimal() and len(value) <= _LONGEST_INTEGER:
            return int(value.strip())
    return None


def read_slot(value: object) -> Tile | None:
    if value is None:
        return None
    if isinstance(value, dict) and value.get("color") in (None, "") and not value.get("number"):
        return None  # as Unity writes a slot that holds nothing
    if not isinstance(value, dict) or not isinstance(value.get("color"), str):
        raise Refusal(
            "bad-tile", f"{quote(str(value))} is not a tile; one has a color and a number"
        )
    color, number = fold(value["color"]), read_integer(value.get("number"))
    if color == "empty":
        return None
    if color == Color.JOKER:
        return FALSE_JOKER
    if color not in COLORS:
        raise Refusal(
            "bad-tile", f"{quote(value['color'])} is not a color; use {', '.join(Color)} or empty"
        )
    if number is None or number not in NUMBERS:
        raise Refusal(
            "bad-tile",
            f"a {color} tile has the number {quote(str(value.get('number')))}; use 1 to {HIGHEST}",
        )
    return Tile(Color(color), number)


def read_tile(value: object, name: str) -> Tile:
    tile = read_slot(value)
    if tile is None:
        raise Refusal("bad-tile", f"{name} is missing or empty; it must be a tile")
    return tile


def from_string(value: object, name: str) -> object:
    """The JSON in a string, which is how forms and existing clients send what is nested."""
    if not isinstance(value, str):
        return value
    try:
        return decode_json(value) if value else None
    except Refusal as refusal:
        raise Refusal(refusal.code, f"in the string that {name} holds, {refusal}") from None


def read_rack(value: object) -> Rack:
    """Rows of slots, a flat list of them, or a string that holds either in JSON."""
    value = from_string(value, "hand")
    if not isinstance(value, list):
        raise Refusal("bad-hand", "hand is not a rack; send rows of tiles, or a list of tiles")
    rows = value if all(isinstance(row, list) for row in value) else [value]
    return arrange(*map(_read_row, rows))


def _read_row(row: list[Any]) -> list[Tile | None]:
    try:
        # Most clients send slots back as they got them. Python's True would pass for a 1.
        return [
            _AS_WRITTEN[slot["color"], slot["number"]]
            if slot["number"] is not True
            else read_slot(slot)
            for slot in row
        ]
    except (KeyError, TypeError):
        return [read_slot(slot) for slot in row]
