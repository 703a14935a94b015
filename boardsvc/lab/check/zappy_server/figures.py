"""The subject's figures and geometry.

They are written out again here, apart from our own server's rules, so that a mistake in either
shows up as a failed check.
"""

from collections import Counter

from attrs import frozen

from boardsvc.lab.gui_world import Position

RESOURCES = ("food", "linemate", "deraumere", "sibur", "mendiane", "phiras", "thystame")
STONES = RESOURCES[1:]
DENSITIES = dict(zip(RESOURCES, (0.5, 0.3, 0.15, 0.1, 0.1, 0.08, 0.05), strict=True))

REFILL_TICKS = 20
MEAL_TICKS = 126
LIFE_TICKS = 1260
HATCH_TICKS = 600  # on the older reference and the 42 school's servers; elsewhere none
QUEUE = 10
COSTS = {
    "Forward": 7,
    "Right": 7,
    "Left": 7,
    "Look": 7,
    "Inventory": 1,
    "Broadcast": 7,
    "Connect_nbr": 0,
    "Fork": 42,
    "Eject": 7,
    "Take": 7,
    "Set": 7,
    "Incantation": 300,
}
_STONES_TO_REACH = {
    2: (1, 0, 0, 0, 0, 0),
    3: (1, 1, 1, 0, 0, 0),
    4: (2, 0, 1, 0, 2, 0),
    5: (1, 1, 2, 0, 1, 0),
    6: (1, 2, 1, 3, 0, 0),
    7: (1, 2, 3, 0, 1, 0),
    8: (2, 2, 2, 2, 2, 1),
}

NORTH, EAST, SOUTH, WEST = FACINGS = (1, 2, 3, 4)
FACING_NAMES = {NORTH: "north", EAST: "east", SOUTH: "south", WEST: "west"}
# Each direction K as steps ahead and steps to the right. Read it as the hearer, facing up.
DIRECTIONS = {
    (1, -1): 2, (1, 0): 1, (1, 1): 8,
    (0, -1): 3, (0, 0): 0, (0, 1): 7,
    (-1, -1): 4, (-1, 0): 5, (-1, 1): 6,
}  # fmt: skip


def stones_to_reach(level: int) -> Counter[str]:
    return +Counter(dict(zip(STONES, _STONES_TO_REACH[level], strict=True)))


def turned(facing: int, rights: int) -> int:
    return (facing - 1 + rights) % 4 + 1


@frozen
class Map:
    width: int
    height: int
    #: What a step north adds to y. The subject leaves it open.
    north: int = -1

    def moved(self, start: Position, facing: int, ahead: int = 1, right: int = 0) -> Position:
        (ahead_x, ahead_y), (right_x, right_y) = self._step(facing), self._step(turned(facing, 1))
        return (
            (start[0] + ahead * ahead_x + right * right_x) % self.width,
            (start[1] + ahead * ahead_y + right * right_y) % self.height,
        )

    def offset(self, start: Position, facing: int, end: Position) -> tuple[int, int]:
        """The shortest way to `end`, in steps ahead and steps to the right."""
        dx = (end[0] - start[0] + self.width // 2) % self.width - self.width // 2
        dy = (end[1] - start[1] + self.height // 2) % self.height - self.height // 2
        (ahead_x, ahead_y), (right_x, right_y) = self._step(facing), self._step(turned(facing, 1))
        return dx * ahead_x + dy * ahead_y, dx * right_x + dy * right_y

    def distance(self, start: Position, end: Position) -> int:
        return sum(map(abs, self.offset(start, NORTH, end)))

    def sight(self, start: Position, facing: int, level: int) -> list[Position]:
        return [
            self.moved(start, facing, row, right)
            for row in range(level + 1)
            for right in range(-row, row + 1)
        ]

    def _step(self, facing: int) -> Position:
        return ((0, self.north), (1, 0), (0, -self.north), (-1, 0))[facing - 1]
