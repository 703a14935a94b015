"""What training libraries do to an environment: copy it, seed it, draw it and trust its bounds."""

import pickle
from copy import deepcopy
from functools import partial

import gymnasium
import numpy as np
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.envs import einstein, okey, zappy
from tests.envs.policies import Recorder
from tests.envs.test_any_game import nim

COPIERS = (deepcopy, lambda env: pickle.loads(pickle.dumps(env)))
SMALL_WORLD = {"width": 5, "height": 5, "slots": 2}
MAKERS = (
    partial(einstein.gym_env, bot_level="easy"),
    partial(okey.gym_env, bot_level="easy"),
    partial(zappy.gym_env, **SMALL_WORLD),
    partial(nim, seat="player_1"),
)


def play(env, observation, steps=8):
    """All that it shows to a policy whose choices are always the same."""
    policy, shown = Recorder(0), []
    for _ in range(steps):
        observation, *outcome, _ = env.step(policy(observation))
        assert env.observation_space.contains(observation)
        shown.append(outcome)
        if any(outcome[1:]):
            break
    return policy.seen, shown


def episodes(env, count=12):
    return [play(env, env.reset()[0], 3) for _ in range(count)]


class CopyTests(SynchronousTestCase):
    def test_copy_goes_on_with_the_episode_as_its_original_does(self):
        for make in MAKERS:
            env = make()
            observation = env.reset(seed=3)[0]
            observation = env.step(Recorder(1)(observation))[0]
            env.save(self.mktemp())
            played = [play(each, observation) for each in (*(copy(env) for copy in COPIERS), env)]
            self.assertEqual(played[:2], [played[2]] * 2)

    def test_copies_play_the_same_games_only_if_seeded(self):
        for make in MAKERS:
            for copy in COPIERS:
                env = make()
                env.reset()
                self.assertNotEqual(episodes(copy(env)), episodes(copy(env)))
                env.reset(seed=1)
                self.assertEqual(episodes(copy(env), 2), episodes(env, 2))

    def test_setting_np_random_repeats_episodes(self):
        for make in MAKERS:
            env, played = make(), []
            for seed in (1, 1, 2):
                env.np_random = np.random.default_rng(seed)
                played.append(episodes(env, 4))
            self.assertEqual([each == played[0] for each in played], [True, True, False])

    def test_pettingzoo_s_forms_are_copied_and_seeded_alike(self):
        for env, first in (
            (okey.env(), lambda env: env.observe("player_0")["observation"].tolist()),
            (zappy.parallel_env(players=2), lambda env: list(env.world.floor.piles)),
        ):
            env.reset()
            one, other = (copy(env) for copy in COPIERS)
            self.assertEqual(first(one), first(other))
            one.reset(), other.reset()
            self.assertNotEqual(first(one), first(other))
            for each in (one, other):
                each.np_random = np.random.default_rng(1)
                each.reset()
            self.assertEqual(first(one), first(other))


class SpaceTests(SynchronousTestCase):
    def test_whole_episodes_stay_within_bounds_that_mean_something(self):
        for make in MAKERS:
            env = make()
            for seed in range(3):
                play(env, env.reset(seed=seed)[0], 400)
        space, layout = zappy.gym_env().observation_space, zappy.layout
        bounds = [(space.low[n], space.high[n]) for n in (layout.LEVEL, layout.BUSY, layout.TURNS)]
        self.assertEqual(bounds, [(1, 8), (0, 1), (0, 3)])
        self.assertEqual(np.flatnonzero(space.low < 0).tolist(), [layout.AHEAD, layout.RIGHT])

    def test_frames_are_of_one_size_and_follow_the_game(self):
        named = [f"boardsvc/{name}-v0" for name in ("Einstein", "Okey", "Zappy")]
        for make in (*(partial(gymnasium.make, name) for name in named), nim):
            env = make(render_mode="rgb_array")
            observation, first = env.reset(seed=1)[0], env.render()
            play(env, observation)
            last = env.render()
            self.assertEqual((last.shape, last.shape[2], last.dtype), (first.shape, 3, np.uint8))
            self.assertFalse(np.array_equal(first, last))
