"""What a game on TurnRules adds to become an environment, and how a policy takes a turn in it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from random import Random
from typing import Any, Protocol, SupportsIndex, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from boardsvc.core.strategy import Strategy
from boardsvc.core.turnrecord import TurnRecord
from boardsvc.core.turnrecord.seating import AnySeat
from boardsvc.envs.checks import checked_action
from boardsvc.envs.picture import Picture

#: The keys are `observation` and `action_mask`, as in PettingZoo's own board games.
Observation: TypeAlias = dict[str, NDArray[Any]]
Policy: TypeAlias = Callable[[Observation], SupportsIndex]


class Position(Protocol):
    """All that one seat's client knows. It is made from a view, or from the wire's messages."""

    def features(self) -> NDArray[Any]: ...

    def actions(self) -> Collection[int]:
        """The legal ones: none unless the seat is to move."""

    def move(self, action: int) -> Any:
        """The rules' move for a legal action."""


class TurnGame(ABC):
    record: TurnRecord[Any, Any]
    strategy: Strategy[Any, Any]
    action_count: int
    #: Of a position's features.
    space: spaces.Box

    @abstractmethod
    def opening(self, bots: Collection[AnySeat], random: Random) -> Sequence[Any]:
        """The events of a record up to the first turn."""

    @abstractmethod
    def position(self, state: Any, seat: AnySeat) -> Position:
        """Made from that seat's view alone."""

    @abstractmethod
    def text(self, state: Any) -> str:
        """The game, for the person who is training. It may show secrets."""

    @abstractmethod
    def picture(self, state: Any) -> Picture:
        """The same."""


def observe(position: Position, action_count: int) -> Observation:
    mask = np.zeros(action_count, np.int8)
    for action in position.actions():
        mask[action] = 1
    return {"observation": position.features(), "action_mask": mask}


def ask(policy: Policy, position: Position, action_count: int) -> Any:
    """The move that a policy chooses. No other is ever played in its place."""
    action = checked_action(policy(observe(position, action_count)), action_count)
    if action not in position.actions():
        raise ValueError(masked_out(action, position))
    return position.move(action)


def masked_out(action: int, position: Position) -> str:
    return f"action {action} is not legal now; the mask allows {sorted(position.actions())}"
