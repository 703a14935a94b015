"""What the subject leaves open, or a variant does, never fails; and one cause is reported once."""

import re
from functools import partial
from random import Random

from attrs import evolve
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.games.zappy.variants import VARIANTS as OUR_VARIANTS
from boardsvc.lab.check import report
from boardsvc.lab.check.verdicts import Disturbed, Verdict
from boardsvc.lab.check.zappy_server.sections import CHECKS
from boardsvc.lab.check.zappy_server.vocabulary import VARIANTS
from boardsvc.lab.common.process import Exit
from tests.lab.check.zappy_server import faults, simulation
from tests.lab.check.zappy_server.simulation import Fault, Simulation

RUNNING = "-x 10 -y 10 -n A B -c 3 -f 200"


def named(results, verdict):
    return [name for name, result in results.items() if result.verdict is verdict]


class OtherSpelling(Fault):
    """No spaces by brackets, items backwards, `#` nowhere, CRLF, and a word for a result."""

    def said(self, link, line):
        line = line.rstrip("\n").replace("#", "")
        if line.startswith("[ food"):
            line = f"[{','.join(reversed(line[1:-1].split(',')))}]"
        elif line.startswith("["):
            tiles = (" ".join(reversed(tile.split())) for tile in line[1:-1].split(","))
            line = f"[{', '.join(tiles)}]"
        line = re.sub("^(pie .*) 1$", r"\1 ok", line).replace("level: ", "level : ")
        return f"{line}\r\n"


class TellsGuisOnlyWhatTheyAsk(Fault):
    def said(self, link, line):
        name = line[:3]
        asked = link.last_heard.replace("mct", "bct").startswith(name)
        answers = ("msz", "sgt", "bct", "tna", "ppo", "pin", "plv")
        return line if asked or name not in answers else ""


class StartsSlowly(faults.Delays):
    def __init__(self):
        super().__init__("WELCOME", 15)

    def usage(self, server):
        return faults.Spins().usage(server)


class IgnoresF(Fault):
    """Nor does it know of status 84."""

    def start(self, flags):
        if self.speed_flag == "-f":
            flags["freq"] = "1"
        return Exit(1) if flags["width"] == "wide" else None


class WantsExactly(Fault):
    """As Epitech's French server does. It follows the caster's tile in `voir` and `prend`."""

    def said(self, link, line):
        if line.startswith("{ joueur"):
            self._here = [word for word in line.split(",")[0].split()[1:] if word != "nourriture"]
        return line

    def heard(self, link, line):
        if line.startswith("prend") and line.split()[1] in getattr(self, "_here", ()):
            self._here.remove(line.split()[1])
        is_wrong = line == "incantation\n" and self._here != ["joueur", "linemate"]
        return "nonsense\n" if is_wrong else line


class FairnessTests(SynchronousTestCase):
    def assert_nothing_fails(self, results):
        self.assertEqual([results[name] for name in named(results, Verdict.FAIL)], [])

    def test_our_default_server_passes_every_check(self):
        results = Simulation().check()
        self.assertEqual([r for r in results.values() if r.verdict is not Verdict.PASS], [])

    def test_like_names_every_variant_of_our_server(self):
        self.assertEqual(set(VARIANTS), set(OUR_VARIANTS))

    def test_every_variant_is_at_most_warned_and_not_even_that_with_like(self):
        for variant in VARIANTS:
            server = partial(Simulation, flags=["--zappy-like", variant])
            results = server().check()
            self.assert_nothing_fails(results)
            self.assertLessEqual(len(named(results, Verdict.SKIP)), 4, variant)
            again = server().check(*named(results, Verdict.WARN), like=variant)
            self.assertTrue(again)
            self.assertEqual([r for r in again.values() if r.verdict is not Verdict.PASS], [])

    def test_a_machine_that_holds_messages_up_for_a_second_causes_no_failure(self):
        results = Simulation(lag=1, seed=2).check("timing.*", "hunger.*", "rituals.[!v]*", "e*")
        self.assert_nothing_fails(results)
        self.assertIn("hunger.newborn", named(results, Verdict.PASS))

    def test_a_machine_that_holds_every_reply_up_is_not_taken_for_a_player_that_does(self):
        [result] = Simulation(faults.Delays("ok", 2)).check("timing.in-parallel").values()
        self.assertEqual(result.verdict, Verdict.SKIP)

    def test_spacing_hashes_and_the_order_of_items_are_open(self):
        results = Simulation(OtherSpelling()).check("[gos]*", "events.p*", "rituals.alone")
        self.assertEqual(set(results), set(named(results, Verdict.PASS)))

    def test_a_server_whose_guis_must_ask_is_steered_all_the_same_and_warned(self):
        results = Simulation(TellsGuisOnlyWhatTheyAsk()).check("[ms]*", "gui.first*", "events.ppo")
        self.assertEqual(named(results, Verdict.WARN), ["gui.first-lines", "events.ppo"])
        self.assertEqual(len(named(results, Verdict.PASS)), len(results) - 2)

    def test_participants_who_rise_without_being_told_draw_only_a_warning(self):
        quiet = faults.never_says("(Elevation|Current)", after="(?!Incantation)")
        results = Simulation(quiet).check("rituals.all-*", "rituals.together")
        self.assertEqual(named(results, Verdict.WARN), ["rituals.all-on-the-tile"])
        self.assertEqual(len(named(results, Verdict.PASS)), 2)

    def test_the_wrong_refusal_is_judged_no_harder_than_none(self):
        for fault in (faults.Says("^sbp", "suc"), faults.never_says("sbp")):
            [result] = Simulation(fault).check("gui.bad-argument").values()
            self.assertEqual(result.verdict, Verdict.WARN)

    def test_a_server_that_reads_a_hash_as_0_is_only_warned(self):
        results = Simulation(faults.Hears((r"(p..) #\d+", r"\1 0"))).check("gui.p*")
        self.assertEqual(named(results, Verdict.WARN), ["gui.ppo", "gui.plv", "gui.pin"])

    def test_a_french_server_that_passes_over_f_is_given_t(self):
        server = Simulation(IgnoresF(), flags=["--zappy-like", "42"])
        results = server.check("gui.sgt", "timing.forward", "arguments.invalid")
        self.assertEqual(named(results, Verdict.PASS), list(results))
        self.assertIn(" -t", server.servers[-1].command)

    def test_a_french_server_may_want_exactly_a_rituals_stones_and_players(self):
        server = Simulation(WantsExactly(), flags=["--zappy-like", "epitech-french"])
        results = server.check("rituals.alone", "rituals.stones", "rituals.all-on-the-tile")
        self.assertEqual(named(results, Verdict.PASS), ["rituals.alone", "rituals.stones"])
        self.assertEqual(named(results, Verdict.SKIP), ["rituals.all-on-the-tile"])

    def test_a_slower_speed_is_found_if_the_fast_one_is_refused(self):
        slow = faults.Exits(lambda flags: int(flags["freq"]) > 60, Exit(84))
        results = Simulation(slow).check("arguments.high-speed", "timing.forward", "sight.form")
        self.assertEqual(named(results, Verdict.WARN), ["arguments.high-speed"])
        self.assertEqual(named(results, Verdict.PASS), ["sight.form", "timing.forward"])

    def test_a_server_that_listens_early_has_time_to_start_while_it_works(self):
        for fault, verdict in [
            (StartsSlowly(), Verdict.PASS),
            (faults.Delays("WELCOME", 15), Verdict.FAIL),
        ]:
            [result] = Simulation(fault).check("handshake.join").values()
            self.assertEqual(result.verdict, verdict)


class EvidenceTests(SynchronousTestCase):
    def test_a_transcript_has_the_lines_that_the_verdict_rests_on(self):
        for title, lines in {
            "ppo is of the first player": r"> ppo #1\nA< ppo 0 ",
            "right to left": r"< \[ player.*\nA> mct(\nA< bct .*){4}$",
        }.items():
            fault, name, _ = faults.FAULTS[title]
            self.assertRegex(Simulation(fault).check(name)[name].transcript, lines)


class RetryTests(SynchronousTestCase):
    def speeds_tried(self, *others):
        speeds = []

        async def script(stage):
            speeds.append(stage.world.freq)
            await stage.sleep(ticks=3000)
            raise Disturbed("it starved")

        [victory] = [evolve(c, script=script) for c in CHECKS if c.name == "rituals.victory"]
        self.patch(simulation, "CHECKS", [victory, *others])
        self.assertEqual(Simulation().check()[victory.name].verdict, Verdict.SKIP)
        return speeds

    def test_a_long_check_is_tried_at_the_slowest_speeds_only_when_it_is_run_alone(self):
        self.assertEqual(self.speeds_tried(CHECKS[0]), [250, 125])
        self.assertEqual(self.speeds_tried(), [250, 125, 62, 50])


class OneCauseTests(SynchronousTestCase):
    def test_a_server_that_breaks_only_at_speed_is_checked_more_slowly(self):
        results = Simulation(faults.DividesInWholeSeconds()).check("*.high-speed", "movement.*")
        self.assertEqual(named(results, Verdict.FAIL), ["arguments.high-speed"])
        self.assertEqual(len(named(results, Verdict.PASS)), len(results) - 1)

    def test_a_missing_gui_wire_fails_once_and_the_rest_is_checked(self):
        results = Simulation(faults.Hears(("GRAPHIC", "nobody"))).check()
        self.assertEqual(named(results, Verdict.FAIL), ["gui.connect"])
        self.assertEqual(results["sound.wrap"].got, "it needs gui.connect, which failed")
        for name in ("objects.take", "hunger.starvation", "eggs.fork", "rituals.stones"):
            self.assertEqual(results[name].verdict, Verdict.PASS)

    def test_a_command_that_many_checks_use_fails_once(self):
        for fault, name in [
            (faults.Crashes("Look"), "sight.form"),
            (faults.Says("^ok", "OK"), "movement.replies"),
            (faults.never_says("WELCOME"), "handshake.welcome"),
        ]:
            self.assertEqual(named(Simulation(fault).check(), Verdict.FAIL), [name])

    def test_two_different_crashes_are_two_failures(self):
        results = Simulation(faults.Crashes("bct -1|plv #98")).check("gui.*")
        self.assertEqual(named(results, Verdict.FAIL), ["gui.off-the-map", "gui.unknown-player"])

    def test_every_need_is_a_check_and_none_needs_itself(self):
        needs = {check.name: set(check.needs) for check in CHECKS}
        self.assertEqual(len(needs), len(CHECKS))
        while free := {name for name in needs if not needs[name]}:
            needs = {name: rest - free for name, rest in needs.items() if name not in free}
        self.assertEqual(needs, {})


class Garbles(Fault):
    def __init__(self, seed):
        self._random = Random(seed)

    def said(self, link, line):
        words, random = line.split(), self._random
        if random.random() > (0.002 if line.startswith("bct") else 0.04):
            return line
        junk = [
            "",
            "0",
            "1",
            "-1",
            "7",
            "#",
            "9" * 9,
            "9" * 5000,
            "\x1b[2J",
            "\xb2",
            ",",
            "]",
            "ko",
        ]
        words[random.randrange(len(words))] = random.choice(junk)
        return f"{' '.join(words)}\n" * random.choice([0, 1, 1, 1, 2])


class GarbledServerTests(SynchronousTestCase):
    def test_any_output_gives_verdicts_that_are_safe_to_print(self):
        for seed in (1, 2):
            results = Simulation(Garbles(seed), seed=seed).check()
            self.assertTrue(named(results, Verdict.FAIL))
            text = report.as_text(list(results.values()))
            self.assertTrue(text.replace("\n", "").isprintable())
            self.assertLess(max(map(len, text.splitlines())), 1100)


class RunningServerTests(SynchronousTestCase):
    def test_it_runs_what_a_running_server_allows_and_gives_its_slots_back(self):
        results = Simulation(flags=["--zappy-strict-slots"], running=RUNNING).check()
        self.assertEqual([results[name] for name in named(results, Verdict.FAIL)], [])
        for name in ("sight.directions", "rituals.together", "timing.forward", "gui.off-the-map"):
            self.assertEqual(results[name].verdict, Verdict.PASS, results[name])
        self.assertIn("a server of its own", results["gui.sst"].got)

    def test_after_a_crash_the_rest_is_skipped(self):
        results = Simulation(faults.Crashes("bct -1"), running=RUNNING).check("gui.*")
        self.assertEqual(named(results, Verdict.FAIL), ["gui.off-the-map"])
        self.assertIn("its last input was `bct -1 0`", results["gui.off-the-map"].got)
        self.assertIn("gone since gui.off-the-map", results["gui.unknown-player"].got)
