"""`boardsvc check zappy-gui`, on the GUI inside `boardsvc watch`, with and without faults."""

import contextlib

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.bots import BotFailure
from boardsvc.lab.check.verdicts import Verdict
from boardsvc.lab.watch.stream import FilteredStream
from boardsvc.lab.watch.upstream import NotZappy, Upstream
from tests.lab.check.clients.simulation import (
    SEGFAULT,
    Answers,
    Crashes,
    Fault,
    Simulation,
    Writes,
    add_fault_tests,
    assert_all_pass,
    having,
)


def gui(fault=None, flagged=None):
    async def watch(run):
        upstream = Upstream(run.reactor, FilteredStream(str if flagged is None else flagged.append))
        await run.connect(upstream)
        with contextlib.suppress(NotZappy):
            await upstream.learn_the_world()
        await upstream.follow(poll=True)
        raise BotFailure("the server is gone")

    return Simulation("zappy-gui", watch, fault)


def dies_of(start, after=0):
    return Crashes(f"(?m)^{start}", after=after)


class CrashesWhenLeft(Fault):
    def ends(self, exit):
        return SEGFAULT


FAULTS = {
    "lower case": (Writes("GRAPHIC", "graphic"), "start.graphic", "`graphic`"),
    "a small buffer": (Crashes("(?s).{1024}"), "start.world", "`msz 10 10`, or one of the 103"),
    "its font is missing": (dies_of("WELCOME", after=1), "start.world", "even with no line"),
    "a request of its own": (
        Answers("ebo 1", "hello\n"),
        "start.requests",
        "`hello`",
        Verdict.WARN,
    ),
    "no parent is -1": (dies_of(r"enw \S+ #?-1"), "lines.players", "dies of is `enw 0 -1 3 4`"),
    "six resources": (dies_of("pgt . 6"), "lines.objects", "dies of is `pgt 1 6`"),
    "it dies a second late": (dies_of("pgt", after=1), "lines.objects", "dies of is `pgt 1 6`"),
    "text as a format": (dies_of("pbc.*%n"), "lines.sound", "`pbc 0 %s%s%n`"),
    "pex is unknown": (dies_of("pex"), "lines.eject", "`pex 0`"),
    "one player a ritual": (dies_of(r"pic( \d+){5}"), "lines.rituals", "`pic 3 4 1 0 1`"),
    "eht is unknown": (dies_of("eht"), "lines.eggs", "`eht 2`"),
    "sbp is unknown": (dies_of("sbp"), "lines.server", "`sbp`"),
    "no player is left": (dies_of("pdi 0"), "lines.deaths", "`pdi 0`"),
    "seg crashes it": (dies_of("seg"), "lines.victory", "SIGSEGV"),
    "a hash is needed": (dies_of(r"pnw \d"), "dialects.bare", "--zappy-dialect hash", Verdict.WARN),
    "no hash but in pnw": (dies_of("ebo #"), "dialects.hash", "`ebo #0`", Verdict.WARN),
    "no hash at all": (
        dies_of("pnw #"),
        "dialects.table",
        ". Serve it with `--zappy-dialect bare`",
    ),
    "a read ends with its line": (Crashes("^p$"), "reading.split", "in pieces"),
    "room for 100 lines": (Crashes("(?s)ebo.{1000}"), "reading.joined", "SIGSEGV"),
    "y for x": (dies_of("bct 0 13"), "worlds.oblong", "`msz 10 14`"),
    "room for 42 by 42": (dies_of("msz 50"), "worlds.large", "`msz 50 50`"),
    "numbers are indexes": (dies_of(r"pnw 1\d\d"), "worlds.late-join", "`pnw 100 "),
    "the end crashes it": (CrashesWhenLeft(), "worlds.servers-end", "SIGSEGV"),
}


class GUITests(SynchronousTestCase):
    def test_our_gui_passes_every_check_and_finds_no_flaw_in_what_it_is_sent(self):
        flagged = []
        assert_all_pass(self, gui(flagged=flagged).check())
        self.assertEqual(flagged, [])

    def test_a_gui_of_the_manual_alone_fails_none(self):
        results = gui(dies_of(r"(pnw \d|pin #)")).check("start", "lines.eggs", "dialects")
        self.assertEqual(having(Verdict.WARN, results), ["dialects.bare", "dialects.hash"])
        self.assertEqual(len(having(Verdict.PASS, results)), len(results) - 2)

    def test_a_line_that_kills_it_in_every_dialect_is_no_dialects_fault(self):
        results = gui(dies_of("pie")).check("lines.rituals", "dialects")
        self.assertEqual(having(Verdict.FAIL, results), ["lines.rituals"])
        self.assertEqual(len(having(Verdict.SKIP, results)), 3)

    def test_with_like_only_that_servers_dialect_is_asked_for(self):
        results = gui(dies_of(r"pnw \d")).check("dialects", like="newer")
        self.assertEqual(having(Verdict.PASS, results), ["dialects.hash"])
        self.assertEqual(len(having(Verdict.SKIP, results)), 2)


add_fault_tests(GUITests, gui, FAULTS)
