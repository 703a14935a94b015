"""The journal on a real database: grouping, failure, compression and pruning."""

from random import Random

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.journal import Conflict, JournalFailure, StoredEvent
from boardsvc.storage.pruning import DAY, Pruner
from tests.support.memory import MemoryServer
from tests.support.tally import TALLY, Added


class JournalTests(SynchronousTestCase):
    def setUp(self):
        self.server = MemoryServer(TALLY)
        self.journal, self.roster = self.server.journal, self.server.game.roster

    def count(self, table):
        return self.server.disk.sql(f"SELECT count(*) FROM {table}").fetchone()[0]

    def test_what_queues_during_a_commit_shares_the_next(self):
        store, batches = self.server.disk.store, []
        commit = store.commit
        store.commit = lambda writes: batches.append(len(writes)) or commit(writes)
        self.server.commits.hold()
        for _ in range(10):
            self.roster.open().add(1)
        self.server.commits.release()
        self.assertEqual((batches, self.count("events")), ([1, 9], 10))

    def test_conflict_fails_alone_and_leaves_none_of_its_events(self):
        match = self.roster.open()
        match.add(1)
        self.server.commits.hold()
        self.roster.open().add(1)
        events = [StoredEvent(number, 0, 1, b"{}") for number in (1, 0)]
        clash, bystander = self.journal.append(match.row, events), self.roster.open().add(1)
        self.server.commits.release()
        self.failureResultOf(clash, Conflict)
        self.successResultOf(bystander)
        self.assertEqual((self.count("events"), self.journal.writable), (3, True))

    def test_database_with_room_for_nothing_stays_unwritable_until_it_has_room(self):
        self.server.disk.sql("PRAGMA max_page_count = 1")
        self.failureResultOf(self.roster.open().add(1, _noise()), JournalFailure)
        self.server.advance(10)
        self.assertFalse(self.journal.writable)
        self.server.disk.sql("PRAGMA max_page_count = 10000")
        self.server.advance(0.5)
        self.assertEqual((self.journal.writable, self.journal.downtime()), (True, 10.5))

    def test_large_event_is_stored_compressed_and_read_whole(self):
        match = self.roster.open()
        match.add(1, "")
        match.add(1, "ü" * 100_000)
        [size] = self.server.disk.sql("SELECT max(length(body)) FROM events").fetchone()
        self.assertLess(size, 1000)
        self.assertIn(
            "ü" * 100_000, self.successResultOf(self.journal.events(1, 1))[0].body.decode()
        )

    def test_long_record_is_read_in_pages(self):
        match = self.roster.open()
        match.submit(lambda: [Added(0)] * 600 + [Added(9)])
        self.assertEqual(len(self.successResultOf(self.journal.events(match.id, 0))), 256)
        loaded = self.successResultOf(self.server.restart().game.roster.get(match.id))
        self.assertEqual(loaded.state.total, 9)

    def test_stopping_waits_for_what_is_queued_and_refuses_more(self):
        self.server.commits.hold()
        queued = [self.roster.open().add(1) for _ in range(2)]
        stopped = self.journal.stopService()
        self.assertNoResult(stopped)
        self.server.commits.release()
        for outcome in (*queued, stopped):
            self.successResultOf(outcome)
        self.failureResultOf(self.roster.open().add(1), JournalFailure)

    def test_pruning_deletes_only_finished_matches_past_their_time(self):
        running = self.roster.open()
        running.in_use = True
        running.add(1)
        for _ in range(45):
            self.roster.open().add(100)
        self.server.clock.rightNow += DAY
        self.roster.open().add(100)
        Pruner(self.journal, self.server.clock, keep_days=2).startService()
        self.server.advance(DAY - 1)
        self.assertEqual(self.count("matches"), 47)
        self.server.advance(3602)
        self.assertEqual([m["id"] for m in self.server.get("/api/v1/matches")["matches"]], [47, 1])
        self.assertEqual(self.count("events"), 2)


def _noise():
    return Random(1).randbytes(20_000).hex()
