"""Zappy as an environment. See docs/learn.md."""

from typing import Any

from boardsvc.envs.zappy import layout
from boardsvc.envs.zappy.actions import ACTIONS
from boardsvc.envs.zappy.client import Life, play
from boardsvc.envs.zappy.environments import PlayerEnv, TeamsEnv
from boardsvc.envs.zappy.rewards import Progress, live_and_rise
from boardsvc.envs.zappy.setup import make_setup
from boardsvc.games.zappy.rules.settings import Settings

__all__ = [
    "ACTIONS",
    "Life",
    "Progress",
    "gym_env",
    "layout",
    "live_and_rise",
    "parallel_env",
    "play",
]


def parallel_env(*, render_mode: str | None = None, **options: Any) -> TeamsEnv:
    """PettingZoo's form. The options are those of `make_setup`."""
    return TeamsEnv(make_setup(**options), render_mode)


def gym_env(*, render_mode: str | None = None, **options: Any) -> PlayerEnv:
    """Gymnasium's form: one player of the first team. By default, bots play the other teams."""
    first, *others = options.get("teams", Settings().teams)
    return PlayerEnv(make_setup(players={first: 1}, **{"bots": others, **options}), render_mode)
