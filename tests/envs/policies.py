"""Policies for tests, and ways to run them in an environment."""

from random import Random

import numpy as np

from boardsvc.envs.zappy import ACTIONS, layout


class Recorder:
    """It plays at random, repeatably, and keeps what it was shown."""

    def __init__(self, seed):
        self.seen = []
        self._random = Random(seed)

    def __call__(self, observation):
        if isinstance(observation, dict):
            self.seen.append({name: each.tolist() for name, each in observation.items()})
            return self._random.choice(np.flatnonzero(observation["action_mask"]))
        self.seen.append(observation.tolist())
        return self._random.randrange(len(ACTIONS))


def run_turns(env, policies):
    """Play to the end from where it stands; returns each agent's last reward."""
    rewards = {}
    for agent in env.agent_iter():
        observation, rewards[agent], ended, _, _ = env.last()
        env.step(None if ended else policies[agent](observation))
    return rewards


def run_zappy(env, policies, seed):
    observations, _ = env.reset(seed=seed)
    while env.agents:
        free = [agent for agent in env.agents if not observations[agent][layout.BUSY]]
        observations, *_ = env.step({agent: policies[agent](observations[agent]) for agent in free})


def recorders(env):
    return {agent: Recorder(agent) for agent in env.possible_agents}
