"""Zappy's environments: time, rituals, sound, secrets and options."""

from pathlib import Path
from random import Random

import numpy as np
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.envs import zappy
from boardsvc.envs.zappy import ACTIONS, layout
from boardsvc.games.zappy.rules.grid import AHEAD, RIGHT_OF
from tests.envs.policies import Recorder
from tests.support.checkout import ROOT

OPENING_TICKS = 8
STILL = {"bare": True, "refill": False}


def act(env, **lines):
    return env.step({agent: ACTIONS.index(line) for agent, line in lines.items()})


def scene(*players, tiles=(), **options):
    """Red players on a bare map. Each is (x, y, facing) and perhaps a level."""
    starts = [dict(zip(("x", "y", "facing", "level"), each, strict=False)) for each in players]
    scenario = STILL | {"player": starts, "tile": list(tiles)}
    env = zappy.parallel_env(players={"red": len(players)}, scenario=scenario, **options)
    return env, env.reset(seed=0)[0]


class TimeTests(SynchronousTestCase):
    def test_actions_take_their_true_ticks(self):
        env, _ = scene((0, 0, "north"), tiles=[{"x": 0, "y": 0, "linemate": 1}])
        costs = {"Incantation": 300, "Inventory": 1, "Connect_nbr": 0, "Fork": 42}
        for line in ("Incantation", *set(ACTIONS) - {"Incantation"}):
            before = env.world.tick
            act(env, red_0=line)
            self.assertEqual((line, env.world.tick - before), (line, costs.get(line, 7)))

    def test_busy_agent_waits_and_its_action_is_ignored(self):
        env, _ = scene((0, 0, "north"), (5, 5, "north"))
        observations, *_ = act(env, red_0="Inventory", red_1="Forward")
        self.assertEqual([each[layout.BUSY] for each in observations.values()], [0, 1])
        act(env, red_0="Forward", red_1="Right")
        act(env, red_1="Look")
        self.assertEqual(env.world.tick, OPENING_TICKS + 8)
        self.assertEqual(env.world.players[1].facing.name, "NORTH")

    def test_player_that_never_eats_starves_on_time_even_if_it_spends_none(self):
        env = zappy.gym_env(bots=(), scenario=STILL)
        env.reset(seed=0)
        total, ended = 0, False
        while not ended:
            _, reward, ended, truncated, info = env.step(ACTIONS.index("Incantation"))
            total += reward
        self.assertEqual((info["tick"], truncated), (1260, False))
        self.assertAlmostEqual(total, (1260 - OPENING_TICKS) / 1000)
        self.assertRaisesRegex(RuntimeError, "call reset", env.step, 0)

    def test_episode_is_cut_off_at_max_ticks(self):
        env, _ = scene((0, 0, "north"), max_ticks=20)
        _, _, ended, truncated, info = act(env, red_0="Fork")
        self.assertEqual((ended, truncated), ({"red_0": False}, {"red_0": True}))
        self.assertEqual((info["red_0"]["tick"], env.agents), (20, []))


class ObservationTests(SynchronousTestCase):
    def test_first_one_has_the_level_the_food_and_the_sight(self):
        tiles = [{"x": 7, "y": 3, "food": 2, "sibur": 1}]
        _, observations = scene((5, 5, "north", 2), (5, 4, "east"), tiles=tiles)
        seen = observations["red_0"]
        self.assertEqual((seen[layout.LEVEL], *seen[layout.INVENTORY]), (2, 9, 0, 0, 0, 0, 0, 0))
        sight = seen[layout.SIGHT].reshape(-1, layout.TILE_SIZE)
        self.assertEqual(np.argwhere(sight).tolist(), [[2, 0], [8, 2], [8, 5]])
        self.assertEqual(sight[8].tolist(), [0, 0, 2, 0, 0, 1, 0, 0, 0])

    def test_broadcast_is_heard_with_its_word_and_direction_until_the_next_action(self):
        env, _ = scene((5, 5, "north"), (2, 5, "north"))
        observations, *_ = act(env, red_0="Right", red_1="Broadcast w2")
        heard = observations["red_0"][layout.HEARD].reshape(-1, layout.DIRECTIONS)
        self.assertEqual(np.argwhere(heard).tolist(), [[2, 5]])
        observations, *_ = act(env, red_0="Look", red_1="Look")
        self.assertFalse(observations["red_0"][layout.HEARD].any())

    def test_place_since_the_last_look_is_true_through_steps_turns_and_ejections(self):
        env = zappy.parallel_env(players={"red": 4}, width=3, height=3, max_ticks=1200)
        env.reset(seed=0)
        random, pushes, grid = Random(0), 0, env.world.grid
        player = env.world.players[0]
        start, facing = grid.position(player.tile), player.facing
        while env.agents:
            lines = ("Forward", "Right", "Left", "Eject")
            seen = act(env, **{each: random.choice(lines) for each in env.agents})[0]["red_0"]
            place = (
                start
                + seen[layout.AHEAD] * np.array(AHEAD[facing])
                + seen[layout.RIGHT] * np.array(AHEAD[RIGHT_OF[facing]])
            )
            self.assertEqual(grid.tile(*place), player.tile)
            self.assertEqual(seen[layout.TURNS], (player.facing - facing) % 4)
            pushes += seen[layout.PUSHED].sum()
        self.assertGreater(pushes, 5)

    def test_what_a_player_has_not_been_told_does_not_show(self):
        def observations(change):
            env, _ = scene((5, 5, "north"), (15, 15, "north"))
            change(env.world)
            steps = [act(env, red_0=line, red_1="Left") for line in ("Look", "Forward", "Look")]
            return [step[0]["red_0"].tolist() for step in steps]

        def lay_out(x, y):
            return lambda world: world.land.lay_out(world.grid.tile(x, y), (1,) * 7)

        plain = observations(lambda world: None)
        for hidden in (
            lay_out(5, 6),
            lay_out(5, 2),
            lambda world: world.set_inventory(world.players[0], (3,) * 7),
            lambda world: world.set_inventory(world.players[1], (3,) * 7),
            lambda world: world.set_level(world.players[1], 5),
            lambda world: world.land.move(world.players[0], 0),
            lambda world: world.land.move(world.players[1], world.grid.tile(4, 5)),
            lambda world: world.land.eggs.lay(world.teams["red"], world.grid.tile(5, 4)),
        ):
            self.assertEqual(observations(hidden), plain)
        seen_late = observations(lay_out(5, 3))
        self.assertEqual([a == b for a, b in zip(seen_late, plain, strict=True)], [1, 1, 0])


class RitualTests(SynchronousTestCase):
    def test_scenario_file_starts_at_level_7_and_one_ritual_wins(self):
        env = zappy.parallel_env(
            players={"red": 6}, scenario=ROOT / "examples/zappy/last-ritual.toml"
        )
        observations, _ = env.reset(seed=0)
        self.assertEqual({each[layout.LEVEL] for each in observations.values()}, {7})
        lines = dict.fromkeys(env.agents, "Look") | {"red_3": "Incantation"}
        _, rewards, ended, _, _ = act(env, **lines)
        self.assertEqual((set(rewards.values()), set(ended.values())), ({101.3}, {True}))
        self.assertEqual(env.agents, [])

    def test_variant_changes_the_rules(self):
        no_sibur = [{"x": 0, "y": 0, "linemate": 1, "deraumere": 1}]
        for like, level in ((None, 2), ("newer", 3)):
            env, _ = scene(*[(0, 0, "north", 2)] * 2, tiles=no_sibur, like=like)
            seen = act(env, red_0="Incantation", red_1="Look")[0]["red_0"]
            self.assertEqual((seen[layout.LEVEL], seen[layout.FAILED]), (level, level == 2))

    def test_two_who_cast_at_once_are_each_free_only_when_answered(self):
        env, _ = scene(*[(0, 0, "north")] * 2, tiles=[{"x": 0, "y": 0, "linemate": 1}])
        observations, *_ = act(env, red_0="Incantation", red_1="Incantation")
        shown = [
            [*each[[layout.LEVEL, layout.BUSY, layout.FAILED]]] for each in observations.values()
        ]
        self.assertEqual(shown, [[2, 0, 0], [2, 0, 1]])


class OptionTests(SynchronousTestCase):
    def test_reward_can_be_replaced(self):
        tiles = [{"x": 0, "y": 0, "food": 1}]
        env, _ = scene((0, 0, "north"), tiles=tiles, reward=lambda progress: progress.food)
        self.assertEqual([act(env, red_0="Take food")[1]["red_0"] for _ in range(2)], [1, 0])

    def test_bots_play_the_other_team(self):
        env = zappy.gym_env(hunger=False, max_ticks=900)
        (observation, _), policy, truncated = env.reset(seed=0), Recorder(0), False
        while not truncated:
            observation, _, _, truncated, _ = env.step(policy(observation))
        levels = [player.level for player in env.world.teams["blue"].players.values()]
        self.assertGreaterEqual(sum(level > 1 for level in levels), 3)

    def test_text_and_image(self):
        options = {"tiles": [{"x": 2, "y": 0, "food": 1, "phiras": 1}], "width": 3, "height": 2}
        env, _ = scene((1, 1, "east", 3), render_mode="ansi", **options)
        text = "tick 8\n.  .  f*\n.  >3 .\nplayer 0 of red: level 3 at (1, 1), 9 food"
        self.assertEqual(env.render(), text)
        env, _ = scene((1, 1, "east", 8), render_mode="rgb_array", **options)
        image = env.render()
        self.assertEqual((image.shape, image.dtype), ((48, 72, 3), np.uint8))
        red = np.argwhere((image == (235, 80, 70)).all(axis=2))
        self.assertEqual(set(map(tuple, red // 24)), {(1, 1)})

    def test_mistakes_are_named(self):
        misspelt = Path(self.mktemp())
        misspelt.write_text("hunger = false\nrefil = true\n", "utf-16")
        for options, text in (
            ({"like": "newest"}, "like must be one of None, older, newer"),
            ({"width": 0}, "width must be a whole number from 1 to 500"),
            ({"players": 1.5}, "players must be a whole number"),
            ({"players": {"green": 1}}, "a team of agents must be one of red, blue"),
            ({"bots": "blue"}, "must be lists of names"),
            ({"bots": ["red", "blue"]}, "one team at least must have agents"),
            ({"teams": ["a", "a"]}, "teams must not name a team twice"),
            ({"scenario": misspelt}, "scenario: `refil` is unknown; did you mean `refill`"),
            ({"scenario": self.mktemp()}, "scenario: cannot read"),
            ({"scenario": {"player": [{"count": 6, "level": 8}]}}, "red has won from the start"),
        ):
            with self.assertRaisesRegex(ValueError, text):
                zappy.parallel_env(**options).reset()

    def test_step_with_a_wrong_or_missing_action_changes_nothing(self):
        env, _ = scene((0, 0, "north"), (5, 5, "north"))
        self.assertRaisesRegex(ValueError, "'red_1' is not busy", env.step, {"red_0": 0})
        self.assertRaisesRegex(ValueError, "from 0 to 26", env.step, {"red_0": 0, "red_1": 27})
        self.assertEqual([player.is_busy for player in env.world.players.values()], [False] * 2)
