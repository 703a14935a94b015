"""Expectimax: the chance of winning after a move, over every roll to some depth.

The network values the positions at the end of each line. It also picks the moves on the way that
are worth following, which are seldom more than one for each piece.
"""

from collections.abc import Callable, Sequence
from operator import itemgetter

from boardsvc.games.einstein.bot.force import Force, Forces, Step
from boardsvc.games.einstein.bot.network import ODDS_ONE, chance, log_odds
from boardsvc.games.einstein.rules import MIRRORED, UPRIGHT, Cells, Move, Side, after_move, victory

#: A move is followed if its log-odds are at most this far behind the best of its piece.
WORTH_FOLLOWING = 0.15 * ODDS_ONE


class OutOfTime(Exception):
    pass


class Search:
    """Remembers what it has found, for the next move or depth that it is asked about."""

    def __init__(self, cells: Cells, out_of_time: Callable[[], bool]) -> None:
        self._cells = cells
        self._out_of_time = out_of_time
        self._forces = Forces()
        self._known: dict[tuple[Force, Force, int], float] = {}

    def chance_after(self, move: Move, depth: int) -> float:
        """`depth` counts the moves that are looked at, this one included."""
        side, cells = Side.of(move.piece), after_move(self._cells, move.piece, move.cell)
        if victory(cells, side):
            return 1.0
        red, blue = (self._forces[view.cells(cells)[:6]] for view in (UPRIGHT, MIRRORED))
        ours, theirs = (red, blue) if side is Side.RED else (blue, red)
        if depth == 1:
            return 1 - chance(log_odds(theirs.to_roll, ours.waiting))
        return 1 - self._before_roll(theirs, ours, depth - 1)

    def _before_roll(self, ours: Force, theirs: Force, depth: int) -> float:
        if (known := self._known.get((ours, theirs, depth))) is not None:
            return known
        if self._out_of_time():
            raise OutOfTime
        total = below = 0.0
        dead = 0
        for steps in ours.steps:
            if not steps:
                dead += 1
                continue
            above = self._best_step(steps, theirs, depth)
            # The roll of a dead piece moves the better of its living neighbours.
            total += above + dead * (above if above > below else below)
            below, dead = above, 0
        found = self._known[ours, theirs, depth] = (total + dead * below) / 6
        return found

    def _best_step(self, steps: Sequence[Step], theirs: Force, depth: int) -> float:
        outcomes = []
        for cell, ours in steps:
            left = theirs.after_capture(cell) if cell in theirs.cells else theirs
            if not (cell and left.field):  # their cell 0 is our goal
                return 1.0
            outcomes.append((log_odds(left.to_roll, ours.waiting), left, ours))
        their_odds = min(outcomes, key=itemgetter(0))[0]
        if depth == 1:
            return 1 - chance(their_odds)
        return 1 - min(
            self._before_roll(left, ours, depth - 1)
            for odds, left, ours in outcomes
            if odds <= their_odds + WORTH_FOLLOWING
        )
