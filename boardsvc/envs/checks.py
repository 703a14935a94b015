"""Checks of what a training script passes in, which all the environments share."""

from collections.abc import Collection
from operator import index
from typing import SupportsIndex, TypeVar

T = TypeVar("T")


def checked_action(action: SupportsIndex, count: int) -> int:
    """A plain int, from any of the kinds of integer that policies return."""
    try:
        if 0 <= (number := index(action)) < count:
            return number
    except TypeError:
        pass
    raise ValueError(f"an action is a whole number from 0 to {count - 1}, not {action!r}")


def checked_choice(name: str, value: T, choices: Collection[T]) -> T:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(str, choices))}, not {value!r}")
    return value


def no_episode() -> RuntimeError:
    return RuntimeError("no episode is running; call reset()")
