"""What a player knows of itself, read from the server's replies, and what it can do.

It has one command under way at a time, so it suits a server with any length of queue.
"""

from collections.abc import Generator
from math import isqrt
from typing import Any, TypeAlias, TypeVar

from boardsvc.games.zappy.bot.reckoning import QUARTER_TURNS, Torus
from boardsvc.games.zappy.rules.commands import (
    Broadcast,
    Command,
    ConnectNbr,
    Forward,
    Incantation,
    Inventory,
    Left,
    Look,
    Right,
    Set,
    Take,
)
from boardsvc.games.zappy.rules.elevation import TOP_LEVEL
from boardsvc.games.zappy.rules.listeners import Sight
from boardsvc.games.zappy.rules.resources import EMPTY_PILE, Resource
from boardsvc.games.zappy.wire.replies import (
    Carries,
    FreeSlots,
    Ko,
    MapSize,
    Ok,
    Pushed,
    Reply,
    RitualBegan,
    Rose,
    Saw,
)

T = TypeVar("T")

#: Something that a player does. It yields commands, and is resumed with each one's reply.
Steps: TypeAlias = Generator[Command, Any, T]

# A reply of another kind is not the answer. That is how a stray `ko` gets skipped.
_ANSWERS: dict[type, type] = {Look: Saw, Inventory: Carries, ConnectNbr: FreeSlots}
_TURNS: dict[type, int] = {Left: 1, Right: -1}
# The way to each eighth of the compass, anticlockwise: steps ahead, and steps to the right.
_WAYS = ((1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1))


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
        self._knows_the_map = False
        self._command: Command | None = None
        self.reply: Reply | None = None

    @property
    def food(self) -> int:
        return self.inventory[Resource.FOOD]

    @property
    def is_free(self) -> bool:
        return self._knows_the_map and self._command is None and not self._frozen

    @property
    def _facing(self) -> complex:
        return QUARTER_TURNS[self._heading % 4]

    def is_at(self, place: complex) -> bool:
        return not self.torus.shorten(place - self.place)

    def begin(self, command: Command) -> None:
        self._command = command

    def sense(self, reply: Reply) -> None:
        """Take in any reply but a broadcast."""
        command = self._command
        match reply:
            case Ko() if self._frozen:
                self._end_ritual(reply)
            case _ if command and isinstance(reply, _ANSWERS.get(type(command), (Ok, Ko))):
                self._finish(command, reply)
            case Pushed(direction):
                self.interruptions += 1
                self.pushes += 1
                if direction % 2:
                    self.place -= self._facing * QUARTER_TURNS[direction // 2]
            case RitualBegan():
                self._frozen = True
            case Rose(level):
                self.level = level
                self._end_ritual(reply)
            case MapSize(width, height) if not self._knows_the_map:
                self._knows_the_map, self.torus = True, Torus(width, height)

    def _end_ritual(self, result: Reply) -> None:
        self._frozen = False
        self.age += Incantation.ticks
        self.interruptions += 1
        if isinstance(self._command, Incantation):
            self._command, self.reply = None, result

    def _finish(self, command: Command, reply: Reply) -> None:
        # Not left to whoever resumes: a broadcast on the very next line is heard as we now stand.
        self._command, self.reply = None, reply
        self._heading += _TURNS.get(type(command), 0)
        if isinstance(command, Forward):
            self.interruptions += 1
            self.place += self._facing
        elif isinstance(command, Broadcast):
            self.spoke_at = self.place
        elif isinstance(reply, Saw):
            # No line tells of a level that an operator or a scenario has set, but sight does.
            self.level = min(max(isqrt(len(reply.tiles)) - 1, 1), TOP_LEVEL)
        if not isinstance(command, Incantation):
            self.age += command.ticks

    def bearing_of(self, direction: int) -> int | None:
        """A sound's direction in a form that turning does not change; None for this tile."""
        return (direction - 1 + 2 * self._heading) % 8 if direction else None

    def look(self) -> Steps[tuple[Sight, ...]]:
        saw: Saw = yield Look()
        return saw.tiles

    def check_inventory(self) -> Steps[None]:
        carries: Carries = yield Inventory()
        self.inventory = list(carries.inventory)

    def count_free_slots(self) -> Steps[int]:
        slots: FreeSlots = yield ConnectNbr()
        return slots.count

    def take(self, resource: Resource) -> Steps[bool]:
        taken = isinstance((yield Take(resource)), Ok)
        self.inventory[resource] += taken
        return taken

    def set_down(self, resource: Resource) -> Steps[None]:
        if isinstance((yield Set(resource)), Ok):
            self.inventory[resource] -= 1

    def cast(self) -> Steps[bool]:
        """Hold a ritual; returns whether it rose."""
        level = self.level
        yield Incantation()
        # If another's ritual began first, ours is answered after it. This reads past that.
        yield from self.check_inventory()
        return self.level > level

    def walk(self, ahead: int, right: int) -> Steps[None]:
        if ahead < 0 and not right:
            yield Left()
            ahead, right = 0, ahead
        for _ in range(ahead):
            yield Forward()
        if right:
            turn = Right() if right > 0 else Left()
            yield turn
            for _ in range(abs(right)):
                yield Forward()
            if ahead < 0:
                yield turn
                yield from self.walk(-ahead, 0)

    def walk_to(self, place: complex) -> Steps[None]:
        way = self.torus.shorten(place - self.place) / self._facing
        yield from self.walk(round(way.real), -round(way.imag))

    def walk_towards(self, bearing: int, stride: int) -> Steps[None]:
        ahead, right = _WAYS[(bearing - 2 * self._heading) % 8]
        yield from self.walk(ahead * stride, right * stride)
