"""A game from another package as an environment, from an encoding of its view."""

import io
from contextlib import closing, redirect_stdout
from pathlib import Path
from warnings import catch_warnings

import numpy as np
from attrs import evolve
from gymnasium.spaces import Box
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.strategy import Strategy
from boardsvc.envs import any_game
from boardsvc.storage.sqlite import SQLiteStore
from tests.core.test_turnmatch import GAME
from tests.envs.policies import run_turns


def sticks(view, seat):
    return [view["sticks"]]


NIM = {"moves": [1, 2, 3], "encode": sticks, "space": Box(0, 15, (1,))}


def nim(**options):
    return any_game.gym_env(GAME.record, **NIM | options)


def perfect(observation):
    return max(int(observation["observation"][0]) % 4, 1) - 1


class AnyGameTests(SynchronousTestCase):
    def test_it_passes_both_libraries_checks(self):
        with redirect_stdout(io.StringIO()), catch_warnings(action="ignore"):
            api_test(any_game.env(GAME.record, **NIM), num_cycles=50)
        check_env(nim(), skip_render_check=True)

    def test_game_is_masked_won_and_saved(self):
        env, data = any_game.env(GAME.record, **NIM, render_mode="ansi"), self.mktemp()
        env.reset()
        self.assertEqual(env.observe("player_1")["action_mask"].tolist(), [0, 0, 0])
        rewards = run_turns(env, dict.fromkeys(env.agents, perfect))
        self.assertEqual(rewards, {"player_0": 1, "player_1": -1})
        self.assertEqual(env.render(), "sticks: 0\nturn: 2\nPlayer 1 won")
        saved = env.save(data)
        with closing(SQLiteStore.for_reading(Path(data, "journal.sqlite3"))) as store:
            self.assertEqual([each.score for each in store.row(saved).participants], [1, 0])

    def test_bots_follow_the_game_s_strategy(self):
        env = nim(seat="player_1", strategy=Strategy(lambda view, moves, level, seed: moves[-1]))
        self.assertEqual(env.reset()[0]["observation"].tolist(), [12])

    def test_score_in_points_is_rewarded_as_a_win_or_a_loss(self):
        class Points(type(GAME.record.rules)):
            def apply(self, state, event):
                return evolve(state, sticks=0)

            def result(self, state):
                return None if state.sticks else {1: 3, 2: 12}

        class Record(type(GAME.record)):
            rules = Points()

        env = any_game.env(Record(), **NIM)
        env.reset()
        env.step(0)
        self.assertEqual(env.rewards, {"player_0": -1, "player_1": 1})

    def test_mistakes_are_named(self):
        for options, text in (
            ({"moves": [1, 2]}, "3 is a legal move, but is not among `moves`"),
            ({"moves": [1, 2, 3, 1]}, "each move once"),
            ({"space": Box(0, 9, (1,))}, r"encode gave \[15\], which is not in Box"),
            ({"space": Box(0, 15, (2,))}, "not in Box"),
            ({"space": Box(0, 15, (1,), np.int8), "encode": lambda *_: [256]}, "not in Box"),
        ):
            with self.assertRaisesRegex(ValueError, text):
                nim(seat="player_0", **options).reset()
