"""EinStein's observations and actions. Both sides see themselves as red, going down and right."""

from collections.abc import Collection, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from boardsvc.envs.checks import checked_choice
from boardsvc.envs.picture import PAPER, Picture
from boardsvc.envs.turn_game import TurnGame
from boardsvc.games.einstein.bot.brain import STRATEGY
from boardsvc.games.einstein.record import RECORD
from boardsvc.games.einstein.rules import (
    DEAD,
    LAST_CELL,
    MIRRORED,
    SIZE,
    START,
    UPRIGHT,
    Cells,
    Event,
    Game,
    Layout,
    Move,
    Side,
    decide_start,
    movable,
    reachable,
)

#: What a step adds to a red piece's cell: right, down, and both.
STEPS = (1, SIZE, SIZE + 1)
ACTION_COUNT = len(Side.RED.pieces) * len(STEPS)
PROMPT_PLANE = len(START)
PLANES = len(START) + 1
SHAPE = (SIZE, SIZE, PLANES)

_VIEWPOINTS = {Side.RED: UPRIGHT, Side.BLUE: MIRRORED}
_COLORS = {Side.RED: "#c8372d", Side.BLUE: "#2f62c8"}
_CELLS = range(LAST_CELL + 1)
# These tables take most of the work out of a step. By side, piece and cell: the feature to set.
_FEATURES = {
    side: [[seen.cell(cell) * PLANES + seen.piece(piece) for cell in _CELLS] for piece in range(12)]
    for side, seen in _VIEWPOINTS.items()
}


def _moves_by_action(piece: int, origin: int) -> dict[int, Move]:
    side = Side.of(piece)
    first = _VIEWPOINTS[side].piece(piece) * len(STEPS)
    return {
        first + STEPS.index(abs(cell - origin)): Move(piece, cell)
        for cell in reachable(side, origin)
    }


_MOVES = [[_moves_by_action(piece, cell) for cell in _CELLS] for piece in range(len(START))]


class Board(NamedTuple):
    """A Position. The wire names a piece and not the die, so no die is here."""

    side: Side
    cells: Cells
    prompted: int | None

    def features(self) -> NDArray[np.int8]:
        planes, features = bytearray(len(_CELLS) * PLANES), _FEATURES[self.side]
        for by_cell, cell in zip(features, self.cells, strict=True):
            if cell != DEAD:
                planes[by_cell[cell]] = 1
        if self.prompted is not None:
            cell = _VIEWPOINTS[self.side].cell(self.cells[self.prompted])
            planes[cell * PLANES + PROMPT_PLANE] = 1
        return np.ndarray(SHAPE, np.int8, planes)

    def actions(self) -> Collection[int]:
        return () if self.prompted is None else _MOVES[self.prompted][self.cells[self.prompted]]

    def move(self, action: int) -> Move:
        assert self.prompted is not None
        return _MOVES[self.prompted][self.cells[self.prompted]][action]


class Einstein(TurnGame):
    record = RECORD
    strategy = STRATEGY
    action_count = ACTION_COUNT
    space = spaces.Box(0, 1, SHAPE, np.int8)

    def __init__(self, layout: str) -> None:
        self._layout = Layout(checked_choice("layout", layout, list[str](Layout)))

    def opening(self, bots: Collection[Side], random: Random) -> Sequence[Event]:
        return decide_start(self._layout, random, tuple(bots))

    def position(self, state: Game, seat: Side) -> Board:
        view = RECORD.rules.view_for(state, seat)
        roll = view.roll
        prompted = movable(view.cells, roll)[0] if roll and roll.side is seat else None
        return Board(seat, view.cells, prompted)

    def text(self, state: Game) -> str:
        names = [" ."] * len(_CELLS)
        for piece, cell in enumerate(state.cells):
            if cell != DEAD:
                side = Side.of(piece)
                names[cell] = f"{side[0].upper()}{side.pieces.index(piece) + 1}"
        rows = [" ".join(names[first : first + SIZE]) for first in _CELLS[::SIZE]]
        return "\n".join([*rows, _status(state)])

    def picture(self, state: Game) -> Picture:
        picture = Picture(SIZE, SIZE + 1, 56)
        for cell in _CELLS:
            picture.tile(cell % SIZE, cell // SIZE, PAPER)
        for piece, cell in enumerate(state.cells):
            if cell != DEAD:
                side = Side.of(piece)
                number = str(side.pieces.index(piece) + 1)
                picture.tile(cell % SIZE, cell // SIZE, _COLORS[side], number, PAPER)
        picture.line(SIZE, _status(state))
        return picture


def _status(state: Game) -> str:
    roll = state.roll
    return f"{roll.side.title()} rolled {roll.die}" if roll else RECORD.summary(state).headline
