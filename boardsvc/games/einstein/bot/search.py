"""Expectimax: the chance of winning after a move, over every roll and reply to some depth.

This is the hot path, so it moves pieces on a mutable board and takes them back.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from boardsvc.games.einstein.bot.race import PLACES, chance_to_win, field_of, steps_to_go
from boardsvc.games.einstein.rules import DEAD, LAST_CELL, Cells, Move, Side, reachable

EMPTY = -1
_PIECES = (Side.RED.pieces, Side.BLUE.pieces)


class OutOfTime(Exception):
    pass


class _Step(NamedTuple):
    cell: int
    gain: int  # what it takes off the side's field
    wins: bool


def _share(piece: int, cell: int) -> int:
    """What a piece on that cell adds to its side's field."""
    return PLACES[piece % 6] * steps_to_go(Side.of(piece), cell)


def _steps(piece: int, origin: int) -> list[_Step]:
    side = Side.of(piece)
    return [
        _Step(cell, _share(piece, origin) - _share(piece, cell), cell == side.goal)
        for cell in reachable(side, origin)
    ]


# Each by piece, then by cell.
_SHARES = [[_share(piece, cell) for cell in range(LAST_CELL + 1)] for piece in range(12)]
_STEPS = [[_steps(piece, cell) for cell in range(LAST_CELL + 1)] for piece in range(12)]


class Search:
    """One position, searched to one depth. It cannot be used again after OutOfTime."""

    def __init__(self, cells: Cells, depth: int, out_of_time: Callable[[], bool]) -> None:
        self._cells = list(cells)
        self._board = [cells.index(at) if at in cells else EMPTY for at in range(LAST_CELL + 1)]
        self._fields = {side: field_of(cells, side) for side in Side}
        self._depth = depth
        self._out_of_time = out_of_time
        self._known: list[dict[Cells, float]] = [{} for _ in range(depth)]

    @property
    def reached_every_end(self) -> bool:
        """Whether every line ended in a win, so that searching deeper would change nothing."""
        return self._depth > 1 and not self._known[1]

    def chance_after(self, move: Move) -> float:
        side, piece = Side.of(move.piece), move.piece
        steps = [step for step in _STEPS[piece][self._cells[piece]] if step.cell == move.cell]
        ours, theirs = self._fields[side], self._fields[side.opponent]
        return self._best_step(piece, steps, ours, theirs, self._depth - 1)

    def _best_step(
        self, piece: int, steps: Sequence[_Step], ours: int, theirs: int, depth: int
    ) -> float:
        cells, board = self._cells, self._board
        origin, is_red = cells[piece], piece < 6
        least = 1.0  # the opponent's chance
        for cell, gain, wins in steps:
            victim, our_field, their_field = board[cell], ours - gain, theirs
            if victim != EMPTY:
                if (victim < 6) is is_red:
                    our_field -= _SHARES[victim][cell]
                else:
                    their_field -= _SHARES[victim][cell]
            if wins or not their_field:
                return 1.0
            if depth:
                if victim != EMPTY:
                    cells[victim] = DEAD
                cells[piece], board[origin], board[cell] = cell, EMPTY, piece
                chance = self._before_roll(_PIECES[is_red], their_field, our_field, depth)
                cells[piece], board[origin], board[cell] = origin, piece, victim
                if victim != EMPTY:
                    cells[victim] = cell
            else:
                chance = chance_to_win(their_field, our_field)
            if chance < least:
                least = chance
        return 1.0 - least

    def _before_roll(self, pieces: range, ours: int, theirs: int, depth: int) -> float:
        position = tuple(self._cells)
        known = self._known[depth]
        if (chance := known.get(position)) is not None:
            return chance
        if depth > 1 and self._out_of_time():
            raise OutOfTime
        total = below = 0.0
        dead = 0
        for piece in pieces:
            if position[piece] == DEAD:
                dead += 1
                continue
            above = self._best_step(piece, _STEPS[piece][position[piece]], ours, theirs, depth - 1)
            # The roll of a dead piece moves the better of its living neighbours.
            total += above + dead * (above if above > below else below)
            below, dead = above, 0
        chance = known[position] = (total + dead * below) / 6
        return chance
