from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.refusal import Refusal
from tests.games.zappy.stepped import SteppedWorld

UNDERWAY = "Elevation underway"
STONES = ("linemate", "deraumere", "sibur", "mendiane", "phiras", "thystame")
PLENTY = dict.fromkeys(STONES, 5)
NEEDS_TO_REACH = {
    2: (1, (1, 0, 0, 0, 0, 0)),
    3: (2, (1, 1, 1, 0, 0, 0)),
    4: (2, (2, 0, 1, 0, 2, 0)),
    5: (4, (1, 1, 2, 0, 1, 0)),
    6: (4, (1, 2, 1, 3, 0, 0)),
    7: (6, (1, 2, 3, 0, 1, 0)),
    8: (6, (2, 2, 2, 2, 2, 1)),
}


def attempt(level, players, stones):
    game = SteppedWorld().sweep()
    game.put(5, 5, **dict(zip(STONES, stones, strict=True)))
    caster, *_ = [game.player(level=level) for _ in range(players)]
    game.send(caster, "Incantation")
    game.wait(300)
    return game.read(caster), game.pile(5, 5)[1:]


class NeedsTests(SynchronousTestCase):
    def test_success_uses_exactly_what_each_level_needs(self):
        for level, (players, stones) in NEEDS_TO_REACH.items():
            risen = [UNDERWAY, f"Current level: {level}"]
            self.assertEqual(attempt(level - 1, players, stones), (risen, (0,) * 6))
            spare = [count + 1 for count in stones]
            self.assertEqual(attempt(level - 1, 6, spare), (risen, (1,) * 6))

    def test_one_player_or_stone_too_few_is_refused(self):
        for level, (players, stones) in NEEDS_TO_REACH.items():
            if players > 1:
                self.assertEqual(attempt(level - 1, players - 1, stones), (["ko"], stones))
            for index in (index for index, count in enumerate(stones) if count):
                fewer = (*stones[:index], stones[index] - 1, *stones[index + 1 :])
                self.assertEqual(attempt(level - 1, players, fewer), (["ko"], fewer))

    def test_there_is_no_ninth_level(self):
        self.assertEqual(attempt(8, 6, [9] * 6)[0], ["ko"])

    def test_a_refusal_comes_at_once_and_names_what_is_lacking(self):
        game = SteppedWorld().sweep()
        game.put(5, 5, linemate=1, deraumere=1)
        caster = game.player(level=2)
        game.send(caster, "Incantation")
        self.assertEqual((game.read(caster), game.shown()), (["ko"], []))
        self.assertIn(
            "level 3 needs 1 more player of level 2 and 1 more sibur", game.refusals[0].reason
        )
        game.put(5, 5, linemate=1, deraumere=0)
        game.send(caster, "Incantation")
        self.assertIn("of level 2, 1 more deraumere and 1 more sibur on", game.refusals[1].reason)


class RitualTests(SynchronousTestCase):
    def setUp(self):
        self.game = SteppedWorld(strict_slots=True).sweep()
        self.game.put(5, 5, **PLENTY)
        self.guest = self.game.player(level=2, team="blue")
        self.caster = self.game.player(level=2)

    def begin(self):
        self.game.send(self.caster, "Incantation")
        self.assertEqual(self.game.read(self.caster), [UNDERWAY])
        self.assertEqual(self.game.read(self.guest), [UNDERWAY])

    def test_all_of_the_casters_level_on_the_tile_rise_from_any_team(self):
        bystanders = [self.game.player(level=1), self.game.player(5, 6, level=2)]
        self.begin()
        self.game.wait(299)
        self.assertEqual(self.game.shown(), ["pic 5 5 2 1 0"])
        self.game.wait(1)
        self.assertEqual(
            self.game.shown(), ["plv 1 3", "plv 0 3", "pie 5 5 1", "bct 5 5 0 4 4 4 5 5 5"]
        )
        self.assertEqual(self.game.read(self.guest), ["Current level: 3"])
        self.assertEqual([self.game.read(player) for player in bystanders], [[], []])

    def test_a_running_command_pauses_and_then_takes_its_remaining_ticks(self):
        self.game.send(self.guest, "Fork")
        self.game.wait(40)
        self.begin()
        self.game.wait(301)
        self.assertEqual(self.game.read(self.guest), ["Current level: 3"])
        self.game.wait(1)
        self.assertEqual(self.game.read(self.guest), ["ok"])
        self.assertEqual(self.game.shown().count("pfk 0"), 1)

    def test_a_command_due_on_the_rituals_first_tick_ends_on_its_last(self):
        self.game.send(self.caster, "Right", "Incantation")
        self.game.send(self.guest, "Forward")
        self.game.wait(306)
        self.assertEqual(self.game.read(self.guest), [UNDERWAY])
        self.game.wait(1)
        self.assertEqual(self.game.read(self.guest), ["Current level: 3", "ok"])

    def test_a_participant_hears_while_its_commands_wait(self):
        self.begin()
        self.game.send(self.guest, "Connect_nbr")
        self.game.ask(self.game.player(), "Broadcast psst")
        self.assertEqual(self.game.read(self.guest), ["message 0, psst"])
        self.game.wait(293)
        self.assertEqual(self.game.read(self.guest), ["Current level: 3", "5"])

    def test_a_participants_own_incantation_runs_afterwards(self):
        self.begin()
        self.game.send(self.caster, "Left")
        self.game.send(self.guest, "Incantation")
        self.game.wait(606)
        risen_twice = ["Current level: 3", UNDERWAY, "Current level: 4"]
        self.assertEqual(self.game.read(self.guest), risen_twice)
        self.assertEqual(self.game.read(self.caster), risen_twice)
        self.game.wait(1)
        self.assertEqual(self.game.read(self.caster), ["ok"])

    def test_those_in_a_ritual_do_not_count_for_another(self):
        self.begin()
        latecomer = self.game.player(level=2)
        self.game.send(latecomer, "Incantation")
        self.assertEqual(self.game.read(latecomer), ["ko"])

    def test_a_stolen_stone_spoils_it_and_the_rest_stay(self):
        self.game.put(5, 5, linemate=1, deraumere=1, sibur=1)
        self.begin()
        self.game.ask(self.game.player(), "Take sibur")
        self.game.wait(293)
        self.assertEqual(self.game.read(self.caster) + self.game.read(self.guest), ["ko", "ko"])
        self.assertEqual(self.game.shown()[-2:], ["pie 5 5 0", "bct 5 5 0 1 1 0 0 0 0"])
        self.assertEqual(self.game.refusals[0].code, "ritual-spoiled")

    def test_one_who_was_pushed_away_is_refused_at_the_end(self):
        self.begin()
        self.game.ask(self.game.player(), "Eject")
        self.assertEqual(self.game.read(self.guest), ["eject: 5"])
        self.game.wait(293)
        self.assertEqual(self.game.read(self.guest), ["ko"])
        self.assertEqual(self.game.refusals[0].code, "pushed-away")

    def test_it_outlives_its_caster_if_enough_remain(self):
        self.game.player(level=2)
        self.begin()
        self.game.world.leave(self.caster)
        self.game.wait(300)
        self.assertEqual(self.game.read(self.guest), ["Current level: 3"])

    def test_it_fails_if_too_few_remain(self):
        self.begin()
        self.game.world.leave(self.guest)
        self.game.wait(300)
        self.assertEqual(self.game.read(self.caster), ["ko"])

    def test_it_ends_with_its_last_participant(self):
        self.begin()
        self.game.world.leave(self.guest)
        self.game.world.leave(self.caster)
        self.assertEqual(self.game.shown()[-3:-1], ["pdi 1", "pie 5 5 0"])
        self.game.wait(300)
        self.assertEqual(self.game.shown(), [])

    def test_a_participant_can_starve(self):
        game = SteppedWorld(hunger=True).sweep()
        game.put(5, 5, linemate=1)
        player = game.player()
        game.wait(1000)
        game.send(player, "Incantation")
        game.wait(300)
        self.assertEqual(game.read(player), [UNDERWAY, "dead"])


class VictoryTests(SynchronousTestCase):
    def rise_to_the_top(self, teams):
        game = SteppedWorld().sweep()
        game.put(5, 5, **PLENTY)
        caster, *_ = [game.player(level=7, team=team) for team in teams]
        game.send(caster, "Incantation", "Forward")
        game.wait(400)
        return game

    def test_six_of_one_team_at_level_8_win_and_time_ends(self):
        game = self.rise_to_the_top(["red"] + ["blue"] * 6)
        self.assertEqual(game.shown()[-1], "seg blue")
        self.assertEqual((game.world.tick, game.world.next_tick), (300, None))
        self.assertEqual(self.assertRaises(Refusal, game.world.join, "red").code, "world-over")

    def test_six_of_two_teams_do_not(self):
        game = self.rise_to_the_top(["red"] * 5 + ["blue"])
        self.assertEqual([player.level for player in game.world.players.values()], [8] * 6)
        self.assertIsNone(game.world.winner)
