"""The options of a Zappy environment, checked as the server checks its flags."""

from collections.abc import Collection, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from attrs import frozen

from boardsvc.core.flags import StartupError
from boardsvc.core.flags.text_file import read_toml
from boardsvc.core.strategy import BotLevel
from boardsvc.envs.checks import checked_choice
from boardsvc.envs.zappy.rewards import Reward, live_and_rise
from boardsvc.games.zappy import options
from boardsvc.games.zappy.rules.settings import MAX_EGGS, MAX_SIDE, Settings
from boardsvc.games.zappy.scenario import ScenarioError, with_scenario
from boardsvc.games.zappy.variants import VARIANTS, variant_named

MAX_TICKS = 1 << 24  # float32 counts no further

_USUAL = Settings()


@frozen(kw_only=True)
class Setup:
    world: Settings
    like: str | None
    #: Each agent's team, in the order in which they join.
    agents: Mapping[str, str]
    bots: Sequence[str]
    bot_level: BotLevel
    max_ticks: int
    reward: Reward


def make_setup(
    *,
    players: int | Mapping[str, int] = 6,
    teams: Sequence[str] = _USUAL.teams,
    bots: Collection[str] = (),
    bot_level: str = BotLevel.HARD,
    width: int = _USUAL.width,
    height: int = _USUAL.height,
    slots: int = _USUAL.slots,
    hunger: bool = True,
    look_eggs: bool = False,
    like: str | None = None,
    scenario: str | PathLike[str] | Mapping[str, Any] | None = None,
    max_ticks: int = 10_000,
    reward: Reward = live_and_rise,
) -> Setup:
    teams = _checked_teams(teams, bots)
    counts = _agent_counts(players, [team for team in teams if team not in bots])
    world = Settings(
        width=_whole_number("width", width, MAX_SIDE),
        height=_whole_number("height", height, MAX_SIDE),
        teams=teams,
        slots=max(_whole_number("slots", slots, MAX_EGGS), *counts.values()),
        hunger=hunger,
        look_eggs=look_eggs,
        by_number=True,
        **variant_named(checked_choice("like", like, (None, *VARIANTS))).rules,
    )
    return Setup(
        world=world if scenario is None else _with_scenario(world, scenario),
        like=like,
        agents={f"{team}_{index}": team for team in counts for index in range(counts[team])},
        bots=[team for team in teams if team in bots],
        bot_level=BotLevel(checked_choice("bot_level", bot_level, list[str](BotLevel))),
        max_ticks=_whole_number("max_ticks", max_ticks, MAX_TICKS),
        reward=reward,
    )


def _whole_number(name: str, value: int, high: int) -> int:
    if isinstance(value, bool | float | str) or not 1 <= value <= high:
        raise ValueError(f"{name} must be a whole number from 1 to {high}, not {value!r}")
    return int(value)


def _checked_teams(teams: Sequence[str], bots: Collection[str]) -> tuple[str, ...]:
    if isinstance(teams, str) or isinstance(bots, str):
        raise ValueError('teams and bots must be lists of names, such as ["blue"]')
    try:
        teams = options.checked_teams(teams)
    except ValueError as error:
        raise ValueError(f"teams {error}") from None
    for team in bots:
        checked_choice("a team of bots", team, teams)
    return teams


def _agent_counts(players: int | Mapping[str, int], teams: Sequence[str]) -> Mapping[str, int]:
    counts = players if isinstance(players, Mapping) else dict.fromkeys(teams, players)
    if not (counts and teams):
        raise ValueError("one team at least must have agents, and no bots")
    return {
        checked_choice("a team of agents", team, teams): _whole_number("players", count, MAX_EGGS)
        for team, count in counts.items()
    }


def _with_scenario(world: Settings, scenario: str | PathLike[str] | Mapping[str, Any]) -> Settings:
    try:
        if not isinstance(scenario, Mapping):
            scenario = read_toml(Path(scenario), options.SCENARIO)
        return with_scenario(world, scenario)
    except (ScenarioError, StartupError) as error:
        cause = str(error).removeprefix(f"{options.SCENARIO}: ")
        raise ValueError(f"scenario: {cause}") from None
