"""EinStein würfelt nicht as an environment. See docs/learn.md."""

from typing import Any

from boardsvc.envs.einstein.client import play
from boardsvc.envs.einstein.game import Einstein
from boardsvc.envs.turns import SeatEnv, TurnEnv

__all__ = ["env", "gym_env", "play"]


def env(*, layout: str = "fixed", **options: Any) -> TurnEnv:
    """PettingZoo's form. The other options are those of TurnEnv."""
    return TurnEnv(Einstein(layout), **options)


def gym_env(*, seat: str | None = None, **options: Any) -> SeatEnv:
    """Gymnasium's form, against the built-in bot."""
    return SeatEnv(env(**options), seat)
