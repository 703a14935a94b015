"""Every egg in the world, from its laying until it hatches or breaks."""

from collections.abc import Iterator
from itertools import count
from random import Random

from boardsvc.games.zappy.rules.entities import NO_PARENT, Egg, Team
from boardsvc.games.zappy.rules.grid import Tile
from boardsvc.games.zappy.rules.listeners import WorldListener
from boardsvc.games.zappy.rules.schedule import Schedule
from boardsvc.games.zappy.rules.settings import MAX_EGGS, MEAL_TICKS, Settings, Start

STARVES_AFTER = 10 * MEAL_TICKS  # as a newborn would


class Eggs:
    def __init__(
        self, settings: Settings, rng: Random, schedule: Schedule, guis: WorldListener
    ) -> None:
        self.by_number: dict[int, Egg] = {}
        self.by_tile: dict[Tile, dict[int, Egg]] = {}
        self._settings = settings
        self._rng = rng
        self._schedule = schedule
        self._guis = guis
        self._numbers = count()
        self._scripted: dict[Start, Egg] = {}

    def lay(self, team: Team, tile: Tile, parent: int = NO_PARENT, ticks: int = 0) -> Egg:
        """Lay an egg that is mature after `ticks`."""
        egg = Egg(next(self._numbers), team, tile, parent)
        egg.hidden = self._settings.hidden_slots and parent == NO_PARENT
        self.by_number[egg.number] = egg
        team.egg_count += 1
        if not egg.hidden:
            self.by_tile.setdefault(tile, {})[egg.number] = egg
            self._guis.egg_laid(egg)
        if ticks:
            self._schedule.after(ticks, self._mature, egg)
        else:
            self._mature(egg)
        return egg

    def scatter(self, team: Team, eggs: int) -> None:
        """Lay so many mature eggs on random tiles, as far as the team's limit allows."""
        for _ in range(min(eggs, MAX_EGGS - team.egg_count)):
            self.lay(team, self._any_tile())

    def top_up(self, team: Team) -> None:
        """Give a team the free slots that it began with."""
        for start in self._starts(team):
            if start not in self._scripted and team.egg_count < MAX_EGGS:
                egg = self.lay(team, self._any_tile() if start.tile is None else start.tile)
                egg.start, self._scripted[start] = start, egg
        self.scatter(team, self._settings.slots - team.free_slots)

    def hatch(self, team: Team) -> Egg:
        scripted = (self._scripted.get(start) for start in self._starts(team))
        egg = next(filter(None, scripted), None) or self._rng.choice([*team.mature_eggs.values()])
        self._remove(egg)
        return egg

    def break_all_on(self, tile: Tile) -> list[Egg]:
        eggs = list(self.by_tile.get(tile, {}).values())
        for egg in eggs:
            self._remove(egg)
        return eggs

    def _starts(self, team: Team) -> Iterator[Start]:
        return (start for start in self._settings.starts if start.team == team.name)

    def _any_tile(self) -> Tile:
        return self._rng.randrange(self._settings.grid.size)

    def _mature(self, egg: Egg) -> None:
        if egg.number in self.by_number:
            egg.team.mature_eggs[egg.number] = egg
            if not egg.hidden:
                self._guis.egg_matured(egg)
            if self._settings.eggs_starve and self._settings.hunger and egg.parent != NO_PARENT:
                self._schedule.after(STARVES_AFTER, self._starve, egg)

    def _starve(self, egg: Egg) -> None:
        if egg.number in self.by_number:
            self._remove(egg)
            self._guis.egg_starved(egg)

    def _remove(self, egg: Egg) -> None:
        del self.by_number[egg.number]
        if not egg.hidden:
            del self.by_tile[egg.tile][egg.number]
            if not self.by_tile[egg.tile]:
                del self.by_tile[egg.tile]
        egg.team.mature_eggs.pop(egg.number, None)
        egg.team.egg_count -= 1
        if egg.start is not None:
            del self._scripted[egg.start]
