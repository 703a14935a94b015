"""From format 1 to today's: all or nothing, and each old row completed when it is asked for."""

import json
import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from attrs import evolve
from twisted.trial.unittest import SynchronousTestCase, TestCase

from boardsvc.core.game import find_games
from boardsvc.core.interfaces.rows import Participant, Query, StoredEvent
from boardsvc.core.record import Summary
from boardsvc.core.record.reader import complete_row
from boardsvc.games.zappy.record import RECORD as ZAPPY
from boardsvc.storage.sqlite import SQLiteStore
from boardsvc.storage.store import Append, Probe, StoreError
from tests.storage import version1
from tests.storage.worlds import store_world
from tests.support import postgres
from tests.support.counter_game import COUNTER, CounterRecord
from tests.support.live import LiveServer
from tests.support.memory import Disk, MemoryServer
from tests.support.process import eventually, run

MIGRATE = """
import sys
from boardsvc.storage.postgres import PostgresStore
from boardsvc.storage.session import Session
PostgresStore(Session(sys.argv[1])).create()
"""
# A step is the end of a statement that changes the schema or the version, or the commit.
PAUSE_AT_A_STEP = """
    CREATE SEQUENCE steps_left INCREMENT -1 MAXVALUE 100;
    CREATE FUNCTION step() RETURNS void LANGUAGE sql SET lock_timeout = 0
        AS 'SELECT pg_advisory_xact_lock(1) WHERE nextval(''steps_left'') = 0';
    CREATE FUNCTION on_change() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN PERFORM step(); RETURN NULL; END';
    CREATE FUNCTION on_ddl() RETURNS event_trigger LANGUAGE plpgsql AS 'BEGIN PERFORM step(); END';
    CREATE TRIGGER updated AFTER UPDATE ON journal EXECUTE FUNCTION on_change();
    CREATE CONSTRAINT TRIGGER committing AFTER UPDATE ON journal INITIALLY DEFERRED
        FOR EACH ROW EXECUTE FUNCTION on_change();
    CREATE EVENT TRIGGER ddl ON ddl_command_end EXECUTE FUNCTION on_ddl();
"""


def contents(store):
    rows = store.rows(Query())
    return rows, [store.events(row.id, 0) for row in rows]


def original_contents(test):
    path = version1.make_folder(test.mktemp()) / "journal.sqlite3"
    with closing(SQLiteStore.for_reading(path)) as store:
        return contents(store)


class SQLiteTests(TestCase):
    async def test_kill_at_any_point_leaves_one_format_or_the_other(self):
        if not hasattr(os, "fork"):
            self.skipTest("needs fork")
        folder, original, found = (
            version1.make_folder(self.mktemp()),
            original_contents(self),
            set(),
        )
        stride = os.environ.get("BOARDSVC_KILL_STRIDE", 23)
        await run("python", Path(__file__).with_name("kill_migration.py"), folder, stride)
        for path in folder.parent.glob("killed-*/journal.sqlite3"):
            with closing(SQLiteStore.for_writing(path)) as store:
                store.check(thorough=True)
                count = "SELECT count(*) FROM pragma_table_info('matches')"
                found.add((store._format(), *store._select(count)[0]))
                store.commit([Probe()])
                self.assertEqual((store._format(), contents(store)), (3, original))
        self.assertEqual(found, {(1, 11), (3, 15)})

    async def test_command_and_server_agree_and_only_the_server_migrates(self):
        data = version1.make_folder(self.mktemp())
        before = (data / "journal.sqlite3").read_bytes()
        printed = await run("boardsvc", "matches", "--json", "--state", "finished", "--data", data)
        self.assertEqual((data / "journal.sqlite3").read_bytes(), before)
        server = await LiveServer.start(self, find_games(), data=data)
        for match in json.loads(printed.stdout)["matches"]:
            self.assertLessEqual(
                match.items(), (await server.get(f"/api/v1/matches/{match['id']}")).items()
            )


class PostgresTests(TestCase):
    timeout = 300
    skip = postgres.MISSING

    def setUp(self):
        from boardsvc.storage.postgres import PostgresStore
        from boardsvc.storage.session import Session

        self.url = postgres.shared_postgres().new_database()
        self.original = original_contents(self)
        version1.make_database(self.url, version1.make_folder(self.mktemp()))
        self.store = PostgresStore(Session(self.url), unleased={"chess"})
        self.addCleanup(self.store.close)

    def version(self):
        return postgres.query(self.url, "SELECT version FROM journal")[0][0]

    def test_it_is_read_as_it_is_and_the_same_once_migrated(self):
        self.store.check_format()
        self.assertEqual((self.version(), contents(self.store)), (1, self.original))
        migrated = postgres.PostgresDisk(self, self.url).store
        self.assertEqual((self.version(), contents(migrated)), (3, self.original))

    def test_migration_that_fails_halfway_changes_nothing(self):
        import psycopg

        from boardsvc.storage import session

        self.patch(session, "RECONNECT_AFTER", 0)
        with psycopg.connect(self.url) as backup:
            backup.execute("TABLE boardsvc.probe")  # the last table that the migration needs
            self.assertIn("lock", str(self.assertRaises(StoreError, self.store.create)))
        self.assertEqual(self.version(), 1)
        self.store.create()
        self.assertEqual((self.version(), contents(self.store)), (3, self.original))

    async def test_kill_at_any_step_leaves_one_format_or_the_other(self):
        import psycopg

        from boardsvc.storage.postgres import MIGRATION_LOCK

        postgres.query(self.url, PAUSE_AT_A_STEP)
        command = [sys.executable, "-c", MIGRATE, self.url]
        waiting = "SELECT 1 FROM pg_locks WHERE objid = 1 AND NOT granted"
        columns = "SELECT count(*) FROM information_schema.columns WHERE table_name = 'matches'"
        found = []
        while self.version() == 1:
            postgres.query(self.url, "SELECT setval('steps_left', %s)", len(found) + 1)
            with psycopg.connect(self.url, autocommit=True) as database:
                database.execute("SELECT pg_advisory_lock(1)")
                with subprocess.Popen(command) as migrating:
                    try:
                        await eventually(lambda: postgres.query(self.url, waiting))
                    finally:
                        migrating.kill()
                database.execute("SELECT pg_advisory_unlock(1)")
                # The backend that was left behind holds this until it commits or rolls back.
                database.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
            found.append((self.version(), postgres.query(self.url, columns)[0][0]))
            self.store.check_format()
            self.assertEqual(contents(self.store), self.original)
        self.assertEqual(found, [(1, 12)] * 16 + [(3, 17)])

    def test_participants_lapse_when_a_node_of_format_1_plays_on(self):
        self.store.create()
        row = evolve(self.store.row(2), event_count=4, participants=(Participant("white", "A"),))
        self.store.commit([Append(row, [StoredEvent(3, 0, 1, b"{}")])])
        self.assertEqual(self.store.row(2), row)
        postgres.query(self.url, "UPDATE matches SET event_count = 5 WHERE id = 2")
        self.assertIsNone(self.store.row(2).participants)


class NamedRecord(CounterRecord):
    def summary(self, state):
        return Summary(f"{state.name} has {state.total}")

    def participants(self, state):
        return (Participant("only", state.name),)


class CompletionChecks:
    def setUp(self):
        self.server = MemoryServer(COUNTER, disk=self.make_disk())
        self.store = self.server.disk.store
        self.match = self.server.game.roster.open()
        self.match.add(5, "Ada")
        self.server.disk.sql("UPDATE matches SET participants = NULL")
        self.old = self.store.row(self.match.id)

    def complete(self, record, row):
        return self.successResultOf(complete_row(self.server.journal, record, row))

    def test_old_row_is_completed_and_stored(self):
        row = evolve(self.old, headline="Ada has 5", participants=(Participant("only", "Ada"),))
        self.assertEqual(self.complete(NamedRecord(), self.old), row)
        self.assertEqual(self.store.row(row.id), row)

    def test_row_of_a_match_that_has_gone_on_is_completed_as_it_was_and_not_stored(self):
        self.match.add(1)
        self.assertEqual(self.complete(NamedRecord(), self.old).headline, "Ada has 5")
        self.assertEqual(self.store.row(self.old.id).headline, "total 6")

    def test_unknown_game_or_damaged_record_has_no_participants_for_now(self):
        bare = evolve(self.old, participants=())
        self.assertEqual(self.complete(None, self.old), bare)
        for damage in ("UPDATE events SET body = '?'", "DELETE FROM events"):
            self.server.disk.sql(damage)
            self.assertEqual(self.complete(NamedRecord(), self.old), bare)
        self.assertEqual(self.store.row(bare.id), self.old)

    def test_only_the_first_and_last_events_of_a_world_are_read(self):
        world = self.store.row(store_world(self.store, ["stream"] * 5))
        self.server.disk.sql("UPDATE events SET body = '?' WHERE body LIKE '%stream%'")
        self.assertRegex(self.complete(ZAPPY, world).headline, "red.*10×10")


class SQLiteCompletionTests(CompletionChecks, SynchronousTestCase):
    make_disk = Disk


class PostgresCompletionTests(CompletionChecks, SynchronousTestCase):
    skip = postgres.MISSING

    def make_disk(self):
        return postgres.PostgresDisk(self)
