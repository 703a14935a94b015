"""The rules, read through the lines that they make."""

from random import Random

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.refusal import Refusal
from boardsvc.games.zappy.rules import land
from boardsvc.games.zappy.rules.floor import Floor
from boardsvc.games.zappy.rules.grid import Grid
from tests.games.zappy.stepped import EAST, NORTH, SOUTH, WEST, SteppedWorld


def totals(game):
    return [sum(counts) for counts in zip(*game.world.floor.piles, strict=True)]


class FloorTests(SynchronousTestCase):
    def test_a_map_holds_its_densities_rounded_down_and_at_least_one(self):
        self.assertEqual(totals(SteppedWorld()), [50, 30, 15, 10, 10, 8, 5])
        self.assertEqual(totals(SteppedWorld(width=7, height=3)), [10, 6, 3, 2, 2, 1, 1])
        self.assertEqual(totals(SteppedWorld(width=1, height=1)), [1] * 7)

    def test_a_floor_can_be_filled_a_little_at_a_time(self):
        floor, rng, steps = Floor(Grid(10, 10)), Random(0), 0
        while not floor.is_full:
            floor.refill(rng, at_most=10)
            steps += 1
        self.assertEqual((steps, sum(map(sum, floor.piles))), (5, 128))

    def test_what_is_taken_grows_back_on_the_next_twentieth_tick(self):
        game = SteppedWorld(width=1, height=1)
        player = game.player()
        game.wait(25)
        game.ask(player, "Take sibur")
        game.shown()
        game.wait(7)
        self.assertEqual(game.shown(), [])
        game.wait(1)
        self.assertEqual((game.world.tick, game.shown()), (40, ["bct 0 0 1 1 1 1 1 1 1"]))

    def test_a_surplus_is_left_lying_and_counts_towards_the_refill(self):
        game = SteppedWorld(width=1, height=1)
        player = game.player()
        game.send(player, "Set food", "Set food", "Take food")
        game.wait(100)
        self.assertEqual(game.pile(0, 0)[0], 2)

    def test_a_world_where_nothing_happens_has_nothing_planned(self):
        game = SteppedWorld()
        game.ask(game.player(), "Forward")
        self.assertIsNone(game.world.next_tick)

    def test_one_seed_gives_one_map(self):
        self.assertEqual(
            SteppedWorld(seed=1).world.floor.piles, SteppedWorld(seed=1).world.floor.piles
        )
        self.assertNotEqual(
            SteppedWorld(seed=1).world.floor.piles, SteppedWorld(seed=2).world.floor.piles
        )


class LifeTests(SynchronousTestCase):
    def assert_turned_away(self, game, team, code):
        self.assertEqual(self.assertRaises(Refusal, game.world.join, team).code, code)

    def test_a_player_hatches_from_one_of_its_teams_eggs(self):
        game = SteppedWorld(slots=1)
        x, y = game.world.grid.position(game.world.eggs[1].tile)
        player = game.world.join("blue")
        self.assertEqual(
            game.shown(),
            [f"pnw #0 {x} {y} {player.facing:d} 1 blue", f"pin 0 {x} {y} 9 0 0 0 0 0 0", "ebo 1"],
        )

    def test_an_unknown_or_full_team_is_refused(self):
        game = SteppedWorld(slots=1)
        game.player()
        self.assert_turned_away(game, "Red", "unknown-team")
        self.assert_turned_away(game, "red", "team-full")

    def test_a_player_eats_every_126_ticks_and_starves_on_tick_1260(self):
        game = SteppedWorld(hunger=True, strict_slots=True)
        player = game.player()
        game.wait(125)
        self.assertEqual(game.shown(), [])
        game.wait(1)
        self.assertEqual(game.shown(), ["pin 0 5 5 8 0 0 0 0 0 0"])
        game.wait(1133)
        self.assertEqual((game.read(player), game.shown()[-1]), ([], "pin 0 5 5 0 0 0 0 0 0 0"))
        game.wait(1)
        self.assertEqual((game.read(player), game.shown()), (["dead"], ["pdi 0"]))

    def test_one_food_is_126_more_ticks(self):
        game = SteppedWorld(hunger=True).sweep()
        player = game.player(0, 0)
        game.ask(player, "Take food")
        game.world.advance_to(1385)
        self.assertTrue(player.alive)
        game.wait(1)
        self.assertFalse(player.alive)

    def test_the_commands_of_one_who_left_are_forgotten(self):
        game = SteppedWorld(strict_slots=True)
        player = game.player()
        game.send(player, "Forward", "Fork")
        game.world.leave(player)
        game.send(player, "Connect_nbr")
        game.wait(100)
        self.assertEqual((game.read(player), game.shown()), ([], ["pdi 0"]))

    def test_a_death_frees_no_slot_until_the_team_has_died_out(self):
        game = SteppedWorld(width=1, height=1, slots=2)
        first, last = game.player(), game.player()
        game.world.leave(first)
        self.assert_turned_away(game, "red", "team-full")
        game.world.leave(last)
        self.assertEqual(
            game.shown(), ["pdi 0", "pdi 1", "enw 4 -1 0 0", "eht 4", "enw 5 -1 0 0", "eht 5"]
        )

    def test_with_strict_slots_a_team_dies_out_for_good(self):
        game = SteppedWorld(slots=1, strict_slots=True)
        game.world.leave(game.player())
        self.assert_turned_away(game, "red", "team-full")

    def test_a_team_that_nobody_plays_is_not_locked_out_by_broken_eggs(self):
        game = SteppedWorld(width=1, height=1)
        game.ask(game.player(), "Eject")
        self.assertEqual(game.world.join("blue").team.free_slots, 5)


class QueueTests(SynchronousTestCase):
    def setUp(self):
        self.game = SteppedWorld().sweep()
        self.player = self.game.player()

    def test_each_command_is_answered_when_its_ticks_are_over(self):
        sevens = ["Forward", "Right", "Left", "Look", "Broadcast x", "Eject", "Take food"]
        costs = dict.fromkeys([*sevens, "Set food", "Take gold", "Set gold"], 7)
        for line, ticks in {**costs, "Inventory": 1, "Fork": 42}.items():
            self.game.send(self.player, line)
            self.game.wait(ticks - 1)
            self.assertEqual(self.game.read(self.player), [], line)
            self.game.wait(1)
            self.assertEqual(len(self.game.read(self.player)), 1, line)

    def test_the_next_command_starts_on_the_tick_that_ends_the_last(self):
        self.game.send(self.player, "Right", "dance", "Connect_nbr", "", "Left")
        self.game.wait(6)
        self.assertEqual(self.game.read(self.player), [])
        self.game.wait(1)
        self.assertEqual(self.game.read(self.player), ["ok", "ko", "5", "ko"])
        self.game.wait(7)
        self.assertEqual(self.game.read(self.player), ["ok"])

    def test_an_eleventh_unanswered_command_is_dropped_without_a_reply(self):
        self.game.send(self.player, *["Right"] * 10, "Look")
        self.game.wait(7)
        self.game.send(self.player, "Connect_nbr")
        self.game.wait(100)
        self.assertEqual(self.game.read(self.player), ["ok"] * 10 + ["5"])
        self.assertEqual([refusal.code for refusal in self.game.refusals], ["queue-full"])

    def test_commands_that_take_no_time_never_fill_the_queue(self):
        self.game.send(self.player, *["Connect_nbr"] * 30)
        self.assertEqual(self.game.read(self.player), ["5"] * 30)


class CommandTests(SynchronousTestCase):
    def setUp(self):
        self.game = SteppedWorld().sweep()

    def test_moves_and_turns(self):
        player = self.game.player(5, 0)
        self.game.send(player, "Forward", "Right", "Forward", "Left", "Left")
        self.game.wait(35)
        self.assertEqual(
            self.game.shown(),
            ["ppo 0 5 9 1", "ppo 0 5 9 2", "ppo 0 6 9 2", "ppo 0 6 9 1", "ppo 0 6 9 4"],
        )

    def test_look_in_each_direction(self):
        self.game.put(4, 4, linemate=1)
        self.game.put(6, 4, sibur=1)
        self.game.put(4, 6, phiras=1)
        self.game.put(6, 6, thystame=2)
        player = self.game.player()
        for player.facing, reply in [
            (NORTH, "[ player, linemate,, sibur ]"),
            (EAST, "[ player, sibur,, thystame thystame ]"),
            (SOUTH, "[ player, thystame thystame,, phiras ]"),
            (WEST, "[ player, phiras,, linemate ]"),
        ]:
            self.assertEqual(self.game.ask(player, "Look"), reply)

    def test_look_reaches_a_row_further_with_each_level(self):
        player = self.game.player(level=2)
        self.game.player(7, 3, team="blue")
        self.assertEqual(self.game.ask(player, "Look"), "[ player,,,,,,,, player ]")

    def test_look_shows_eggs_only_when_asked_to(self):
        for look_eggs, tile in [(False, "player food sibur"), (True, "player egg food sibur")]:
            game = SteppedWorld(look_eggs=look_eggs).sweep()
            game.put(5, 5, sibur=1, food=1)
            player = game.player()
            game.ask(player, "Fork")
            self.assertEqual(game.ask(player, "Look"), f"[ {tile},,, ]")

    def test_take_and_set_move_one_thing(self):
        self.game.put(5, 5, phiras=2)
        player = self.game.player()
        self.assertEqual(self.game.ask(player, "Take phiras"), "ok")
        self.assertEqual(self.game.ask(player, "Set food"), "ok")
        self.assertEqual(
            self.game.ask(player, "Inventory"),
            "[ food 8, linemate 0, deraumere 0, sibur 0, mendiane 0, phiras 1, thystame 0 ]",
        )
        self.assertEqual(
            self.game.shown(),
            [
                *["pgt 0 5", "pin 0 5 5 9 0 0 0 0 1 0", "bct 5 5 0 0 0 0 0 1 0"],
                *["pdr 0 0", "pin 0 5 5 8 0 0 0 0 1 0", "bct 5 5 1 0 0 0 0 1 0"],
            ],
        )

    def test_what_is_not_there_cannot_be_taken_or_set(self):
        player = self.game.player()
        self.assertEqual(self.game.ask(player, "Take sibur"), "ko")
        self.assertEqual(self.game.ask(player, "Set sibur"), "ko")
        self.assertEqual([r.code for r in self.game.refusals], ["not-on-tile", "not-carried"])
        self.assertEqual(self.game.shown(), [])

    def test_the_first_to_finish_gets_the_last_stone(self):
        self.game.put(5, 5, sibur=1)
        slow, quick = self.game.player(), self.game.player()
        self.game.send(quick, "Take sibur")
        self.assertEqual(self.game.ask(slow, "Take sibur"), "ko")
        self.assertEqual(self.game.read(quick), ["ok"])

    def test_everyone_else_hears_a_broadcast_from_its_own_direction(self):
        caller, beside = self.game.player(), self.game.player()
        rival = self.game.player(5, 8, EAST, team="blue")
        self.assertEqual(self.game.ask(caller, "Broadcast meet  me"), "ok")
        self.assertEqual(self.game.read(beside), ["message 0, meet  me"])
        self.assertEqual(self.game.read(rival), ["message 3, meet  me"])
        self.assertEqual(self.game.shown(), ["pbc 0 meet  me"])

    def test_a_fork_is_announced_and_then_frees_a_slot(self):
        player = self.game.player()
        self.game.send(player, "Fork", "Connect_nbr")
        self.assertEqual(self.game.shown(), ["pfk 0"])
        self.game.wait(42)
        self.assertEqual(self.game.shown(), ["enw 24 0 5 5", "eht 24"])
        self.assertEqual(self.game.read(player), ["ok", "6"])

    def test_an_egg_is_no_slot_until_it_is_mature(self):
        game = SteppedWorld(slots=1, hatch=600)
        player = game.player()
        game.ask(player, "Fork")
        game.wait(599)
        self.assertEqual(game.ask(player, "Connect_nbr"), "0")
        game.wait(1)
        self.assertEqual(game.ask(player, "Connect_nbr"), "1")
        self.assertEqual(game.world.join("red").tile, player.tile)

    def test_a_broken_egg_never_matures(self):
        game = SteppedWorld(hatch=10).sweep()
        game.send(game.player(), "Fork", "Eject")
        game.wait(100)
        self.assertEqual(game.shown(), ["pfk 0", "enw 24 0 5 5", "pex 0", "edi 24"])

    def test_a_team_at_the_limit_of_eggs_lays_no_more(self):
        self.patch(land, "MAX_EGGS", 6)
        player = self.game.player()
        self.assertEqual([self.game.ask(player, "Fork") for _ in range(2)], ["ok", "ko"])

    def test_eject_pushes_every_other_player_the_way_the_pusher_faces(self):
        pusher = self.game.player()
        victims = [self.game.player(facing=way, team="blue") for way in (SOUTH, WEST)]
        self.assertEqual(self.game.ask(pusher, "Eject"), "ok")
        self.assertEqual([self.game.read(v) for v in victims], [["eject: 1"], ["eject: 3"]])
        self.assertEqual(self.game.shown(), ["ppo 1 5 4 3", "ppo 2 5 4 4", "pex 0"])
        self.assertEqual(self.game.ask(pusher, "Eject"), "ko")
