"""The journal on each real database: grouping, failure, compression and pruning."""

import sqlite3
from random import Random

from attrs import evolve
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.interfaces.journal import Conflict, JournalFailure
from boardsvc.core.interfaces.rows import Participant, Query, StoredEvent
from boardsvc.core.lifecycle import Phase
from boardsvc.storage.pruning import DAY, Pruner
from boardsvc.storage.sqlite_writer import REMEMBER_ROWS_FOR
from tests.storage.worlds import QUARTER_MEGABYTE, store_world
from tests.support import postgres
from tests.support.counter_game import COUNTER, IDLE_LIMIT, Added
from tests.support.memory import Disk, MemoryServer


class JournalChecks:
    def setUp(self):
        self.server = MemoryServer(COUNTER, disk=self.make_disk())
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

    def test_second_of_two_appends_with_one_number_in_one_commit_loses(self):
        match = self.roster.open()
        match.add(1)
        self.server.commits.hold()
        self.roster.open().add(1)
        row = evolve(match.row, event_count=2)
        first, second = (self.journal.append(row, [StoredEvent(1, 0, 1, b)]) for b in (b"1", b"2"))
        self.server.commits.release()
        self.successResultOf(first)
        self.failureResultOf(second, Conflict)
        self.assertEqual(self.successResultOf(self.journal.events(match.id, 1))[0].body, b"1")

    def test_row_comes_back_as_it_was_whatever_its_key(self):
        self.server.advance(0.123456789)
        for key in ("plain", "a\0b", "\\x41", "' OR '' = '", "%(key)s", "\U0001f916"):
            match = self.roster.open()
            match.add(1, key)
            self.assertEqual(self.successResultOf(self.journal.rows(Query(key=key))), [match.row])
            self.assertEqual(self.successResultOf(self.journal.row(match.id)), match.row)

    def test_match_is_found_by_its_second_key_too(self):
        match = self.roster.open()
        match.add(1, "first")
        row = evolve(match.row, event_count=2, second_key="sec\0nd")
        self.journal.append(row, [StoredEvent(1, 0, 1, b"{}")])
        for key, found in (("first", [row]), ("sec\0nd", [row]), ("third", [])):
            self.assertEqual(
                self.successResultOf(self.journal.rows(Query(row.kind, key=key))), found
            )

    def test_each_column_is_stored_whichever_a_move_changes(self):
        match = self.roster.open()
        match.add(1)
        row, seated = match.row, (Participant("red", "Zoë", True, 0.5),)
        changes = {"headline": "new", "updated": 5.5, "expires": None, "participants": seated}
        changes |= {"key": "k", "second_key": "l", "winner": "red", "phase": Phase.WAITING}
        for number, (name, value) in enumerate(changes.items(), 1):
            row = evolve(row, event_count=number + 1, **{name: value})
            self.journal.append(row, [StoredEvent(number, 0, 1, b"{}")])
            self.assertEqual(self.successResultOf(self.journal.row(row.id)), row)

    def test_id_of_an_unstored_match_is_not_given_again_after_a_crash(self):
        store, commits = self.server.disk.store, []
        commit = store.commit
        store.commit = lambda writes: commits.append(writes) or commit(writes)
        seen = [self.roster.open(recorded=False).id for _ in range(2500)]
        self.assertEqual(len(commits), 25)
        self.assertGreater(self.server.restart().game.roster.open().id, max(seen))

    def test_name_is_found_in_any_case_as_plain_text_among_the_newest(self):
        for names in (["Zoë", "İPEK"], ["100%"], ["a_b"], ["zoe\N{COMBINING DIAERESIS} 2"]):
            row = evolve(self.roster.open().row, event_count=1)
            row.participants = tuple(Participant("seat", name) for name in names)
            self.journal.append(row, [StoredEvent(0, 0, 1, b"{}")])
        for query, ids in (
            (Query(name="ZOË"), [4, 1]),
            (Query(name="ZOË", search_depth=3), [4]),
            (Query(name="ZOË", search_depth=3, before=4), [1]),
            (Query(name="ipek"), [1]),
            (Query(name="%"), [2]),
            (Query(name="_", search_depth=None), [3]),
            (Query(name="seat"), []),
            (Query(name="ë\ni\0\ud800"), []),
        ):
            self.assertEqual([r.id for r in self.successResultOf(self.journal.rows(query))], ids)

    def test_tournament_events_are_added_whole_or_not_at_all_and_read_in_pages(self):
        append, read = self.journal.append_tournament_events, self.journal.tournament_events
        bodies = [b'"\xc3\xa9"', b'"%s"' % (b"x" * 300_000), b"2"]
        self.successResultOf(append(0, bodies))
        self.failureResultOf(append(2, [b"3", b"4"]), Conflict)
        pages = [self.successResultOf(read(start)) for start in (0, 2, 3)]
        self.assertEqual(pages, [bodies[:2], bodies[2:], []])

    def test_queries_filter_and_page_newest_first(self):
        for amount in (1, 100, 1, 100):
            self.roster.open().add(amount)
            self.server.advance(1)
        now = self.server.clock.date()
        self.journal.postpone(3, now + 2 * IDLE_LIMIT)
        for query, ids in (
            (Query(), [4, 3, 2, 1]),
            (Query(kind="other"), []),
            (Query("counter", Phase.FINISHED), [4, 2]),
            (Query(before=4, limit=2), [3, 2]),
            (Query(updated_before=now - 2), [2, 1]),
            (Query(expired_by=now + IDLE_LIMIT), [1]),
        ):
            self.assertEqual([r.id for r in self.successResultOf(self.journal.rows(query))], ids)

    def test_id_of_a_deleted_match_is_not_given_again(self):
        match = self.roster.open()
        match.add(1)
        self.roster.discard(match)
        self.assertEqual((self.count("matches"), self.count("events")), (0, 0))
        self.assertGreater(self.server.restart().game.roster.open().id, match.id)

    def test_database_with_room_for_nothing_stays_unwritable_until_it_has_room(self):
        self.leave_no_room()
        self.failureResultOf(self.roster.open().submit(_much), JournalFailure)
        self.server.advance(10)
        self.assertFalse(self.journal.writable)
        self.make_room()
        self.server.advance(0.5)
        self.assertEqual((self.journal.writable, self.journal.downtime()), (True, 10.5))

    def test_large_event_is_stored_compressed_and_read_whole(self):
        match = self.roster.open()
        match.add(1, "key")
        match.add(1, "ü" * 100_000)
        [size] = self.server.disk.sql(f"SELECT max({self.size_of}(body)) FROM events").fetchone()
        self.assertLess(size, 4000)
        self.assertIn(
            "ü" * 100_000, self.successResultOf(self.journal.events(1, 1))[0].body.decode()
        )

    def test_long_record_is_read_in_pages(self):
        match = self.roster.open()
        match.submit(lambda: [Added(0)] * 600 + [Added(9)])
        self.assertEqual(len(self.successResultOf(self.journal.events(match.id, 0))), 256)
        loaded = self.successResultOf(self.server.restart().game.roster.get(match.id))
        self.assertEqual(loaded.state.total, 9)

    def test_page_of_large_events_ends_with_the_one_that_fills_it(self):
        match = self.roster.open()
        match.submit(lambda: [Added(0, "key"), *[Added(0, "x" * 100_000)] * 5])
        self.assertEqual(len(self.successResultOf(self.journal.events(match.id, 1))), 3)

    def test_stopping_waits_for_what_is_queued_and_refuses_more(self):
        self.server.commits.hold()
        queued = [self.roster.open().add(1) for _ in range(2)]
        stopped = self.journal.stopService()
        self.assertNoResult(stopped)
        self.server.commits.release()
        for outcome in (*queued, stopped):
            self.successResultOf(outcome)
        self.failureResultOf(self.roster.open().add(1), JournalFailure)

    def keep(self, seconds):
        Pruner(self.server.journal, self.server.clock, seconds / DAY).startService()

    def test_pruning_deletes_only_finished_matches_past_their_time(self):
        running, long = self.roster.open(), self.roster.open()
        for match in (running, long):
            match.in_use = True
            match.add(1)
        for _ in range(45):
            self.roster.open().add(100)
        self.keep(600)
        self.server.advance(599)
        self.assertEqual(self.count("matches"), 47)
        long.add(100)
        self.server.advance(602)
        self.assertEqual([m["id"] for m in self.server.get("/api/v1/matches")["matches"]], [2, 1])
        self.server.advance(600)
        self.assertEqual((self.count("matches"), self.count("events")), (1, 1))

    def test_no_step_of_the_date_ages_a_match_while_running_or_between_runs(self):
        self.keep(3600)
        self.roster.open().add(100)
        self.server.clock.step(365 * DAY)
        self.server.advance(1800)
        for step in (365 * DAY, -3000 * DAY):
            self.server = self.server.restart(after=step)
            self.keep(3600)
            self.server.advance(600)
        self.assertEqual(self.count("matches"), 1)
        self.server.advance(720)
        self.server = self.server.restart()
        self.keep(3600)
        self.server.advance(0)
        self.assertEqual(self.count("matches"), 0)

    def test_nodes_that_run_together_count_their_time_once(self):
        for _ in range(3):
            self.keep(DAY)
            self.server.advance(20)
        self.server.advance(540)
        self.assertEqual(self.server.disk.store.run_time(), 600)

    def test_rewrite_changes_only_what_it_is_given_and_no_row_that_is_in_play(self):
        over, on = self.roster.open(), self.roster.open()
        over.add(100)
        on.add(1)
        self.journal.append_tournament_events(0, [b"0", b"1"])
        [old] = self.successResultOf(self.journal.events(over.id, 0))
        new = {"headline": "new", "winner": "red", "participants": (Participant("red", "Zoë"),)}
        long = b'"%s"' % (b"x" * 5000)
        rewritten = self.journal.rewrite(
            [evolve(match.row, updated=5.0, **new) for match in (over, on)],
            [(over.id, StoredEvent(number, 0, 9, long)) for number in (0, 7)],
            {1: b'"\xc3\xa9"', 5: b"5"},
        )
        self.successResultOf(rewritten)
        store = self.server.disk.store
        self.assertEqual(store.rows(Query()), [on.row, evolve(over.row, **new)])
        self.assertEqual([row.id for row in store.rows(Query(name="zoë"))], [over.id])
        self.assertEqual(store.events(over.id, 0), [evolve(old, body=long)])
        self.assertEqual(store.tournament_events(0), [b"0", b'"\xc3\xa9"'])

    def test_events_are_found_by_their_bytes_across_pages_and_though_compressed(self):
        self.roster.open().submit(lambda: [Added(0, "Ada"), *[Added(0)] * 600])
        self.roster.open().submit(lambda: [Added(0, "x"), Added(0, "x" * 9000 + "Ada")])
        for after, places in (((0, 0), [(1, 0)]), ((1, 0), [(2, 1)]), ((2, 1), [])):
            found = self.journal.find_events(b"Ada", after)
            self.server.advance(1)
            self.assertEqual([(id, e.number) for id, e in self.successResultOf(found)], places)

    def test_moves_go_on_after_a_scrub_and_its_time_is_charged_to_nobody(self):
        match = self.roster.open()
        match.add(1)
        self.server.commits.hold()
        scrubbed = self.journal.scrub()
        self.server.advance(7)
        self.server.commits.release()
        self.successResultOf(scrubbed)
        self.server.advance(1)
        self.successResultOf(match.add(1))
        self.assertEqual((self.count("events"), self.journal.downtime()), (2, 7))

    def test_large_record_is_pruned_in_steps_and_finished_after_a_crash(self):
        store = self.server.disk.store
        world = store_world(store, [QUARTER_MEGABYTE] * 12)
        self.assertTrue(store.prune([world]))
        self.assertIsNone(store.row(world))
        self.assertIn(self.count("events"), range(8, 13))
        restarted = self.server.restart()
        Pruner(restarted.journal, restarted.clock, keep_days=2).startService()
        restarted.advance(0)
        self.assertEqual((self.count("events"), self.count("pruning")), (0, 0))


class SQLiteTests(JournalChecks, SynchronousTestCase):
    make_disk = Disk
    size_of = "length"

    def test_clean_stop_skips_no_id(self):
        seen = self.roster.open(recorded=False).id
        self.server.shut_down()
        self.assertEqual(self.server.restart().game.roster.open().id, seen + 1)

    def test_large_commit_works_within_the_limit_of_sqlite_before_3_32(self):
        self.server.disk.store._database.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 999)
        matches = [self.roster.open(str(number)) for number in range(600)]
        for _ in ("opened", "moved"):
            self.server.commits.hold()
            moves = [match.add(1) for match in matches]
            self.server.commits.release()
            for move in moves:
                self.successResultOf(move)
        self.assertEqual(self.count("matches WHERE event_count = 2"), 600)

    def test_the_writer_does_not_keep_the_rows_of_matches_that_were_left(self):
        left, played = self.roster.open(), self.roster.open()
        left.add(1)
        self.server.advance(REMEMBER_ROWS_FOR + 1)
        played.add(1)
        self.assertEqual(list(self.server.disk.store._writer._saved), [played.id])

    def leave_no_room(self):
        self.server.disk.sql("PRAGMA max_page_count = 1")

    def make_room(self):
        self.server.disk.sql("PRAGMA max_page_count = 10000")


class PostgresTests(JournalChecks, SynchronousTestCase):
    skip = postgres.MISSING
    size_of = "pg_column_size"

    def make_disk(self):
        return postgres.PostgresDisk(self)

    def leave_no_room(self):
        self.server.disk.fill()

    def make_room(self):
        self.server.disk.free()


def _much():
    return [Added(1, "key"), Added(1, Random(1).randbytes(20_000).hex())]
