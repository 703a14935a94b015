"""Every egg in the world, from its laying until it hatches or breaks."""

from itertools import count
from random import Random

from boardsvc.games.zappy.rules.beings import NO_PARENT, Egg, Team
from boardsvc.games.zappy.rules.grid import Tile
from boardsvc.games.zappy.rules.listeners import Onlooker
from boardsvc.games.zappy.rules.settings import MAX_EGGS, Settings
from boardsvc.games.zappy.rules.wheel import Wheel


class Nursery:
    def __init__(self, settings: Settings, rng: Random, wheel: Wheel, onlooker: Onlooker) -> None:
        self.eggs: dict[int, Egg] = {}
        self.by_tile: dict[Tile, dict[int, Egg]] = {}
        self._settings = settings
        self._rng = rng
        self._wheel = wheel
        self._onlooker = onlooker
        self._numbers = count()

    def lay(self, team: Team, tile: Tile, parent: int = NO_PARENT, ticks: int = 0) -> None:
        """Lay an egg that is mature after `ticks`."""
        egg = Egg(next(self._numbers), team, tile, parent)
        self.eggs[egg.number] = egg
        self.by_tile.setdefault(tile, {})[egg.number] = egg
        team.egg_count += 1
        self._onlooker.egg_laid(egg)
        if ticks:
            self._wheel.after(ticks, self._mature, egg)
        else:
            self._mature(egg)

    def top_up(self, team: Team) -> None:
        """Give a team as many free slots as it began with."""
        size = self._settings.grid.size
        for _ in range(min(self._settings.slots - team.free_slots, MAX_EGGS - team.egg_count)):
            self.lay(team, self._rng.randrange(size))

    def hatch(self, team: Team) -> Egg:
        egg = self._rng.choice(list(team.mature_eggs.values()))
        self._remove(egg)
        return egg

    def break_all_on(self, tile: Tile) -> None:
        for egg in list(self.by_tile.get(tile, {}).values()):
            self._remove(egg)
            self._onlooker.egg_broken(egg)

    def _mature(self, egg: Egg) -> None:
        if egg.number in self.eggs:
            egg.team.mature_eggs[egg.number] = egg
            self._onlooker.egg_matured(egg)

    def _remove(self, egg: Egg) -> None:
        del self.eggs[egg.number]
        del self.by_tile[egg.tile][egg.number]
        if not self.by_tile[egg.tile]:
            del self.by_tile[egg.tile]
        egg.team.mature_eggs.pop(egg.number, None)
        egg.team.egg_count -= 1
