"""Decide, commit, apply."""

from twisted.internet import defer
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.interfaces.journal import JournalFailure
from boardsvc.core.refusal import Refusal
from boardsvc.core.turnclock import TurnClock
from boardsvc.storage.store import StoreError
from tests.support.counter_game import COUNTER, Added
from tests.support.memory import MemoryServer


class MatchCase(SynchronousTestCase):
    def setUp(self):
        self.server = MemoryServer(COUNTER)
        self.match = self.server.game.roster.open()

    def stored(self):
        events = self.server.get(f"/api/v1/matches/{self.match.id}/events")["events"]
        return [event["amount"] for event in events]


class MatchTests(MatchCase):
    def test_nothing_changes_or_is_announced_before_the_commit(self):
        self.server.commits.hold()
        outcome = self.match.submit(lambda: [Added(1), Added(2)])
        self.assertEqual((self.match.state.total, self.match.announced), (0, []))
        self.server.commits.release()
        self.assertEqual(self.successResultOf(outcome), [Added(1), Added(2)])
        self.assertEqual(self.match.announced, [(Added(1), 1), (Added(2), 3)])

    def test_each_command_is_decided_on_the_state_that_the_last_one_left(self):
        self.server.commits.hold()
        for _ in range(4):
            self.match.submit(lambda: [Added(self.match.state.total + 1)])
        self.server.commits.release()
        self.assertEqual(self.stored(), [1, 2, 4, 8])

    def test_slow_decision_holds_up_no_other_match(self):
        self.match.submit(defer.Deferred)
        self.successResultOf(self.server.game.roster.open().add(1))

    def test_cancelling_stops_only_the_waiting(self):
        self.server.commits.hold()
        outcome = self.match.add(5)
        outcome.cancel()
        self.failureResultOf(outcome, defer.CancelledError)
        self.server.commits.release()
        self.assertEqual((self.match.state.total, self.stored()), (5, [5]))

    def test_thousands_of_queued_refusals_do_not_exhaust_the_stack(self):
        def refuse():
            raise Refusal("no", "no")

        self.server.commits.hold()
        self.match.add(1)
        outcomes = [self.match.submit(refuse) for _ in range(3000)]
        self.server.commits.release()
        for outcome in outcomes:
            self.failureResultOf(outcome, Refusal)

    def test_event_that_cannot_be_applied_or_encoded_is_not_stored(self):
        self.failureResultOf(self.match.add("one"), TypeError)
        self.failureResultOf(self.match.add(1, note="\ud800"), TypeError)
        self.successResultOf(self.match.add(2))
        self.assertEqual(self.stored(), [2])

    def test_failed_commit_leaves_the_match_as_it_was(self):
        self.server.disk.fill()
        self.failureResultOf(self.match.add(5), JournalFailure)
        self.assertEqual(self.match.state.total, 0)
        self.server.disk.free()
        self.successResultOf(self.match.add(7))
        self.assertEqual(self.stored(), [7])

    def test_commit_that_landed_though_it_reported_failure_is_read_back(self):
        store = self.server.disk.store

        def commit_and_fail(writes):
            del store.commit
            store.commit(writes)
            raise StoreError("disk I/O error")

        store.commit = commit_and_fail
        self.failureResultOf(self.match.add(5), JournalFailure)
        self.successResultOf(self.match.submit(lambda: [Added(self.match.state.total * 2)]))
        self.assertEqual(self.match.announced, [(Added(5), 5), (Added(10), 15)])
        self.assertEqual(self.stored(), [5, 10])

    def test_loser_of_a_race_for_an_event_number_reads_on_and_decides_again(self):
        self.match.add(1)
        rival = self.successResultOf(self.server.restart().game.roster.get(self.match.id))
        rival.add(2)
        self.successResultOf(self.match.submit(lambda: [Added(self.match.state.total)]))
        self.assertEqual(self.stored(), [1, 2, 3])

    def test_insisted_command_waits_out_a_full_disk(self):
        self.server.disk.fill()
        self.match.insist(lambda: [Added(3)])
        self.server.advance(60)
        self.server.disk.free()
        self.server.advance(1)
        self.assertEqual(self.stored(), [3])

    def test_unrecorded_match_is_listed_while_it_lasts_and_never_stored(self):
        match = self.server.game.roster.open(recorded=False)
        match.add(1)
        self.assertEqual(self.server.get(f"/api/v1/matches/{match.id}")["view"], {"total": 1})
        match.add(99)
        self.assertEqual(self.server.request("GET", f"/api/v1/matches/{match.id}").status, 404)


class TurnClockTests(MatchCase):
    def setUp(self):
        super().setUp()
        self.turn_clock = TurnClock(self.match, 60, lambda: [Added(50)])
        self.turn_clock.start()

    def assert_times_out_in(self, seconds):
        total = self.match.state.total
        self.server.advance(seconds - 1)
        self.assertEqual(self.match.state.total, total)
        self.server.advance(2)
        self.assertEqual(self.match.state.total, total + 50)

    def test_times_out(self):
        self.assert_times_out_in(60)

    def test_keeps_its_remaining_time_through_an_outage(self):
        self.server.advance(40)
        self.server.disk.fill()
        self.failureResultOf(self.match.add(1), JournalFailure)
        self.server.advance(500)
        self.server.disk.free()
        self.assert_times_out_in(20)

    def test_starts_afresh_if_the_timeout_itself_finds_the_disk_full(self):
        self.server.disk.fill()
        self.server.advance(100)
        self.server.disk.free()
        self.assert_times_out_in(60)

    def test_move_being_committed_as_time_runs_out_counts(self):
        self.server.commits.hold()
        self.match.announce = lambda event: self.turn_clock.start()
        self.match.add(1)
        self.server.advance(61)
        self.server.commits.release()
        self.assertEqual(self.stored(), [1])
