"""Which teams play each game of an arena, on which seed, and in which order they join."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from boardsvc.lab.arena import round_robin
from boardsvc.lab.common.teams import Entrant

Games: TypeAlias = Iterator[tuple[int, Sequence[Entrant]]]


def all_together(entrants: Sequence[Entrant], first_seed: int, games: int) -> Games:
    """Each team in turn has the lowest player numbers, which win a tie."""
    for seed in range(first_seed, first_seed + games):
        joining = deque(entrants)
        joining.rotate(1 - seed)
        yield seed, joining


def in_pairs(entrants: Sequence[Entrant], first_seed: int, games: int) -> Games:
    """Every pair plays the same seeds."""
    for place, pair in round_robin.pairings(entrants, games):
        yield first_seed + place, pair
