"""The gap between two messages."""

from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.connection.send_queue import Backlogs, SendQueue
from boardsvc.core.scheduling.fair_queue import FairQueue


class GapTests(SynchronousTestCase):
    def test_the_gap_counts_from_the_end_of_a_write_that_was_held_up(self):
        clock, written = Clock(), []

        def write_slowly(data):
            clock.rightNow += 3
            written.append(data)

        send_queue = SendQueue(clock, FairQueue(clock), Backlogs(), write_slowly, self.fail, gap=4)
        send_queue.send(b"a")
        send_queue.send(b"b")
        clock.advance(3)
        self.assertEqual(written, [b"a"])
        clock.advance(1)
        self.assertEqual(written, [b"a", b"b"])
