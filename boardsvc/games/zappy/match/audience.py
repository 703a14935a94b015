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
    def stream(self, chunks: Iterator[bytes]) -> object: ...
    def close(self) -> None: ...


class MapRepeater:
    """Says when a refill is to be followed by the whole map."""

    def __init__(self, grid: Grid, dialect: Dialect, seconds: Callable[[], float]) -> None:
        self._repeats = dialect.repeats_map and grid.size <= REPEAT_MAP_UP_TO_TILES
        self._seconds = seconds
        self._repeated_at = -math.inf

    def is_due(self) -> bool:
        now = self._seconds()
        due = self._repeats and now - self._repeated_at >= REPEAT_MAP_SECONDS
        if due:
            self._repeated_at = now
        return due


class Audience:
    """All GUIs of one dialect get the same bytes, which are spelt once."""

    def __init__(self, world: World, seconds: Callable[[], float]) -> None:
        self.viewers: dict[Viewer, Dialect] = {}
        self.held: dict[Dialect, list[bytes]] = {}
        self._world = world
        self._in_use: set[Dialect] = set()
        self._repeaters = {each: MapRepeater(world.grid, each, seconds) for each in Dialect}

    def add(self, viewer: Viewer, dialect: Dialect, freq: int) -> None:
        """Whatever is shown from now on queues up behind the viewer's snapshot."""
        self.viewers[viewer] = dialect
        self._in_use.add(dialect)
        viewer.stream(gui.snapshot(self._world, freq, dialect))

    def remove(self, viewer: Viewer) -> None:
        dialect = self.viewers.pop(viewer, None)
        if dialect is not None and dialect not in self.viewers.values():
            self._in_use.remove(dialect)

    def hold(self, lines: bytes, *, after_refill: bool) -> None:
        """Keep one tick's lines for the next `show`."""
        for dialect in self._in_use:
            held = self.held.setdefault(dialect, [])
            held.append(lines)
            if after_refill and not self._world.winner and self._repeaters[dialect].is_due():
                held += gui.whole_map(self._world)

    def show(self) -> None:
        if self.held:
            spelt = {dialect: dialect.spell(b"".join(held)) for dialect, held in self.held.items()}
            self.held = {}
            for viewer, dialect in list(self.viewers.items()):
                if lines := spelt.get(dialect):
                    viewer.send(lines)
