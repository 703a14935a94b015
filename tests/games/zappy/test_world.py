"""The rules, read through the lines that they make."""

from random import Random

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.refusal import Refusal
from boardsvc.games.zappy.rules import land
from boardsvc.games.zappy.rules.floor import Floor
from boardsvc.games.zappy.rules.grid import Grid
from tests.games.zappy.stage import EAST, NORTH, SOUTH, WEST, Stage


def totals(stage):
    return [sum(counts) for counts in zip(*stage.world.floor.piles, strict=True)]


class FloorTests(SynchronousTestCase):
    def test_a_map_holds_its_densities_rounded_down_and_at_least_one(self):
        self.assertEqual(totals(Stage()), [50, 30, 15, 10, 10, 8, 5])
        self.assertEqual(totals(Stage(width=7, height=3)), [10, 6, 3, 2, 2, 1, 1])
        self.assertEqual(totals(Stage(width=1, height=1)), [1] * 7)

    def test_a_floor_can_be_filled_a_little_at_a_time(self):
        floor, rng, steps = Floor(Grid(10, 10)), Random(0), 0
        while not floor.is_full:
            floor.refill(rng, at_most=10)
            steps += 1
        self.assertEqual((steps, sum(map(sum, floor.piles))), (5, 128))

    def test_what_is_taken_grows_back_on_the_next_twentieth_tick(self):
        stage = Stage(width=1, height=1)
        player = stage.player()
        stage.wait(25)
        stage.ask(player, "Take sibur")
        stage.shown()
        stage.wait(7)
        self.assertEqual(stage.shown(), [])
        stage.wait(1)
        self.assertEqual((stage.world.tick, stage.shown()), (40, ["bct 0 0 1 1 1 1 1 1 1"]))

    def test_a_surplus_is_left_lying_and_counts_towards_the_refill(self):
        stage = Stage(width=1, height=1)
        player = stage.player()
        stage.send(player, "Set food", "Set food", "Take food")
        stage.wait(100)
        self.assertEqual(stage.pile(0, 0)[0], 2)

    def test_a_world_where_nothing_happens_has_nothing_planned(self):
        stage = Stage()
        stage.ask(stage.player(), "Forward")
        self.assertIsNone(stage.world.next_tick)

    def test_one_seed_gives_one_map(self):
        self.assertEqual(Stage(seed=1).world.floor.piles, Stage(seed=1).world.floor.piles)
        self.assertNotEqual(Stage(seed=1).world.floor.piles, Stage(seed=2).world.floor.piles)


class LifeTests(SynchronousTestCase):
    def assert_turned_away(self, stage, team, code):
        self.assertEqual(self.assertRaises(Refusal, stage.world.join, team).code, code)

    def test_a_player_hatches_from_one_of_its_teams_eggs(self):
        stage = Stage(slots=1)
        x, y = stage.world.grid.position(stage.world.eggs[1].tile)
        player = stage.world.join("blue")
        self.assertEqual(
            stage.shown(),
            [f"pnw #0 {x} {y} {player.facing:d} 1 blue", f"pin 0 {x} {y} 9 0 0 0 0 0 0", "ebo 1"],
        )

    def test_an_unknown_or_full_team_is_refused(self):
        stage = Stage(slots=1)
        stage.player()
        self.assert_turned_away(stage, "Red", "unknown-team")
        self.assert_turned_away(stage, "red", "team-full")

    def test_a_player_eats_every_126_ticks_and_starves_on_tick_1260(self):
        stage = Stage(hunger=True, strict_slots=True)
        player = stage.player()
        stage.wait(125)
        self.assertEqual(stage.shown(), [])
        stage.wait(1)
        self.assertEqual(stage.shown(), ["pin 0 5 5 8 0 0 0 0 0 0"])
        stage.wait(1133)
        self.assertEqual((stage.read(player), stage.shown()[-1]), ([], "pin 0 5 5 0 0 0 0 0 0 0"))
        stage.wait(1)
        self.assertEqual((stage.read(player), stage.shown()), (["dead"], ["pdi 0"]))

    def test_one_food_is_126_more_ticks(self):
        stage = Stage(hunger=True).sweep()
        player = stage.player(0, 0)
        stage.ask(player, "Take food")
        stage.world.advance_to(1385)
        self.assertTrue(player.alive)
        stage.wait(1)
        self.assertFalse(player.alive)

    def test_the_commands_of_one_who_left_are_forgotten(self):
        stage = Stage(strict_slots=True)
        player = stage.player()
        stage.send(player, "Forward", "Fork")
        stage.world.leave(player)
        stage.send(player, "Connect_nbr")
        stage.wait(100)
        self.assertEqual((stage.read(player), stage.shown()), ([], ["pdi 0"]))

    def test_a_death_frees_no_slot_until_the_team_has_died_out(self):
        stage = Stage(width=1, height=1, slots=2)
        first, last = stage.player(), stage.player()
        stage.world.leave(first)
        self.assert_turned_away(stage, "red", "team-full")
        stage.world.leave(last)
        self.assertEqual(
            stage.shown(), ["pdi 0", "pdi 1", "enw 4 -1 0 0", "eht 4", "enw 5 -1 0 0", "eht 5"]
        )

    def test_with_strict_slots_a_team_dies_out_for_good(self):
        stage = Stage(slots=1, strict_slots=True)
        stage.world.leave(stage.player())
        self.assert_turned_away(stage, "red", "team-full")

    def test_a_team_that_nobody_plays_is_not_locked_out_by_broken_eggs(self):
        stage = Stage(width=1, height=1)
        stage.ask(stage.player(), "Eject")
        self.assertEqual(stage.world.join("blue").team.free_slots, 5)


class QueueTests(SynchronousTestCase):
    def setUp(self):
        self.stage = Stage().sweep()
        self.player = self.stage.player()

    def test_each_command_is_answered_when_its_ticks_are_over(self):
        sevens = ["Forward", "Right", "Left", "Look", "Broadcast x", "Eject", "Take food"]
        costs = dict.fromkeys([*sevens, "Set food", "Take gold", "Set gold"], 7)
        for line, ticks in {**costs, "Inventory": 1, "Fork": 42}.items():
            self.stage.send(self.player, line)
            self.stage.wait(ticks - 1)
            self.assertEqual(self.stage.read(self.player), [], line)
            self.stage.wait(1)
            self.assertEqual(len(self.stage.read(self.player)), 1, line)

    def test_the_next_command_starts_on_the_tick_that_ends_the_last(self):
        self.stage.send(self.player, "Right", "dance", "Connect_nbr", "", "Left")
        self.stage.wait(6)
        self.assertEqual(self.stage.read(self.player), [])
        self.stage.wait(1)
        self.assertEqual(self.stage.read(self.player), ["ok", "ko", "5", "ko"])
        self.stage.wait(7)
        self.assertEqual(self.stage.read(self.player), ["ok"])

    def test_an_eleventh_unanswered_command_is_dropped_without_a_reply(self):
        self.stage.send(self.player, *["Right"] * 10, "Look")
        self.stage.wait(7)
        self.stage.send(self.player, "Connect_nbr")
        self.stage.wait(100)
        self.assertEqual(self.stage.read(self.player), ["ok"] * 10 + ["5"])
        self.assertEqual([refusal.code for refusal in self.stage.refusals], ["queue-full"])

    def test_commands_that_take_no_time_never_fill_the_queue(self):
        self.stage.send(self.player, *["Connect_nbr"] * 30)
        self.assertEqual(self.stage.read(self.player), ["5"] * 30)


class CommandTests(SynchronousTestCase):
    def setUp(self):
        self.stage = Stage().sweep()

    def test_moves_and_turns(self):
        player = self.stage.player(5, 0)
        self.stage.send(player, "Forward", "Right", "Forward", "Left", "Left")
        self.stage.wait(35)
        self.assertEqual(
            self.stage.shown(),
            ["ppo 0 5 9 1", "ppo 0 5 9 2", "ppo 0 6 9 2", "ppo 0 6 9 1", "ppo 0 6 9 4"],
        )

    def test_look_in_each_direction(self):
        self.stage.put(4, 4, linemate=1)
        self.stage.put(6, 4, sibur=1)
        self.stage.put(4, 6, phiras=1)
        self.stage.put(6, 6, thystame=2)
        player = self.stage.player()
        for player.facing, reply in [
            (NORTH, "[ player, linemate,, sibur ]"),
            (EAST, "[ player, sibur,, thystame thystame ]"),
            (SOUTH, "[ player, thystame thystame,, phiras ]"),
            (WEST, "[ player, phiras,, linemate ]"),
        ]:
            self.assertEqual(self.stage.ask(player, "Look"), reply)

    def test_look_reaches_a_row_further_with_each_level(self):
        player = self.stage.player(level=2)
        self.stage.player(7, 3, team="blue")
        self.assertEqual(self.stage.ask(player, "Look"), "[ player,,,,,,,, player ]")

    def test_look_shows_eggs_only_when_asked_to(self):
        for look_eggs, tile in [(False, "player food sibur"), (True, "player egg food sibur")]:
            stage = Stage(look_eggs=look_eggs).sweep()
            stage.put(5, 5, sibur=1, food=1)
            player = stage.player()
            stage.ask(player, "Fork")
            self.assertEqual(stage.ask(player, "Look"), f"[ {tile},,, ]")

    def test_take_and_set_move_one_thing(self):
        self.stage.put(5, 5, phiras=2)
        player = self.stage.player()
        self.assertEqual(self.stage.ask(player, "Take phiras"), "ok")
        self.assertEqual(self.stage.ask(player, "Set food"), "ok")
        self.assertEqual(
            self.stage.ask(player, "Inventory"),
            "[ food 8, linemate 0, deraumere 0, sibur 0, mendiane 0, phiras 1, thystame 0 ]",
        )
        self.assertEqual(
            self.stage.shown(),
            [
                *["pgt 0 5", "pin 0 5 5 9 0 0 0 0 1 0", "bct 5 5 0 0 0 0 0 1 0"],
                *["pdr 0 0", "pin 0 5 5 8 0 0 0 0 1 0", "bct 5 5 1 0 0 0 0 1 0"],
            ],
        )

    def test_what_is_not_there_cannot_be_taken_or_set(self):
        player = self.stage.player()
        self.assertEqual(self.stage.ask(player, "Take sibur"), "ko")
        self.assertEqual(self.stage.ask(player, "Set sibur"), "ko")
        self.assertEqual([r.code for r in self.stage.refusals], ["not-on-tile", "not-carried"])
        self.assertEqual(self.stage.shown(), [])

    def test_the_first_to_finish_gets_the_last_stone(self):
        self.stage.put(5, 5, sibur=1)
        slow, quick = self.stage.player(), self.stage.player()
        self.stage.send(quick, "Take sibur")
        self.assertEqual(self.stage.ask(slow, "Take sibur"), "ko")
        self.assertEqual(self.stage.read(quick), ["ok"])

    def test_everyone_else_hears_a_broadcast_from_its_own_direction(self):
        caller, beside = self.stage.player(), self.stage.player()
        rival = self.stage.player(5, 8, EAST, team="blue")
        self.assertEqual(self.stage.ask(caller, "Broadcast meet  me"), "ok")
        self.assertEqual(self.stage.read(beside), ["message 0, meet  me"])
        self.assertEqual(self.stage.read(rival), ["message 3, meet  me"])
        self.assertEqual(self.stage.shown(), ["pbc 0 meet  me"])

    def test_a_fork_is_announced_and_then_frees_a_slot(self):
        player = self.stage.player()
        self.stage.send(player, "Fork", "Connect_nbr")
        self.assertEqual(self.stage.shown(), ["pfk 0"])
        self.stage.wait(42)
        self.assertEqual(self.stage.shown(), ["enw 24 0 5 5", "eht 24"])
        self.assertEqual(self.stage.read(player), ["ok", "6"])

    def test_an_egg_is_no_slot_until_it_is_mature(self):
        stage = Stage(slots=1, hatch=600)
        player = stage.player()
        stage.ask(player, "Fork")
        stage.wait(599)
        self.assertEqual(stage.ask(player, "Connect_nbr"), "0")
        stage.wait(1)
        self.assertEqual(stage.ask(player, "Connect_nbr"), "1")
        self.assertEqual(stage.world.join("red").tile, player.tile)

    def test_a_broken_egg_never_matures(self):
        stage = Stage(hatch=10).sweep()
        stage.send(stage.player(), "Fork", "Eject")
        stage.wait(100)
        self.assertEqual(stage.shown(), ["pfk 0", "enw 24 0 5 5", "pex 0", "edi 24"])

    def test_a_team_at_the_limit_of_eggs_lays_no_more(self):
        self.patch(land, "MAX_EGGS", 6)
        player = self.stage.player()
        self.assertEqual([self.stage.ask(player, "Fork") for _ in range(2)], ["ok", "ko"])

    def test_eject_pushes_every_other_player_the_way_the_pusher_faces(self):
        pusher = self.stage.player()
        victims = [self.stage.player(facing=way, team="blue") for way in (SOUTH, WEST)]
        self.assertEqual(self.stage.ask(pusher, "Eject"), "ok")
        self.assertEqual([self.stage.read(v) for v in victims], [["eject: 1"], ["eject: 3"]])
        self.assertEqual(self.stage.shown(), ["ppo 1 5 4 3", "ppo 2 5 4 4", "pex 0"])
        self.assertEqual(self.stage.ask(pusher, "Eject"), "ko")
