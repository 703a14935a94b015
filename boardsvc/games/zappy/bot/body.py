"""What a player knows of itself, read from the server's lines, and what it can do.

It has one command under way at a time, so it suits a server with any length of queue.
"""

import re
from collections.abc import Generator
from math import isqrt
from typing import TypeAlias, TypeVar

from boardsvc.games.zappy.bot.reckoning import QUARTER_TURNS, Torus
from boardsvc.games.zappy.rules.commands import Incantation
from boardsvc.games.zappy.rules.elevation import TOP_LEVEL
from boardsvc.games.zappy.rules.resources import EMPTY_PILE, Pile, Resource
from boardsvc.games.zappy.wire.commands import parse_command

T = TypeVar("T")

#: Something that a player does. It yields commands, and is resumed with each one's reply.
Steps: TypeAlias = Generator[bytes, bytes, T]

WORDS = tuple(resource.word.encode() for resource in Resource)

_COUNT = re.compile(rb"([a-z]+) (\d{1,9})")
_LEVEL = re.compile(rb"Current level: ([1-%d])" % TOP_LEVEL)
_PUSH = re.compile(rb"eject: ?([1357])")
_VERDICT = re.compile(rb"ok$|ko$")
# A line of another shape is not the reply. That is how a stray `ko` gets skipped.
_REPLIES = {
    b"": re.compile(rb"\d{1,4} \d{1,4}$"),  # the map's size, which nobody asks for
    b"Look": re.compile(rb"\["),
    b"Inventory": re.compile(rb"\["),
    b"Connect_nbr": re.compile(rb"\d{1,9}$"),
}
_TURNS = {b"Left": 1, b"Right": -1}
# The way to each eighth of the compass, anticlockwise: steps ahead, and steps to the right.
_WAYS = ((1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1))


def pile_on(tile: bytes) -> Pile:
    """The resources in one tile's part of a `Look`."""
    return tuple(map(tile.count, WORDS))


class Body:
    def __init__(self) -> None:
        self.level = 1
        self.inventory = list(EMPTY_PILE)
        #: The ticks that its commands and rituals have taken: the only time that it knows.
        self.age = 0
        #: Counts its steps, pushes and rituals. What it heard before one is out of date.
        self.interruptions = 0
        self.pushes = 0
        #: On its own map; see `reckoning`.
        self.place = 0j
        #: Where its last broadcast went out. It may have been pushed since it chose the words.
        self.spoke_at = 0j
        self.torus = Torus(1, 1)
        self._heading = 0  # quarter turns to the left since its birth
        self._frozen = False
        self._command: bytes | None = b""
        self.reply = b""

    @property
    def food(self) -> int:
        return self.inventory[Resource.FOOD]

    @property
    def is_free(self) -> bool:
        return self._command is None and not self._frozen

    @property
    def _facing(self) -> complex:
        return QUARTER_TURNS[self._heading % 4]

    def is_at(self, place: complex) -> bool:
        return not self.torus.shorten(place - self.place)

    def begin(self, command: bytes) -> None:
        self._command = command

    def sense(self, line: bytes) -> None:
        """Take in any line but a broadcast."""
        if line.startswith(b"eject"):
            self._be_pushed(line)
        elif line == b"Elevation underway":
            self._frozen = True
        elif risen := _LEVEL.match(line):
            self.level = int(risen[1])
            self._end_ritual(line)
        elif self._frozen and line == b"ko":
            self._end_ritual(line)
        elif self._command is not None and _REPLIES.get(self._command, _VERDICT).match(line):
            self._finish(self._command, line)

    def _be_pushed(self, line: bytes) -> None:
        self.interruptions += 1
        self.pushes += 1
        if came_from := _PUSH.match(line):
            self.place -= self._facing * QUARTER_TURNS[int(came_from[1]) // 2]

    def _end_ritual(self, result: bytes) -> None:
        self._frozen = False
        self.age += Incantation.ticks
        self.interruptions += 1
        if self._command == b"Incantation":
            self._command, self.reply = None, result

    def _finish(self, command: bytes, reply: bytes) -> None:
        # Not left to whoever resumes: a broadcast on the very next line is heard as we now stand.
        self._command, self.reply = None, reply
        self._heading += _TURNS.get(command, 0)
        if command == b"":
            self.torus = Torus(*map(int, reply.split()))
        elif command == b"Forward":
            self.interruptions += 1
            self.place += self._facing
        elif command.startswith(b"Broadcast"):
            self.spoke_at = self.place
        elif command == b"Look":
            # No line tells of a level that an operator or a scenario has set, but sight does.
            self.level = min(max(isqrt(reply.count(b",") + 1) - 1, 1), TOP_LEVEL)
        if command not in (b"", b"Incantation"):
            self.age += parse_command(command).ticks

    def bearing_of(self, direction: int) -> int | None:
        """A sound's direction in a form that turning does not change; None for this tile."""
        return (direction - 1 + 2 * self._heading) % 8 if direction else None

    def look(self) -> Steps[list[bytes]]:
        return (yield b"Look").split(b",")

    def check_inventory(self) -> Steps[None]:
        counts = dict(_COUNT.findall((yield b"Inventory")))
        self.inventory = [int(counts.get(word, 0)) for word in WORDS]

    def count_free_slots(self) -> Steps[int]:
        return int((yield b"Connect_nbr"))

    def take(self, resource: int) -> Steps[bool]:
        taken = (yield b"Take " + WORDS[resource]) == b"ok"
        self.inventory[resource] += taken
        return taken

    def set_down(self, resource: int) -> Steps[None]:
        if (yield b"Set " + WORDS[resource]) == b"ok":
            self.inventory[resource] -= 1

    def cast(self) -> Steps[bool]:
        """Hold a ritual; returns whether it rose."""
        level = self.level
        yield b"Incantation"
        # If another's ritual began first, ours is answered after it. This reads past that.
        yield from self.check_inventory()
        return self.level > level

    def walk(self, ahead: int, right: int) -> Steps[None]:
        if ahead < 0 and not right:
            yield b"Left"
            ahead, right = 0, ahead
        for _ in range(ahead):
            yield b"Forward"
        if right:
            turn = b"Right" if right > 0 else b"Left"
            yield turn
            for _ in range(abs(right)):
                yield b"Forward"
            if ahead < 0:
                yield turn
                yield from self.walk(-ahead, 0)

    def walk_to(self, place: complex) -> Steps[None]:
        way = self.torus.shorten(place - self.place) / self._facing
        yield from self.walk(round(way.real), -round(way.imag))

    def walk_towards(self, bearing: int, stride: int) -> Steps[None]:
        ahead, right = _WAYS[(bearing - 2 * self._heading) % 8]
        yield from self.walk(ahead * stride, right * stride)
