"""What the runner does for any subject, and the limits on what a program can make it keep."""

import tracemalloc
from types import SimpleNamespace

from twisted.internet import task
from twisted.internet.defer import Deferred
from twisted.internet.testing import StringTransport
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.lab.check.attempt import Attempt
from boardsvc.lab.check.catalogue import Check
from boardsvc.lab.check.connection import MAX_SENT, MAX_UNREAD, Connection
from boardsvc.lab.check.runner import Runner
from boardsvc.lab.check.transcript import Transcript
from boardsvc.lab.check.verdicts import Crash, Failure, Verdict
from boardsvc.lab.check.zappy_server.gui import Gui
from boardsvc.lab.check.zappy_server.stage import MAX_GUI_BYTES
from boardsvc.lab.common.process import Exit


class Subject:
    fresh, foundations = True, ("first",)

    def __init__(self):
        self.clock, self.running = task.Clock(), 0

    async def survey(self):
        pass

    def reason_to_skip(self, check):
        return None

    def seconds(self, check, disturbances):
        return 0

    def prepare(self, check, failures, disturbances):
        return Attempt(self.clock, 1, None)

    async def run(self, attempt, check):
        self.running += 1
        try:
            await attempt.pause(0.5)
            beside_others = self.running > 1
            await attempt.pause(0.5)
            check.script(beside_others)
        finally:
            self.running -= 1


def fails_beside_others(failure):
    def script(beside_others):
        if beside_others:
            raise failure

    return script


def fails(beside_others):
    raise Failure("this", "that")


class RecheckTests(SynchronousTestCase):
    def results(self, *checks):
        subject = Subject()
        checks = [
            Check(name=name, script=script, rule="", needs=needs) for name, script, *needs in checks
        ]
        run = Deferred.fromCoroutine(Runner(subject, checks, 8, recheck=True).run())
        subject.clock.pump([0, 0.5] * 2000)
        return self.successResultOf(run)

    def test_a_failure_that_passes_alone_is_a_warning_and_no_longer_hides_another(self):
        flaky = fails_beside_others(Failure("a reply", "none"))
        a, b = self.results(("a", flaky), ("b", fails, "a"))
        self.assertEqual((a.verdict, b.verdict), (Verdict.WARN, Verdict.FAIL))
        self.assertEqual(a.got, "none; but it passed when it was run again alone")

    def test_no_busy_machine_explains_a_segfault(self):
        crash = fails_beside_others(Crash("a reply", "SIGSEGV", "Look", Exit(None, "SIGSEGV")))
        self.assertEqual(self.results(("a", crash), ("b", bool))[0].verdict, Verdict.FAIL)

    def test_any_number_of_checks_can_be_skipped_in_a_row(self):
        results = self.results(("first", fails), *((str(n), bool) for n in range(500)))
        self.assertEqual(sum(result.blocked for result in results), 500)


class MemoryTests(SynchronousTestCase):
    def kept(self, line, count, *, gui):
        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        connection = Connection("A", task.Clock(), Transcript(), patience=1)
        connection.transport = SimpleNamespace(disconnecting=False)
        reader = Gui(connection, MAX_GUI_BYTES) if gui else connection
        for number in range(count):
            connection.dataReceived(line % number)
        size = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        return size, reader

    def test_replies_that_nobody_reads_end_the_connection(self):
        connection = Connection("A", task.Clock(), Transcript(), patience=1)
        connection.transport = transport = StringTransport()
        for _ in range(3000):
            connection.write("x" * 8000)
        self.assertEqual((transport.disconnected, len(transport.value()) <= MAX_SENT), (True, True))

    def test_a_flood_of_long_lines_is_kept_by_its_size(self):
        text = b"x" * 8000
        for line in (b"smg %d" + text + b"\n", b"%d" + text + b"\n", b"tna %d" + text + b"\n"):
            size, gui = self.kept(line, 5000, gui=True)
            self.assertEqual((gui.mark, size < 1.2 * MAX_GUI_BYTES), (5000, True), size)
        size, connection = self.kept(b"message 1, %d" + text + b"\n", 5000, gui=False)
        self.assertLess(size, 1.2 * MAX_UNREAD)
        self.assertTrue(connection.take(lambda line: line.startswith("message 1, 4999x")))
