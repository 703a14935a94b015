"""The GUIs that watch a world."""

import math
from collections.abc import Iterator
from typing import Protocol

from twisted.internet.interfaces import IReactorTime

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


class Audience:
    """All get the same bytes, which are put in their dialect once."""

    def __init__(self, world: World, dialect: Dialect, clock: IReactorTime) -> None:
        self.dialect = dialect
        self.viewers: dict[Viewer, None] = {}
        self._world = world
        self._clock = clock
        self._repeats_map = dialect.repeats_map and world.grid.size <= REPEAT_MAP_UP_TO_TILES
        self._map_repeated_at = -math.inf

    def add(self, viewer: Viewer, freq: int) -> None:
        """Whatever is shown from now on queues up behind the viewer's snapshot."""
        self.viewers[viewer] = None
        viewer.stream(map(self.dialect.spell, gui.snapshot(self._world, freq)))

    def remove(self, viewer: Viewer) -> None:
        self.viewers.pop(viewer, None)

    def show(self, stream: list[bytes], *, after_refill: bool) -> None:
        if not self.viewers:
            return
        lines = self.dialect.spell(b"".join(stream))
        if after_refill and self._repeats_map and not self._world.winner:
            now = self._clock.seconds()
            if abs(now - self._map_repeated_at) >= REPEAT_MAP_SECONDS:
                self._map_repeated_at = now
                lines += b"".join(gui.whole_map(self._world))
        if lines:
            for viewer in list(self.viewers):
                viewer.send(lines)
