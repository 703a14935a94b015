"""A scenario file: the tiles, players and rules that each world begins with."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from difflib import get_close_matches
from typing import Any

from attrs import evolve

from boardsvc.core.refusal import quote
from boardsvc.games.zappy.rules.elevation import TOP_LEVEL
from boardsvc.games.zappy.rules.grid import Grid, Orientation, Tile
from boardsvc.games.zappy.rules.resources import EMPTY_PILE, WORDS, Pile, Resource
from boardsvc.games.zappy.rules.settings import (
    FIRST_INVENTORY,
    MAX_CARRIED,
    MAX_EGGS,
    MAX_ON_TILE,
    Settings,
    Start,
)

_FACINGS = {facing.name.lower(): facing for facing in Orientation}


class ScenarioError(Exception):
    """What is wrong, beginning with the key at fault."""


def with_scenario(settings: Settings, document: Mapping[str, Any]) -> Settings:
    """`settings` as a parsed scenario changes them."""
    scenario = _Table(document, "", ("hunger", "refill", "bare", "tile", "player"))
    return evolve(
        settings,
        hunger=scenario.switch("hunger", True) and settings.hunger,
        refill=scenario.switch("refill", True),
        bare=scenario.switch("bare", False),
        piles=_piles(scenario, settings.grid),
        starts=tuple(_starts(scenario, settings)),
    )


def _piles(scenario: "_Table", grid: Grid) -> dict[Tile, Pile]:
    piles: dict[Tile, Pile] = {}
    for entry in scenario.tables("tile", ("x", "y", *WORDS)):
        tile = entry.tile(grid)
        if tile in piles:
            raise entry.fault("x", f"and `y` name {grid.position(tile)} a second time")
        piles[tile] = entry.pile(EMPTY_PILE, MAX_ON_TILE)
    return piles


def _starts(scenario: "_Table", settings: Settings) -> Iterator[Start]:
    players: Counter[str] = Counter()
    keys = ("team", "count", "x", "y", "facing", "level", "inventory")
    for entry in scenario.tables("player", keys):
        team = entry.word("team", settings.teams) if "team" in entry else settings.teams[0]
        start = Start(
            team,
            tile=entry.tile(settings.grid) if "x" in entry or "y" in entry else None,
            facing=_FACINGS[entry.word("facing", _FACINGS)] if "facing" in entry else None,
            level=entry.number("level", 1, TOP_LEVEL, default=1),
            inventory=entry.table("inventory", WORDS).pile(FIRST_INVENTORY, MAX_CARRIED),
        )
        count = entry.number("count", 1, MAX_EGGS, default=1)
        players[team] += count
        if players[team] > MAX_EGGS:
            raise entry.fault("count", f"takes team {team} past {MAX_EGGS} players")
        yield from (evolve(start) for _ in range(count))


class _Table:
    """One TOML table, which knows its place in the file."""

    def __init__(self, values: Mapping[str, Any], place: str, keys: Collection[str]) -> None:
        self._values = values
        self._place = place
        for key in values:
            if key not in keys:
                close = get_close_matches(key[:40].lower(), keys, n=1)
                hint = f"did you mean `{close[0]}`?" if close else f"use {', '.join(keys)}"
                raise self.fault(key, f"is unknown; {hint}")

    def __contains__(self, key: str) -> bool:
        return key in self._values

    def fault(self, key: str, problem: str) -> ScenarioError:
        return ScenarioError(f"{quote(key)}{self._place} {problem}")

    def switch(self, key: str, default: bool) -> bool:
        if isinstance(value := self._values.get(key, default), bool):
            return value
        raise self._wrong(key, "true or false")

    def number(self, key: str, low: int, high: int, default: int | None = None) -> int:
        value = self._values.get(key, default)
        if type(value) is int and low <= value <= high:
            return value
        raise self._wrong(key, f"a whole number from {low} to {high}")

    def word(self, key: str, words: Collection[str]) -> str:
        if isinstance(value := self._values[key], str) and value in words:
            return value
        raise self._wrong(key, f"one of {', '.join(words)}")

    def tile(self, grid: Grid) -> Tile:
        return grid.tile(self.number("x", 0, grid.width - 1), self.number("y", 0, grid.height - 1))

    def pile(self, usual: Pile, most: int) -> Pile:
        return tuple(self.number(each.word, 0, most, usual[each]) for each in Resource)

    def table(self, key: str, keys: Collection[str]) -> "_Table":
        if isinstance(values := self._values.get(key, {}), dict):
            return _Table(values, f" of `{key}`{self._place}", keys)
        raise self._wrong(key, "a table, such as { food = 20 }")

    def tables(self, key: str, keys: Collection[str]) -> Iterator["_Table"]:
        entries = self._values.get(key, [])
        if not (isinstance(entries, list) and all(isinstance(each, dict) for each in entries)):
            raise self.fault(key, f"must be tables, each headed [[{key}]] with two brackets")
        for number, values in enumerate(entries, 1):
            yield _Table(values, f" in [[{key}]] number {number}", keys)

    def _wrong(self, key: str, wanted: str) -> ScenarioError:
        if key not in self._values:
            return self.fault(key, f"is missing; it must be {wanted}")
        value = self._values[key]
        shown = f'"{value}"' if isinstance(value, str) else str(value).lower()
        return self.fault(key, f"must be {wanted}, not {quote(shown)}")
