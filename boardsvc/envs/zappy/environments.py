"""An Episode behind PettingZoo's parallel interface, and behind Gymnasium's."""

from collections.abc import Mapping
from os import PathLike
from typing import Any, SupportsIndex, TypeAlias

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from boardsvc.envs.checks import checked_action, checked_choice, no_episode
from boardsvc.envs.journal import save_match
from boardsvc.envs.seeding import Seeded
from boardsvc.envs.zappy import layout
from boardsvc.envs.zappy.actions import ACTIONS
from boardsvc.envs.zappy.episode import Agent, Episode
from boardsvc.envs.zappy.recording import events_of
from boardsvc.envs.zappy.render import as_image, as_text
from boardsvc.envs.zappy.setup import MAX_TICKS, Setup
from boardsvc.games.zappy.record import RECORD
from boardsvc.games.zappy.rules.elevation import TOP_LEVEL
from boardsvc.games.zappy.rules.world import World

Observation: TypeAlias = NDArray[np.float32]
Info: TypeAlias = dict[str, Any]

_RENDERERS = {"ansi": as_text, "rgb_array": as_image}


class _Episodes(Seeded):
    """What the two forms share."""

    metadata: dict[str, Any] = {
        "name": "zappy_v0",
        "render_modes": list(_RENDERERS),
        "render_fps": 14,
    }

    def __init__(self, setup: Setup, render_mode: str | None) -> None:
        self.render_mode = checked_choice("render_mode", render_mode, (None, *_RENDERERS))
        self._setup = setup
        self._latest: Episode | None = None

    @property
    def world(self) -> World:
        """The rules' world, to be read. A change to it would be missing from a saved episode."""
        return self._episode.world

    def render(self) -> Any:
        return _RENDERERS[self.render_mode](self.world) if self.render_mode else None

    def save(self, data: str | PathLike[str]) -> int:
        """Store the episode so far in this data folder; returns the match's id."""
        return save_match(data, RECORD, events_of(self._episode))

    @property
    def _episode(self) -> Episode:
        if self._latest is None:
            raise no_episode()
        return self._latest

    def _begin(self, seed: int | None) -> Episode:
        self._latest = Episode(self._setup, self._next_random(seed).getrandbits(256))
        self._latest.start()
        return self._latest


class TeamsEnv(_Episodes, ParallelEnv[str, Observation, SupportsIndex]):
    """A step runs until some agent is free to act again. Those that are still busy just wait."""

    def __init__(self, setup: Setup, render_mode: str | None) -> None:
        super().__init__(setup, render_mode)
        self.possible_agents = list(setup.agents)
        self.agents = []
        self.observation_spaces = {agent: _observation_space() for agent in setup.agents}
        self.action_spaces = {agent: _action_space() for agent in setup.agents}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Info | None = None
    ) -> tuple[dict[str, Observation], dict[str, Info]]:
        episode = self._begin(seed)
        self.agents = self.possible_agents.copy()
        observations = {agent.name: agent.senses.observation() for agent in episode.agents}
        return observations, {agent.name: _info(agent, episode) for agent in episode.agents}

    def step(
        self, actions: Mapping[str, SupportsIndex]
    ) -> tuple[
        dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]
    ]:
        if not self.agents:
            raise no_episode()
        episode, reward = self._episode, self._setup.reward
        try:
            chosen = [
                (agent.player.number, checked_action(actions[agent.name], len(ACTIONS)))
                for agent in episode.agents
                if not agent.senses.busy
            ]
        except KeyError as missing:
            raise ValueError(f"{missing} is not busy, so it needs an action") from None
        ticks = episode.step(chosen)
        world, out_of_time = episode.world, episode.out_of_time
        observations, rewards, terminations, truncations, infos = {}, {}, {}, {}, {}
        for agent in episode.agents:
            name = agent.name
            observations[name] = agent.senses.observation()
            rewards[name] = reward(agent.progress(ticks, world))
            terminations[name] = ended = not agent.player.alive or world.winner is not None
            truncations[name] = out_of_time and not ended
            infos[name] = _info(agent, episode)
        if out_of_time or True in terminations.values():
            episode.drop_the_dead()
            self.agents = [name for name in self.agents if not (out_of_time or terminations[name])]
        return observations, rewards, terminations, truncations, infos


class PlayerEnv(_Episodes, gymnasium.Env[Observation, SupportsIndex]):
    """One player. A step is one action, however long that takes."""

    def __init__(self, setup: Setup, render_mode: str | None) -> None:
        super().__init__(setup, render_mode)
        self.observation_space = _observation_space()
        self.action_space = _action_space()
        self._running: Episode | None = None

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        self._running = episode = self._begin(seed)
        [agent] = episode.agents
        return agent.senses.observation(), _info(agent, episode)

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, Info]:
        if (episode := self._running) is None:
            raise no_episode()
        [agent], world = episode.agents, episode.world
        ticks = episode.step(((agent.player.number, checked_action(action, len(ACTIONS))),))
        reward = self._setup.reward(agent.progress(ticks, world))
        terminated = not agent.player.alive or world.winner is not None
        truncated = episode.out_of_time and not terminated
        if terminated or truncated:
            self._running = None
        return agent.senses.observation(), reward, terminated, truncated, _info(agent, episode)


def _info(agent: Agent, episode: Episode) -> Info:
    return {"tick": episode.tick, "level": agent.player.level}


def _observation_space() -> spaces.Space[Any]:
    """The same for every setup, so that a policy fits them all. Nothing bounds most counts."""
    low, high = np.zeros(layout.SIZE, np.float32), np.full(layout.SIZE, MAX_TICKS, np.float32)
    low[layout.LEVEL], high[layout.LEVEL] = 1, TOP_LEVEL
    low[[layout.AHEAD, layout.RIGHT]] = -MAX_TICKS
    high[[layout.BUSY, layout.FAILED]] = high[layout.LAST_ACTION] = 1
    high[layout.TURNS] = 3
    return spaces.Box(low, high)


def _action_space() -> spaces.Space[Any]:
    return spaces.Discrete(len(ACTIONS))
