from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.games.zappy.match.pace import MAX_FREQ, Pace


class PaceTests(SynchronousTestCase):
    @given(st.integers(1, MAX_FREQ), st.floats(0, 2e9), st.integers(0, 10**9))
    def test_a_timer_set_for_a_tick_finds_that_tick(self, freq, start, tick):
        pace = Pace(freq, start)
        self.assertEqual(pace.tick_at(pace.time_of(tick)), tick)

    def test_a_new_frequency_goes_on_from_the_same_part_of_the_same_tick(self):
        pace = Pace(2, now=100)
        pace.change_freq(8, now=105.25)
        self.assertEqual(pace.tick_at(105.25), 10)
        self.assertEqual(pace.time_of(11), 105.25 + 1 / 16)
