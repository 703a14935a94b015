"""What a Zappy reward is made from, and the default one."""

from collections.abc import Callable
from typing import TypeAlias

from attrs import define

from boardsvc.games.zappy.rules.entities import Player


@define  # made for every step, and a frozen class takes four times as long to make
class Progress:
    """What one step did for one player. It is the truth, and more than the player can know."""

    ticks: int
    levels: int  # gained
    food: int  # the change in what it carries, meals included
    died: bool
    won: bool
    player: Player  # as the rules have it now


Reward: TypeAlias = Callable[[Progress], float]


def live_and_rise(progress: Progress) -> float:
    """1 for every thousand ticks lived, 1 for a level, and 100 for the team's victory."""
    return progress.ticks / 1000 + progress.levels + 100 * progress.won
