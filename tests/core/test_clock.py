"""The steady clock, on a monotonic one that the test moves."""

from twisted.internet import task
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.clock import BEAT, steady_seconds


class SteadyTests(SynchronousTestCase):
    def setUp(self):
        self.monotonic = task.Clock()
        self.monotonic.advance(77)
        self.seconds = steady_seconds(1000, self.monotonic.seconds)

    def beat(self, count):
        for _ in range(count):
            self.monotonic.advance(BEAT)
            self.seconds()

    def test_it_keeps_pace_while_it_is_read(self):
        self.beat(500)
        self.assertAlmostEqual(self.seconds(), 1000 + 500 * BEAT)

    def test_an_hour_in_which_it_was_not_read_counts_as_one_beat(self):
        self.beat(5)
        self.monotonic.advance(3600)
        self.assertAlmostEqual(self.seconds(), 1000 + 6 * BEAT)
        self.beat(5)
        self.assertAlmostEqual(self.seconds(), 1000 + 11 * BEAT)
