"""The schedule: what is to happen on which tick."""

from collections.abc import Callable
from heapq import heappop, heappush
from typing import Any, TypeVar

Subject = TypeVar("Subject")


class Schedule:
    """One list for each tick that has work, so that empty ticks cost nothing.

    Nothing is ever cancelled: an action checks whether its subject still wants it.
    """

    def __init__(self, rank: Callable[[object], int] | None = None) -> None:
        """One tick's actions run in the order planned, or else by the `rank` of their subjects."""
        self._rank = rank
        self.tick = 0
        self._actions: dict[int, list[tuple[Callable[[Any], None], Any]]] = {}
        self._busy_ticks: list[int] = []
        self.stopped = False

    @property
    def next_tick(self) -> int | None:
        return self._busy_ticks[0] if self._busy_ticks and not self.stopped else None

    def after(self, ticks: int, action: Callable[[Subject], None], subject: Subject) -> int:
        """Have `action(subject)` called so many ticks from now; returns that tick."""
        tick = self.tick + ticks
        if planned := self._actions.get(tick):
            planned.append((action, subject))
        else:
            self._actions[tick] = [(action, subject)]
            heappush(self._busy_ticks, tick)
        return tick

    def advance_to(self, tick: int, most: int | None = None) -> None:
        """It returns early, in the middle of a tick, if that has more than `most` actions."""
        busy_ticks = self._busy_ticks
        while busy_ticks and busy_ticks[0] <= tick and not self.stopped:
            self.tick = heappop(busy_ticks)
            actions = self._actions.pop(self.tick)
            if rank := self._rank:
                actions.sort(key=lambda planned: rank(planned[1]))
            if is_cut := most is not None and len(actions) > most:
                actions, self._actions[self.tick] = actions[:most], actions[most:]
                heappush(busy_ticks, self.tick)
            for action, subject in actions:
                action(subject)
                if self.stopped:
                    return
            if is_cut:
                return
        if tick > self.tick and not self.stopped:
            self.tick = tick

    def stop(self) -> None:
        """End time for good, even in the middle of a tick."""
        self.stopped = True
