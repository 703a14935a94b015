from twisted.internet.defer import Deferred
from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.scheduling.fair_queue import LONG, LONGEST_PAUSE, SHARE, FairQueue


class FairQueueTests(SynchronousTestCase):
    def setUp(self):
        self.clock = Clock()
        self.fair_queue = FairQueue(self.clock)
        self.done = []

    def run_job(self, name, seconds):
        def job():
            self.clock.rightNow += seconds
            self.done.append(name)

        self.fair_queue.run(job)

    def one_turn(self):
        call = self.clock.calls.pop(0)
        call.func()

    def test_jobs_run_at_once_until_the_share_is_spent_and_then_in_order(self):
        for name in "abcde":
            self.run_job(name, SHARE * 0.6)
        self.assertEqual(self.done, list("ab"))
        self.one_turn()
        self.assertEqual(self.done, list("abcd"))
        self.one_turn()
        self.assertEqual((self.done, self.clock.calls), (list("abcde"), []))

    def test_finishing_does_what_is_left_and_leaves_no_timer(self):
        for name in "abc":
            self.run_job(name, 2 * LONG)
        self.fair_queue.finish()
        self.run_job("d", 2 * LONG)
        self.assertEqual((self.done, self.clock.getDelayedCalls()), (list("abcd"), []))

    def test_long_job_is_followed_by_a_pause(self):
        for seconds, pause in ((2 * LONG, 2 * LONG), (60, LONGEST_PAUSE)):
            self.run_job("long", seconds)
            self.run_job("next", 0)
            self.clock.advance(pause * 0.9)
            self.assertEqual(self.done[-1], "long")
            self.clock.advance(pause * 0.2)
            self.assertEqual(self.done[-1], "next")

    def test_long_job_is_not_held_against_one_that_comes_much_later(self):
        self.run_job("long", 2 * LONG)
        self.clock.advance(1)
        self.run_job("later", 0)
        self.assertEqual(self.done, ["long", "later"])

    def test_what_is_done_with_a_relayed_result_counts_toward_the_share(self):
        sources = [Deferred(), Deferred()]
        first, second = map(self.fair_queue.relay, sources)
        first.addCallback(lambda seconds: self.clock.advance(seconds))
        sources[0].callback(1.5 * SHARE)
        sources[1].errback(KeyError())
        self.assertNoResult(second)
        self.one_turn()
        self.failureResultOf(second, KeyError)

    def test_giving_way_waits_behind_those_who_came_before(self):
        waiting = self.fair_queue.give_way().addCallback(lambda _: self.done.append("waiter"))
        self.run_job("later", 0)
        self.assertNoResult(waiting)
        self.one_turn()
        self.assertEqual(self.done, ["waiter", "later"])

    def test_newcomer_waits_for_one_of_a_crowd_and_not_for_all(self):
        for _ in range(100):
            self.fair_queue.run_later(lambda: self.done.append("crowd"))
        self.run_job("newcomer", 0)
        self.one_turn()
        self.assertEqual(self.done.index("newcomer"), 1)

    def test_work_on_paced_items_is_spread_over_turns(self):
        async def items():
            for number in range(5):
                yield number

        async def use():
            async for number in self.fair_queue.paced(items()):
                self.clock.rightNow += SHARE * 0.6
                self.done.append(number)

        finished = Deferred.fromCoroutine(use())
        for count in (2, 4, 5):
            self.one_turn()
            self.assertEqual(self.done, list(range(count)))
        self.successResultOf(finished)

    def test_job_that_fails_is_logged_and_stops_no_other(self):
        self.fair_queue.run(lambda: 1 / 0)
        self.run_job("next", 0)
        self.assertEqual((self.done, len(self.flushLoggedErrors(ZeroDivisionError))), (["next"], 1))
