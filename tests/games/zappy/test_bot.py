"""The Zappy bot's brain: what it believes, what it plans, and whether its team wins."""

from collections import defaultdict
from random import Random

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.games.zappy.bot import plan
from boardsvc.games.zappy.bot.body import Body
from boardsvc.games.zappy.bot.reports import MAX_SENDERS, Activity, Report, ReportCodec, team_key
from boardsvc.games.zappy.wire.commands import parse_command
from boardsvc.games.zappy.wire.replies import Ok
from tests.games.zappy.opponents import Bully, Opponent, Parrot
from tests.games.zappy.simulation import Simulation, read_reply

KEY = team_key(b"secret", "red")
CALL = Report(3, Activity.CALLING, (9, 1, 0, 2, 0, 0, 0))
TICKS = 30_000


def introduce(one, other):
    for speaker, hearer in [(one, other), (other, one)] * 2:
        hearer.open(speaker.seal(CALL))


class ReportTests(SynchronousTestCase):
    def setUp(self):
        self.ann, self.bob = ReportCodec(KEY, Random(1)), ReportCodec(KEY, Random(2))
        introduce(self.ann, self.bob)

    def test_teammate_is_believed(self):
        self.assertEqual(self.bob.open(self.ann.seal(CALL)), (self.ann.name, CALL))

    def test_text_is_one_word_that_any_server_passes_on(self):
        self.assertRegex(self.ann.seal(CALL), rb"^[0-9a-f.-]+$")

    def test_other_team_is_not_believed_even_with_the_same_secret(self):
        stranger = ReportCodec(team_key(b"secret", "blue"), Random(1))  # with Ann's name, too
        for _ in range(9):
            stranger.open(self.bob.seal(CALL))
            self.assertIsNone(self.bob.open(stranger.seal(CALL)))

    def test_no_byte_of_a_report_can_be_changed(self):
        text = self.ann.seal(CALL)
        for at, byte in enumerate(text):
            self.assertIsNone(self.bob.open(text[:at] + bytes([byte ^ 1]) + text[at + 1 :]))
        self.assertIsNotNone(self.bob.open(text))

    def test_report_is_believed_once_and_never_after_a_later_one(self):
        older, newer = self.ann.seal(CALL), self.ann.seal(CALL)
        believed = [bool(self.bob.open(text)) for text in (newer, newer, older)]
        self.assertEqual(believed, [True, False, False])

    def test_own_report_is_not_believed(self):
        self.assertIsNone(self.ann.open(self.ann.seal(CALL)))

    def test_newborn_believes_nothing_that_was_said_before_its_birth(self):
        overheard = [self.ann.seal(CALL) for _ in range(5)]
        newborn = ReportCodec(KEY, Random(3))
        self.assertEqual([newborn.open(text) for text in overheard], [None] * 5)
        self.ann.open(newborn.seal(CALL))
        self.assertEqual(newborn.open(self.ann.seal(CALL)), (self.ann.name, CALL))

    def test_noise_is_ignored(self):
        for text in (b"", b".", b"....", b"\xff\0.\r", b"hello there", b"9" * 9000):
            self.assertIsNone(self.bob.open(text))

    def test_flood_of_the_dead_does_not_keep_out_the_living(self):
        for seed in range(10, 10 + 2 * MAX_SENDERS):
            self.bob.open(ReportCodec(KEY, Random(seed)).seal(CALL))
        newborn = ReportCodec(KEY, Random(3))
        introduce(self.bob, newborn)
        self.assertIsNotNone(self.bob.open(newborn.seal(CALL)))


class BodyTests(SynchronousTestCase):
    def setUp(self):
        self.body = Body()
        self.body.sense(read_reply(b"10 10"))

    def test_reply_is_told_from_a_push_and_from_a_ritual_that_fails(self):
        self.body.begin(parse_command(b"Take food"))
        for line in (b"eject: 3", b"Elevation underway", b"ko"):
            self.body.sense(read_reply(line))
            self.assertFalse(self.body.is_free)
        self.body.sense(read_reply(b"ok"))
        self.assertEqual((self.body.is_free, self.body.reply), (True, Ok()))

    def test_bearing_of_a_sound_outlasts_a_turn(self):
        on_the_left = self.body.bearing_of(3)
        self.body.begin(parse_command(b"Left"))
        self.body.sense(read_reply(b"ok"))
        self.assertEqual(self.body.bearing_of(1), on_the_left)

    def test_level_is_read_from_how_far_it_sees(self):
        self.body.begin(parse_command(b"Look"))
        self.body.sense(read_reply(b"[ player" + b"," * 63 + b" ]"))
        self.assertEqual(self.body.level, 7)


class PlanTests(SynchronousTestCase):
    def test_those_behind_catch_up_before_the_others_go_on(self):
        self.assertEqual(plan.next_to_rise([6, 6, 6, 6, 4, 4, 3, 3]), 3)
        self.assertEqual(plan.next_to_rise([6, 6, 6, 6, 6, 6, 2, 2]), 6)

    def test_enough_are_born_to_catch_up_with_the_rest(self):
        self.assertEqual(plan.players_missing([2] * 6), 0)
        self.assertEqual(plan.players_missing([2] * 4), 2)
        self.assertEqual(plan.players_missing([7] * 5), 6)


class Mute(Parrot):
    """A parrot that spends the same ticks and says nothing."""

    def next_command(self):
        command = super().next_command()
        return b"Look" if command and command.startswith(b"Broadcast") else command


class Archivist(Opponent):
    """Plays back another world's broadcasts, in order."""

    tape = ()

    def act(self):
        for text in self.tape:
            yield b"Broadcast " + text


class TeamTests(SynchronousTestCase):
    def game(self, seed=1, opponent=None, **settings):
        game = Simulation(seed, **settings)
        game.add_bots("red")
        if opponent:
            game.add_opponents("blue", opponent)
        return game

    def victory(self, game):
        """The tick of red's win."""
        self.assertEqual(game.run(TICKS), "red")
        self.assertGreaterEqual(game.levels("red").count(8), 6)
        return game.world.tick

    def test_team_wins_without_one_malformed_or_dropped_command(self):
        game = self.game(queue=1)
        self.victory(game)
        self.assertEqual(
            game.refusals & {"queue-full", "unknown-command", "wrong-arguments"}, set()
        )

    def test_lone_player_lays_eggs_for_the_rest(self):
        self.victory(self.game(slots=1))

    def test_team_makes_up_for_a_death(self):
        game = self.game()
        game.run(TICKS, until=lambda: min(game.levels("red")) >= 5)
        game.world.leave(next(iter(game.minds)))
        self.victory(game)

    def test_team_wins_though_it_is_pushed_about(self):
        self.victory(self.game(opponent=Bully))

    def test_replayed_and_altered_broadcasts_change_nothing_at_all(self):
        self.assertEqual(
            self.victory(self.game(opponent=Parrot)), self.victory(self.game(opponent=Mute))
        )

    def test_no_broadcast_from_an_earlier_world_with_the_same_key_is_believed(self):
        earlier = self.game(seed=2, opponent=Mute)
        self.victory(earlier)
        tape = [text for _, text in list(earlier.minds.values())[-1].heard]
        believed, honest_open = defaultdict(bool), ReportCodec.open

        def watched_open(codec, text):
            opened = honest_open(codec, text)
            believed[text] |= opened is not None
            return opened

        self.patch(ReportCodec, "open", watched_open)
        self.patch(Archivist, "tape", tape)
        self.victory(self.game(opponent=Archivist))
        self.assertGreater(len(tape), 100)
        self.assertEqual({believed.get(text) for text in tape}, {False})
