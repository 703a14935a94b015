"""EinStein and Okey through the adapter: masks, secrets, rewards and mistakes."""

from random import Random

import numpy as np
from attrs import evolve
from gymnasium.utils.env_checker import data_equivalence
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.envs import einstein, okey
from boardsvc.envs.einstein.game import Einstein
from boardsvc.envs.okey.game import DRAW, TAKE, TILES, Okey
from boardsvc.envs.turn_game import observe
from boardsvc.games.einstein import rules
from boardsvc.games.einstein.rules import Game, Rolled, Side
from boardsvc.games.okey.rules.classic import RULES
from boardsvc.games.okey.rules.rack import arrange, tiles_in
from boardsvc.games.okey.rules.seats import SEATS
from tests.envs.policies import Recorder, recorders, run_turns

EINSTEIN, OKEY = Einstein("fixed"), Okey()


def states_of(env, games):
    """Every state of so many random games in which someone is to move."""
    for seed in range(games):
        env.reset(seed=seed)
        policy = Recorder(seed)
        while not any(env.terminations.values()):
            yield env.game_state
            env.step(policy(env.last()[0]))


def position(game, state, seat):
    return game.position(state, seat)


def seen(game, state, seat):
    return observe(position(game, state, seat), game.action_count)


def masked_moves(game, state, seat):
    known = position(game, state, seat)
    return {known.move(action) for action in np.flatnonzero(seen(game, state, seat)["action_mask"])}


class EinsteinTests(SynchronousTestCase):
    def test_mask_is_the_moves_of_the_prompted_piece(self):
        choices_left_out = 0
        for state in states_of(einstein.env(), 30):
            prompted, *others = rules.movable(state.cells, state.roll)
            moves = set(rules.moves_of(state.cells, prompted))
            self.assertEqual(masked_moves(EINSTEIN, state, state.turn), moves)
            self.assertEqual(masked_moves(EINSTEIN, state, state.turn.opponent), set())
            choices_left_out += len(others)
        self.assertGreater(choices_left_out, 10)

    def test_die_shows_only_through_the_prompted_piece(self):
        hidden = 0
        for state in states_of(einstein.env(), 20):
            side, prompted = state.turn, rules.movable(state.cells, state.roll)[0]
            for die in set(range(1, 7)) - {state.roll.die}:
                other = evolve(state, roll=Rolled(side, die))
                same_prompt = rules.movable(other.cells, other.roll)[0] == prompted
                for seat in Side:
                    same = data_equivalence(
                        seen(EINSTEIN, state, seat), seen(EINSTEIN, other, seat)
                    )
                    self.assertEqual(same, same_prompt or seat is not side)
                hidden += same_prompt
        self.assertGreater(hidden, 50)

    def test_both_sides_see_themselves_as_red(self):
        red, blue = Game(roll=Rolled(Side.RED, 3)), Game(roll=Rolled(Side.BLUE, 4))
        observation = seen(EINSTEIN, red, Side.RED)
        self.assertTrue(data_equivalence(observation, seen(EINSTEIN, blue, Side.BLUE)))
        self.assertEqual(np.flatnonzero(observation["observation"][0, 2]).tolist(), [2, 12])
        self.assertEqual(np.flatnonzero(observation["observation"][4, 4]).tolist(), [11])
        self.assertEqual(np.flatnonzero(observation["action_mask"]).tolist(), [6, 7, 8])
        self.assertEqual(position(EINSTEIN, red, Side.RED).move(7), rules.Move(2, 7))
        self.assertEqual(position(EINSTEIN, blue, Side.BLUE).move(7), rules.Move(9, 17))

    def test_render(self):
        env = einstein.env(render_mode="ansi")
        env.reset(seed=0)
        self.assertRegex(env.render(), r"^R1 R2 R3  \.  \.\n(.*\n){3} \.  \. B4 B5 B6\nRed rolled")


def reshuffled(table, seat, random):
    """The same table for that seat, with every tile that it cannot see somewhere else."""
    deal, others = table.dealt, [each for each in SEATS if each != seat]
    drawn = [deal.pickup.tile] if deal.turn != seat and deal.pickup else []
    unseen = [*deal.stock, *drawn, *(tile for each in others for tile in tiles_in(deal.rack(each)))]
    random.shuffle(unseen)
    racks = [
        deal.rack(each) if each == seat else arrange([unseen.pop() for _ in range(14)])
        for each in SEATS
    ]
    pickup = evolve(deal.pickup, tile=unseen.pop()) if drawn else deal.pickup
    return table._replace(
        deal=deal._replace(racks=tuple(racks), stock=tuple(unseen), pickup=pickup)
    )


class OkeyTests(SynchronousTestCase):
    def test_mask_is_the_legal_moves(self):
        for state in states_of(okey.env(), 2):
            for seat in SEATS:
                self.assertEqual(masked_moves(OKEY, state, seat), {*RULES.legal_moves(state, seat)})

    def test_other_hands_and_the_stock_do_not_show(self):
        random = Random(0)
        for state in states_of(okey.env(), 1):
            for seat in SEATS:
                other = reshuffled(state, seat, random)
                for looker in SEATS:
                    same = data_equivalence(seen(OKEY, state, looker), seen(OKEY, other, looker))
                    self.assertEqual(same, looker == seat)

    def test_rows(self):
        def tiles(row):
            return sorted(
                tile for tile, count in zip(TILES, row, strict=True) for _ in range(count)
            )

        env = okey.env()
        env.reset(seed=1)
        thrown = env.game_state.dealt.stock[0]
        env.step(DRAW)
        env.step(TILES.index(thrown))
        deal = env.game_state.dealt
        *rows, stock = env.observe("player_1")["observation"]
        shown = [sorted(deal.hand(2)), [], [thrown], [deal.indicator], [deal.okey]]
        self.assertEqual(list(map(tiles, rows)), [*shown, [], [], [], [thrown]])
        self.assertEqual(stock.tolist(), [1] * 48 + [0] * 5)
        env.step(TAKE)
        rows = env.observe("player_1")["observation"]
        self.assertEqual([tiles(rows[row]) for row in (1, 2, 8)], [[thrown], [], []])


class AdapterTests(SynchronousTestCase):
    def test_winner_gets_one_and_loser_minus_one(self):
        env = einstein.env()
        for seed in range(6):
            env.reset(seed=seed)
            rewards = run_turns(env, recorders(env))
            red = 1 if env.game_state.ending.side is Side.RED else -1
            self.assertEqual(rewards, {"player_0": red, "player_1": -red})

    def test_reward_can_be_replaced(self):
        env = einstein.gym_env(seat="player_1", reward=lambda score, state, seat: state.move_count)
        observation, _ = env.reset(seed=0)
        self.assertEqual(env.step(Recorder(0)(observation))[1], 3)

    def test_bots_beat_a_random_policy_from_any_seat(self):
        for env, games, most in ((einstein.gym_env(), 60, -15), (okey.gym_env(), 8, -4)):
            total, seats = 0, set()
            for seed in range(games):
                (observation, info), ended = env.reset(seed=seed), False
                seats.add(info["seat"])
                while not ended:
                    self.assertEqual(env.action_masks().tolist(), [*observation["action_mask"]])
                    observation, reward, ended, _, _ = env.step(Recorder(seed)(observation))
                    total += reward
            self.assertLessEqual(total, most)
            self.assertGreater(len(seats), 1)

    def test_masked_action_loses_and_is_not_played(self):
        env = okey.env()
        env.reset(seed=0)
        before = env.game_state
        env.step(TAKE)
        self.assertIs(env.game_state, before)
        self.assertEqual(list(env.rewards.values()), [-1, 0, 0, 0])
        self.assertEqual(set(env.terminations.values()), {True})
        reason = "action 54 is not legal now; the mask allows [53]"
        self.assertEqual(env.infos["player_0"], {"illegal": reason})

    def test_what_is_no_action_changes_nothing(self):
        env = einstein.env()
        env.reset(seed=0)
        before = env.game_state
        for action in (-1, 18, 1.0, "1", None, np.array([1, 2])):
            with self.assertRaisesRegex(ValueError, "a whole number from 0 to 17"):
                env.step(action)
        self.assertEqual((env.game_state, env.terminations["player_0"]), (before, False))

    def test_mistakes_are_named(self):
        for call, error, text in (
            (lambda: okey.env().step(0), RuntimeError, "call reset"),
            (lambda: okey.gym_env().step(0), RuntimeError, "call reset"),
            (lambda: okey.env().save(self.mktemp()), RuntimeError, "call reset"),
            (lambda: okey.env(bots=[2]), ValueError, "a bot must be one of player_0, "),
            (lambda: okey.env(bot_level="best"), ValueError, "one of easy, normal, hard"),
            (lambda: okey.gym_env(seat=0), ValueError, "seat must be one of player_0, "),
            (lambda: einstein.env(bots=["player_0", "player_1"]), ValueError, "every seat"),
            (lambda: einstein.env(render_mode="human"), ValueError, "one of None, ansi"),
        ):
            self.assertRaisesRegex(error, text, call)
