"""One side's pieces, and all that a search can work out from them alone.

A search meets far fewer forces than positions, so each is made once and remembers what it is asked.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from boardsvc.games.einstein.bot import network
from boardsvc.games.einstein.bot.race import field_of
from boardsvc.games.einstein.rules import DEAD, LAST_CELL, Cells, Side, after_move, reachable


class Step(NamedTuple):
    cell: int  # as the opponent numbers it
    after: "Force"


class Force:
    """Six cells, numbered as red sees them, so that either side heads for the last cell."""

    def __init__(self, cells: Cells, forces: "Forces") -> None:
        self.cells = cells
        self.field = field_of(cells, Side.RED)
        self._forces = forces

    @cached_property
    def to_roll(self) -> network.Vector:
        return network.terms(self.cells, self.field, to_roll=True)

    @cached_property
    def waiting(self) -> network.Vector:
        return network.terms(self.cells, self.field, to_roll=False)

    @cached_property
    def steps(self) -> list[Sequence[Step]]:
        """Those of each piece. A dead one has none."""
        return [
            [
                Step(LAST_CELL - cell, self._forces[after_move(self.cells, piece, cell)])
                for cell in (() if origin == DEAD else reachable(Side.RED, origin))
            ]
            for piece, origin in enumerate(self.cells)
        ]

    def after_capture(self, cell: int) -> "Force":
        piece = self.cells.index(cell)
        return self._forces[(*self.cells[:piece], DEAD, *self.cells[piece + 1 :])]


class Forces(dict[Cells, Force]):
    def __missing__(self, cells: Cells) -> Force:
        force = self[cells] = Force(cells, self)
        return force
