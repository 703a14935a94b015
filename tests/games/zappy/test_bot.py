"""The Zappy bot's brain: what it believes, what it plans, and whether its team wins."""

from collections import defaultdict
from random import Random

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.games.zappy.bot import plan
from boardsvc.games.zappy.bot.body import Body
from boardsvc.games.zappy.bot.radio import MAX_SENDERS, Radio, Report, Stance, team_key
from tests.games.zappy.pests import Bully, Parrot, Pest
from tests.games.zappy.trials import Trial

KEY = team_key(b"secret", "red")
CALL = Report(3, Stance.CALLING, (9, 1, 0, 2, 0, 0, 0))
TICKS = 30_000


def introduce(one, other):
    for speaker, hearer in [(one, other), (other, one)] * 2:
        hearer.open(speaker.seal(CALL))


class RadioTests(SynchronousTestCase):
    def setUp(self):
        self.ann, self.bob = Radio(KEY, Random(1)), Radio(KEY, Random(2))
        introduce(self.ann, self.bob)

    def test_teammate_is_believed(self):
        self.assertEqual(self.bob.open(self.ann.seal(CALL)), (self.ann.name, CALL))

    def test_text_is_one_word_that_any_server_passes_on(self):
        self.assertRegex(self.ann.seal(CALL), rb"^[0-9a-f.-]+$")

    def test_other_team_is_not_believed_even_with_the_same_secret(self):
        stranger = Radio(team_key(b"secret", "blue"), Random(1))  # with Ann's name, too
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
        newborn = Radio(KEY, Random(3))
        self.assertEqual([newborn.open(text) for text in overheard], [None] * 5)
        self.ann.open(newborn.seal(CALL))
        self.assertEqual(newborn.open(self.ann.seal(CALL)), (self.ann.name, CALL))

    def test_noise_is_ignored(self):
        for text in (b"", b".", b"....", b"\xff\0.\r", b"hello there", b"9" * 9000):
            self.assertIsNone(self.bob.open(text))

    def test_flood_of_the_dead_does_not_keep_out_the_living(self):
        for seed in range(10, 10 + 2 * MAX_SENDERS):
            self.bob.open(Radio(KEY, Random(seed)).seal(CALL))
        newborn = Radio(KEY, Random(3))
        introduce(self.bob, newborn)
        self.assertIsNotNone(self.bob.open(newborn.seal(CALL)))


class BodyTests(SynchronousTestCase):
    def setUp(self):
        self.body = Body()
        self.body.sense(b"10 10")

    def test_reply_is_told_from_a_push_and_from_a_ritual_that_fails(self):
        self.body.begin(b"Take food")
        for line in (b"eject: 3", b"Elevation underway", b"ko"):
            self.body.sense(line)
            self.assertFalse(self.body.is_free)
        self.body.sense(b"ok")
        self.assertEqual((self.body.is_free, self.body.reply), (True, b"ok"))

    def test_bearing_of_a_sound_outlasts_a_turn(self):
        on_the_left = self.body.bearing_of(3)
        self.body.begin(b"Left")
        self.body.sense(b"ok")
        self.assertEqual(self.body.bearing_of(1), on_the_left)

    def test_level_is_read_from_how_far_it_sees(self):
        self.body.begin(b"Look")
        self.body.sense(b"[ player" + b"," * 63 + b" ]")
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


class Archivist(Pest):
    """Plays back another world's broadcasts, in order."""

    tape = ()

    def act(self):
        for text in self.tape:
            yield b"Broadcast " + text


class TeamTests(SynchronousTestCase):
    def trial(self, seed=1, pest=None, **settings):
        trial = Trial(seed, **settings)
        trial.add_bots("red")
        if pest:
            trial.add_pests("blue", pest)
        return trial

    def victory(self, trial):
        """The tick of red's win."""
        self.assertEqual(trial.run(TICKS), "red")
        self.assertGreaterEqual(trial.levels("red").count(8), 6)
        return trial.world.tick

    def test_team_wins_without_one_malformed_or_dropped_command(self):
        trial = self.trial(queue=1)
        self.victory(trial)
        self.assertEqual(
            trial.refusals & {"queue-full", "unknown-command", "wrong-arguments"}, set()
        )

    def test_lone_player_lays_eggs_for_the_rest(self):
        self.victory(self.trial(slots=1))

    def test_team_makes_up_for_a_death(self):
        trial = self.trial()
        trial.run(TICKS, until=lambda: min(trial.levels("red")) >= 5)
        trial.world.leave(next(iter(trial.minds)))
        self.victory(trial)

    def test_team_wins_though_it_is_pushed_about(self):
        self.victory(self.trial(pest=Bully))

    def test_replayed_and_altered_broadcasts_change_nothing_at_all(self):
        self.assertEqual(self.victory(self.trial(pest=Parrot)), self.victory(self.trial(pest=Mute)))

    def test_no_broadcast_from_an_earlier_world_with_the_same_key_is_believed(self):
        earlier = self.trial(seed=2, pest=Mute)
        self.victory(earlier)
        tape = [text for _, text in list(earlier.minds.values())[-1].heard]
        believed, honest_open = defaultdict(bool), Radio.open

        def watched_open(radio, text):
            opened = honest_open(radio, text)
            believed[text] |= opened is not None
            return opened

        self.patch(Radio, "open", watched_open)
        self.patch(Archivist, "tape", tape)
        self.victory(self.trial(pest=Archivist))
        self.assertGreater(len(tape), 100)
        self.assertEqual({believed.get(text) for text in tape}, {False})
