"""Train a Zappy player to feed itself and reach level 2, with Stable-Baselines3's PPO."""

import argparse
import random
import statistics
import time
from collections.abc import Callable

import numpy as np
import torch
from gymnasium import Env, spaces
from gymnasium.wrappers import TransformObservation
from numpy.typing import NDArray
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

from boardsvc.envs import zappy
from boardsvc.envs.zappy import layout

Vector = NDArray[np.float32]
Policy = Callable[[Vector], int]

MAX_TICKS = 10_000
WORLDS = 16  # played side by side
STEPS_IN_EACH = 128  # between two updates
FIRST_TEST_SEED = 1_000_000  # far from those of training
FOOD, LINEMATE = 2, 3  # columns of a tile

torch.set_num_threads(1)  # the network is too small to share out


def features(observation: Vector) -> Vector:
    """The part of an observation that matters at the first levels, scaled for a network."""
    near = observation[layout.SIGHT].reshape(-1, layout.TILE_SIZE)[:4, [FOOD, LINEMATE]]
    just_looked = observation[layout.TICKS_SINCE_LOOK] == 0
    facts = [observation[layout.LEVEL] - 1, observation[layout.FAILED]]
    parts = [facts, near.ravel() * just_looked, observation[layout.LAST_ACTION]]
    return np.concatenate(parts, dtype=np.float32).clip(0, 1)


def reward(progress: zappy.Progress) -> float:
    """Food is rewarded at once, as the life that it buys comes hundreds of steps later."""
    return progress.food + 30 * progress.levels


def training_env() -> Env:
    # Short episodes bring many first rituals, which happen only once in a life.
    env = zappy.gym_env(bots=(), reward=reward, max_ticks=1500)
    size = len(features(env.observation_space.sample()))
    return TransformObservation(env, features, spaces.Box(0, 1, (size,)))


def policy_of(model: PPO) -> Policy:
    return lambda observation: int(model.predict(features(observation))[0])


def random_policy(observation: Vector) -> int:
    return random.randrange(len(zappy.ACTIONS))


def evaluate(policy: Policy, lives: int) -> str:
    env, ends = zappy.gym_env(bots=(), max_ticks=MAX_TICKS), []
    for seed in range(FIRST_TEST_SEED, FIRST_TEST_SEED + lives):
        observation, _ = env.reset(seed=seed)
        died = survived = False
        while not (died or survived):
            observation, _, died, survived, info = env.step(policy(observation))
        ends.append(info)
    ticks = statistics.mean(end["tick"] for end in ends)
    return (
        f"lives {ticks:6,.0f} ticks, level 2 in {sum(end['level'] > 1 for end in ends)} of {lives}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5, help="each ends with a test")
    parser.add_argument("--updates", type=int, default=10, help="in each round")
    parser.add_argument("--lives", type=int, default=20, help="in each test")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--output", default="player.zip")
    options = parser.parse_args()

    model = PPO(
        "MlpPolicy",
        make_vec_env(training_env, WORLDS),
        n_steps=STEPS_IN_EACH,
        batch_size=512,
        n_epochs=4,
        learning_rate=2e-3,
        gamma=0.95,
        ent_coef=0.01,
        seed=options.seed,
        device="cpu",
    )
    print(f"{'random':>13}: {evaluate(random_policy, options.lives)}")
    began = time.monotonic()
    for _ in range(options.rounds):
        model.learn(options.updates * WORLDS * STEPS_IN_EACH, reset_num_timesteps=False)
        result = evaluate(policy_of(model), options.lives)
        print(f"{model.num_timesteps:7,} steps: {result}", flush=True)
    model.save(options.output)
    print(f"Saved {options.output} after {time.monotonic() - began:.0f} s.")


if __name__ == "__main__":
    main()
