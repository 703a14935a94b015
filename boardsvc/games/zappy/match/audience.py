"""The GUIs that watch a world."""

import math
from collections.abc import Callable, Iterator
from typing import Protocol

from boardsvc.games.zappy.rules.grid import Grid
from boardsvc.games.zappy.rules.world import World
from boardsvc.games.zappy.wire import gui
from boardsvc.games.zappy.wire.dialect import Dialect

# Some GUIs redraw only when they are sent the whole map.
REPEAT_MAP_UP_TO_TILES = 2500
REPEAT_MAP_SECONDS = 1.0


class Viewer(Protocol):
    def send(self, message: bytes) -> None: ...
    def stream(self, chunks: Iterator[bytes]) -> None: ...
    def close(self) -> None: ...


class MapRepeater:
    """Says when a refill is to be followed by the whole map."""

    def __init__(self, grid: Grid, dialect: Dialect, seconds: Callable[[], float]) -> None:
        self._repeats = dialect.repeats_map and grid.size <= REPEAT_MAP_UP_TO_TILES
        self._seconds = seconds
        self._repeated_at = -math.inf

    def is_due(self) -> bool:
        now = self._seconds()
        due = self._repeats and abs(now - self._repeated_at) >= REPEAT_MAP_SECONDS
        if due:
            self._repeated_at = now
        return due


class Audience:
    """All get the same bytes, which are put in their dialect once."""

    def __init__(self, world: World, dialect: Dialect, seconds: Callable[[], float]) -> None:
        self.dialect = dialect
        self.viewers: dict[Viewer, None] = {}
        self.held: list[bytes] = []
        self._world = world
        self._repeater = MapRepeater(world.grid, dialect, seconds)

    def add(self, viewer: Viewer, freq: int) -> None:
        """Whatever is shown from now on queues up behind the viewer's snapshot."""
        self.viewers[viewer] = None
        viewer.stream(map(self.dialect.spell, gui.snapshot(self._world, freq)))

    def remove(self, viewer: Viewer) -> None:
        self.viewers.pop(viewer, None)

    def hold(self, lines: bytes, *, after_refill: bool) -> None:
        """Keep one tick's lines for the next `show`."""
        if not self.viewers:
            return
        self.held.append(lines)
        if after_refill and not self._world.winner and self._repeater.is_due():
            self.held += gui.whole_map(self._world)

    def show(self) -> None:
        if self.held:
            lines = self.dialect.spell(b"".join(self.held))
            self.held.clear()
            for viewer in list(self.viewers) if lines else ():
                viewer.send(lines)
