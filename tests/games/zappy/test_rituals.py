from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.refusal import Refusal
from tests.games.zappy.stage import Stage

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
    stage = Stage().sweep()
    stage.put(5, 5, **dict(zip(STONES, stones, strict=True)))
    caster, *_ = [stage.player(level=level) for _ in range(players)]
    stage.send(caster, "Incantation")
    stage.wait(300)
    return stage.read(caster), stage.pile(5, 5)[1:]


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
        stage = Stage().sweep()
        stage.put(5, 5, linemate=1, deraumere=1)
        caster = stage.player(level=2)
        stage.send(caster, "Incantation")
        self.assertEqual((stage.read(caster), stage.shown()), (["ko"], []))
        self.assertIn(
            "level 3 needs 1 more player of level 2 and 1 more sibur", stage.refusals[0].reason
        )


class RitualTests(SynchronousTestCase):
    def setUp(self):
        self.stage = Stage(strict_slots=True).sweep()
        self.stage.put(5, 5, **PLENTY)
        self.guest = self.stage.player(level=2, team="blue")
        self.caster = self.stage.player(level=2)

    def begin(self):
        self.stage.send(self.caster, "Incantation")
        self.assertEqual(self.stage.read(self.caster), [UNDERWAY])
        self.assertEqual(self.stage.read(self.guest), [UNDERWAY])

    def test_all_of_the_casters_level_on_the_tile_rise_from_any_team(self):
        bystanders = [self.stage.player(level=1), self.stage.player(5, 6, level=2)]
        self.begin()
        self.stage.wait(299)
        self.assertEqual(self.stage.shown(), ["pic 5 5 2 1 0"])
        self.stage.wait(1)
        self.assertEqual(
            self.stage.shown(), ["plv 1 3", "plv 0 3", "pie 5 5 1", "bct 5 5 0 4 4 4 5 5 5"]
        )
        self.assertEqual(self.stage.read(self.guest), ["Current level: 3"])
        self.assertEqual([self.stage.read(player) for player in bystanders], [[], []])

    def test_a_running_command_pauses_and_then_takes_its_remaining_ticks(self):
        self.stage.send(self.guest, "Fork")
        self.stage.wait(40)
        self.begin()
        self.stage.wait(301)
        self.assertEqual(self.stage.read(self.guest), ["Current level: 3"])
        self.stage.wait(1)
        self.assertEqual(self.stage.read(self.guest), ["ok"])
        self.assertEqual(self.stage.shown().count("pfk 0"), 1)

    def test_a_command_due_on_the_rituals_first_tick_ends_on_its_last(self):
        self.stage.send(self.caster, "Right", "Incantation")
        self.stage.send(self.guest, "Forward")
        self.stage.wait(306)
        self.assertEqual(self.stage.read(self.guest), [UNDERWAY])
        self.stage.wait(1)
        self.assertEqual(self.stage.read(self.guest), ["Current level: 3", "ok"])

    def test_a_participant_hears_while_its_commands_wait(self):
        self.begin()
        self.stage.send(self.guest, "Connect_nbr")
        self.stage.ask(self.stage.player(), "Broadcast psst")
        self.assertEqual(self.stage.read(self.guest), ["message 0, psst"])
        self.stage.wait(293)
        self.assertEqual(self.stage.read(self.guest), ["Current level: 3", "5"])

    def test_a_participants_own_incantation_runs_afterwards(self):
        self.begin()
        self.stage.send(self.caster, "Left")
        self.stage.send(self.guest, "Incantation")
        self.stage.wait(606)
        risen_twice = ["Current level: 3", UNDERWAY, "Current level: 4"]
        self.assertEqual(self.stage.read(self.guest), risen_twice)
        self.assertEqual(self.stage.read(self.caster), risen_twice)
        self.stage.wait(1)
        self.assertEqual(self.stage.read(self.caster), ["ok"])

    def test_those_in_a_ritual_do_not_count_for_another(self):
        self.begin()
        latecomer = self.stage.player(level=2)
        self.stage.send(latecomer, "Incantation")
        self.assertEqual(self.stage.read(latecomer), ["ko"])

    def test_a_stolen_stone_spoils_it_and_the_rest_stay(self):
        self.stage.put(5, 5, linemate=1, deraumere=1, sibur=1)
        self.begin()
        self.stage.ask(self.stage.player(), "Take sibur")
        self.stage.wait(293)
        self.assertEqual(self.stage.read(self.caster) + self.stage.read(self.guest), ["ko", "ko"])
        self.assertEqual(self.stage.shown()[-2:], ["pie 5 5 0", "bct 5 5 0 1 1 0 0 0 0"])
        self.assertEqual(self.stage.refusals[0].code, "ritual-spoiled")

    def test_one_who_was_pushed_away_is_refused_at_the_end(self):
        self.begin()
        self.stage.ask(self.stage.player(), "Eject")
        self.assertEqual(self.stage.read(self.guest), ["eject: 5"])
        self.stage.wait(293)
        self.assertEqual(self.stage.read(self.guest), ["ko"])
        self.assertEqual(self.stage.refusals[0].code, "pushed-away")

    def test_it_outlives_its_caster_if_enough_remain(self):
        self.stage.player(level=2)
        self.begin()
        self.stage.world.leave(self.caster)
        self.stage.wait(300)
        self.assertEqual(self.stage.read(self.guest), ["Current level: 3"])

    def test_it_fails_if_too_few_remain(self):
        self.begin()
        self.stage.world.leave(self.guest)
        self.stage.wait(300)
        self.assertEqual(self.stage.read(self.caster), ["ko"])

    def test_it_ends_with_its_last_participant(self):
        self.begin()
        self.stage.world.leave(self.guest)
        self.stage.world.leave(self.caster)
        self.assertEqual(self.stage.shown()[-3:-1], ["pdi 1", "pie 5 5 0"])
        self.stage.wait(300)
        self.assertEqual(self.stage.shown(), [])

    def test_a_participant_can_starve(self):
        stage = Stage(hunger=True).sweep()
        stage.put(5, 5, linemate=1)
        player = stage.player()
        stage.wait(1000)
        stage.send(player, "Incantation")
        stage.wait(300)
        self.assertEqual(stage.read(player), [UNDERWAY, "dead"])


class VictoryTests(SynchronousTestCase):
    def rise_to_the_top(self, teams):
        stage = Stage().sweep()
        stage.put(5, 5, **PLENTY)
        caster, *_ = [stage.player(level=7, team=team) for team in teams]
        stage.send(caster, "Incantation", "Forward")
        stage.wait(400)
        return stage

    def test_six_of_one_team_at_level_8_win_and_time_ends(self):
        stage = self.rise_to_the_top(["red"] + ["blue"] * 6)
        self.assertEqual(stage.shown()[-1], "seg blue")
        self.assertEqual((stage.world.tick, stage.world.next_tick), (300, None))
        self.assertEqual(self.assertRaises(Refusal, stage.world.join, "red").code, "world-over")

    def test_six_of_two_teams_do_not(self):
        stage = self.rise_to_the_top(["red"] * 5 + ["blue"])
        self.assertEqual([player.level for player in stage.world.players.values()], [8] * 6)
        self.assertIsNone(stage.world.winner)
