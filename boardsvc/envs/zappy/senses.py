"""What one player knows. The environment and the wire's client both build observations here."""

from collections.abc import Sequence
from functools import lru_cache
from math import isqrt
from struct import Struct

import numpy as np
from numpy.typing import NDArray

from boardsvc.envs.zappy import layout
from boardsvc.envs.zappy.actions import ACTIONS, COMMANDS, WORDS
from boardsvc.envs.zappy.layout import AHEAD, BUSY, FAILED, RIGHT, TURNS
from boardsvc.games.zappy.rules import commands
from boardsvc.games.zappy.rules.commands import Command
from boardsvc.games.zappy.rules.listeners import Sight

_FLOAT = np.dtype(np.float32).itemsize
_TILE = Struct(f"{layout.TILE_SIZE}f")
_INVENTORY = Struct(f"{layout.INVENTORY.stop - layout.INVENTORY.start}f")
# These places are in bytes: copying bytes is several times as quick as assigning to an array.
_RECENT = slice(layout.LAST_ACTION.start * _FLOAT, layout.HEARD.stop * _FLOAT)
_SIGHT_START = layout.SIGHT.start * _FLOAT
_JUST_BEGUN = [
    np.eye(1, (_RECENT.stop - _RECENT.start) // _FLOAT, action, np.float32).tobytes()
    for action in range(len(ACTIONS))
]
# By quarter turns to the right: what a step adds to AHEAD and RIGHT.
_STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))
_WORD_ROWS = {word: row for row, word in enumerate(WORDS)}


class Senses:
    """Each method is one line of the AI wire. A player has one action under way at a time."""

    def __init__(self, free_slots: int) -> None:
        self.level = 1
        #: What its commands and rituals have taken: the only time that a client knows.
        self.ticks = 0
        #: The command whose answer ends the action that is under way.
        self.awaited: Command | None = None
        self.in_ritual = False
        self._looked_at = self._counted_at = 0
        self._bytes = bytearray(layout.SIZE * _FLOAT)
        self._floats = memoryview(self._bytes).cast("f")
        self._vector = np.frombuffer(self._bytes, np.float32)
        self._floats[layout.FREE_SLOTS] = free_slots

    @property
    def busy(self) -> bool:
        return self.awaited is not None or self.in_ritual

    def observation(self) -> NDArray[np.float32]:
        floats = self._floats
        floats[layout.LEVEL] = self.level
        floats[BUSY] = self.awaited is not None or self.in_ritual
        floats[layout.TICKS_SINCE_INVENTORY] = self.ticks - self._counted_at
        floats[layout.TICKS_SINCE_LOOK] = self.ticks - self._looked_at
        return self._vector.copy()

    def begin(self, action: int) -> Sequence[Command]:
        """Returns the commands to send."""
        self._bytes[_RECENT] = _JUST_BEGUN[action]
        self._floats[FAILED] = 0
        self.awaited = COMMANDS[action][-1]
        return COMMANDS[action]

    def succeeded(self) -> None:
        floats, command = self._floats, self._finish()
        if type(command) is commands.Forward:
            self._step(int(floats[TURNS]))
        elif type(command) is commands.Take:
            floats[layout.INVENTORY.start + command.resource] += 1
        elif type(command) is commands.Right:
            floats[TURNS] = (floats[TURNS] + 1) % 4
        elif type(command) is commands.Left:
            floats[TURNS] = (floats[TURNS] - 1) % 4
        elif type(command) is commands.Set:
            floats[layout.INVENTORY.start + command.resource] -= 1

    def failed(self) -> None:
        self._floats[FAILED] = 1
        if self.in_ritual:
            self._end_ritual()
        elif type(self.awaited) is not commands.ConnectNbr:  # else the `Incantation` before it
            self._finish()

    def saw(self, sights: Sequence[Sight]) -> None:
        """The player itself is among those on the first tile."""
        self._finish()
        self._looked_at = self.ticks
        # No line tells of a level that a scenario or an operator has set, but sight does.
        level, self.level = self.level, isqrt(len(sights)) - 1
        floats = self._floats
        if self.level < level:
            self._vector[layout.SIGHT] = 0
        packed = b"".join(map(_pack_tile, sights))
        self._bytes[_SIGHT_START : _SIGHT_START + len(packed)] = packed
        floats[layout.SIGHT.start] -= 1
        floats[AHEAD] = floats[RIGHT] = floats[TURNS] = 0

    def counted_inventory(self, counts: Sequence[int]) -> None:
        self._finish()
        self._counted_at = self.ticks
        _INVENTORY.pack_into(self._bytes, layout.INVENTORY.start * _FLOAT, *counts)

    def counted_slots(self, free_slots: int) -> None:
        self._finish()
        self._floats[layout.FREE_SLOTS] = free_slots

    def heard(self, text: bytes, direction: int) -> None:
        row = _WORD_ROWS.get(text, len(WORDS))
        self._floats[layout.HEARD.start + row * layout.DIRECTIONS + direction] += 1

    def was_pushed(self, direction: int) -> None:
        """`direction` is that of the tile that it came from: 1, 3, 5 or 7."""
        self._floats[layout.PUSHED.start + direction] += 1
        self._step((int(self._floats[TURNS]) + 2 - direction // 2) % 4)

    def began_rising(self) -> None:
        self.in_ritual = True

    def rose(self, level: int) -> None:
        self.level = level
        if self.in_ritual:
            self._end_ritual()

    def _finish(self) -> Command | None:
        command, self.awaited = self.awaited, None
        if command is not None:
            self.ticks += command.ticks
        return command

    def _end_ritual(self) -> None:
        self.in_ritual = False
        self.ticks += commands.Incantation.ticks

    def _step(self, turns: int) -> None:
        ahead, right = _STEPS[turns]
        self._floats[AHEAD] += ahead
        self._floats[RIGHT] += right


@lru_cache(maxsize=4096)
def _pack_tile(sight: Sight) -> bytes:
    players, eggs, pile = sight
    return _TILE.pack(players, eggs, *pile)
