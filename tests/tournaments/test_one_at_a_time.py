"""Work that many ask for at once."""

from twisted.internet.defer import CancelledError, Deferred
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.tournaments.one_at_a_time import OneAtATime


class OneAtATimeTests(SynchronousTestCase):
    def setUp(self):
        self.runs = []
        self.ask = OneAtATime(self.work)

    async def work(self):
        self.runs.append(Deferred())
        return await self.runs[-1]

    def test_all_who_ask_during_a_run_share_the_next_even_if_it_fails(self):
        first, second, third = self.ask(), self.ask(), self.ask()
        self.runs[0].errback(KeyError())
        self.failureResultOf(first, KeyError)
        self.assertNoResult(second)
        self.runs[1].callback("new")
        self.assertEqual([*map(self.successResultOf, (second, third))], ["new", "new"])
        self.assertEqual((len(self.runs), self.ask.running), (2, False))

    def test_cancelling_only_stops_the_waiting(self):
        asked = self.ask()
        asked.cancel()
        self.failureResultOf(asked, CancelledError)
        self.assertNoResult(self.runs[0])
        self.runs[0].callback(None)
        self.assertFalse(self.ask.running)
