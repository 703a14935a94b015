"""One deal of Okey as an environment. See docs/learn.md."""

from typing import Any

from boardsvc.envs.okey.client import play
from boardsvc.envs.okey.game import Okey
from boardsvc.envs.turns import SeatEnv, TurnEnv

__all__ = ["env", "gym_env", "play"]


def env(**options: Any) -> TurnEnv:
    """PettingZoo's form. The options are those of TurnEnv."""
    return TurnEnv(Okey(), **options)


def gym_env(*, seat: str | None = None, **options: Any) -> SeatEnv:
    """Gymnasium's form, against three built-in bots."""
    return SeatEnv(env(**options), seat)
