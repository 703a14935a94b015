"""The bots' defence against hunters: counting steps, reading a teammate's map, and hiding."""

from itertools import product
from random import Random

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.strategy import BotLevel
from boardsvc.games.zappy.bot.body import Body
from boardsvc.games.zappy.bot.hideout import Hideout
from boardsvc.games.zappy.bot.reckoning import QUARTER_TURNS, Alignment, Torus
from boardsvc.games.zappy.bot.reports import Activity, Report, ReportCodec, team_key
from boardsvc.games.zappy.rules.commands import Forward, Left, Right
from tests.games.zappy.opponents import Bully, Prowler, Stalker
from tests.games.zappy.simulation import Simulation
from tests.games.zappy.test_bot import KEY, TICKS, introduce


class Rambler:
    """Walks at random, and then home by its own count of steps."""

    def __init__(self, rng):
        self.body, self._rng, self.homeward = Body(), rng, False
        self._life = self._live()

    def hear(self, reply):
        self.body.sense(reply)

    def next_command(self):
        command = next(self._life, None) if self.body.is_free else None
        if command:
            self.body.begin(command)
        return command

    def _live(self):
        while not self.homeward:
            yield self._rng.choice([Forward(), Forward(), Left(), Right()])
        while not self.body.is_at(0):
            yield from self.body.walk_to(0)


class ReckoningTests(SynchronousTestCase):
    def test_player_finds_its_birthplace_again_however_it_was_pushed(self):
        for seed, y_grows_north in product(range(3), (False, True)):
            game = Simulation(seed, width=4, height=5, hunger=False, y_grows_north=y_grows_north)
            rambler = Rambler(Random(seed))
            player = game.add("red", rambler)
            birthplace = player.tile
            game.add_opponents("blue", Bully)
            game.run(1000)
            for bully in list(game.world.teams["blue"].players.values()):
                game.world.leave(bully)
            rambler.homeward = True
            game.run(1500)
            self.assertGreater(rambler.body.pushes, 3)
            self.assertEqual(player.tile, birthplace)

    def test_one_meeting_and_one_bearing_align_two_maps(self):
        for turn, bearing in zip(QUARTER_TURNS, (0, 2, 4, 6), strict=True):
            alignment = Alignment(Torus(20, 20))
            alignment.observe(3 + 4j, 7 - 1j, None)
            self.assertFalse(alignment.is_known)
            alignment.observe(4 + 4j, 7 - 1j, bearing)
            self.assertTrue(alignment.is_known)
            self.assertEqual(alignment.ours(3 + 6j), 7 - 1j + 2j * turn)

    def test_alignment_that_a_later_sound_contradicts_is_forgotten(self):
        alignment = Alignment(Torus(20, 20))
        for spoken_at, bearing in ((0, None), (1, 0), (2, 4)):
            alignment.observe(spoken_at, 0, bearing)
        self.assertFalse(alignment.is_known)


class SecrecyTests(SynchronousTestCase):
    def test_place_is_passed_on(self):
        ann, bob = ReportCodec(KEY, Random(1)), ReportCodec(KEY, Random(2))
        introduce(ann, bob)
        report = Report(3, Activity.INVITING, (9, 1, 0, 2, 0, 0, 0), 19 + 0j)
        self.assertEqual(bob.open(ann.seal(report)), (ann.name, report))

    def test_only_teammates_draw_the_same_numbers(self):
        ann, bob, stranger = (
            ReportCodec(key, Random(seed)).shared_random(b"3 4").random()
            for seed, key in enumerate((KEY, KEY, team_key(b"secret", "blue")))
        )
        self.assertEqual(ann, bob)
        self.assertNotEqual(ann, stranger)


class HuntTests(SynchronousTestCase):
    def hunted(self, hunter, level=BotLevel.HARD, **settings):
        game = Simulation(1, **settings)
        game.add_bots("red", level=level)
        game.add_opponents("blue", hunter, 1)
        return game

    def test_team_beats_one_who_walks_to_each_broadcast_and_ejects(self):
        self.assertEqual(self.hunted(Stalker).run(TICKS), "red")

    def test_team_beats_one_who_hunts_by_sight_too_in_a_world_that_is_not_square(self):
        self.assertEqual(self.hunted(Prowler, width=23, height=14).run(TICKS), "red")

    def test_only_hard_hides(self):
        hidden = []
        self.patch(Hideout, "all_ready", lambda hideout: hidden.append(level))
        for level in BotLevel:
            self.hunted(Stalker, level).run(3000, until=lambda: hidden)
        self.assertEqual(set(hidden), {BotLevel.HARD})
