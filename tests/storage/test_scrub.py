"""A name that has been rewritten is in none of the database's files after a scrub."""

from contextlib import closing
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.interfaces.rows import MatchRow, Participant, StoredEvent
from boardsvc.core.lifecycle import Phase
from boardsvc.storage.store import Append, AppendTournamentEvents, Rewrite
from tests.storage.test_faults import writing
from tests.support import postgres

NAME = b"quixote"
IDS = range(1, 200)


def written(name):
    rows = [
        MatchRow(
            n, "nim", Phase.FINISHED, 1.0, 1.0, 1, name, participants=(Participant("1", name),)
        )
        for n in IDS
    ]
    event = StoredEvent(0, 1.0, 1, f'"{name * 20}"'.encode())
    return Rewrite(rows, [(n, event) for n in IDS], dict.fromkeys(range(200), event.body))


class ScrubTests(SynchronousTestCase):
    def check(self, store, contents):
        old = written(NAME.decode())
        appends = [
            Append(row, [event]) for row, (_, event) in zip(old.rows, old.events, strict=True)
        ]
        store.commit([*appends, AppendTournamentEvents(0, list(old.tournament_events.values()))])
        store.commit([written("x")])
        self.assertTrue(NAME in contents())
        store.scrub()
        self.assertFalse(NAME in contents())
        self.assertEqual(store.row(7).headline, "x")

    def test_sqlite(self):
        data = Path(self.mktemp())
        files = [data / "journal.sqlite3", data / "journal.sqlite3-wal"]
        with writing(data) as store:
            self.check(store, lambda: b"".join(map(Path.read_bytes, files)))

    def test_postgres(self):
        from boardsvc.storage.session import Session

        disk = postgres.PostgresDisk(self)

        def contents():
            # On a busy disk it takes longer than a node would wait.
            with closing(Session(disk.url, patient=True)) as session, session.connected() as admin:
                admin.execute("CHECKPOINT")
            sql = "SELECT oid FROM pg_database WHERE datname = current_database()"
            folder = postgres.shared_postgres().folder / "data" / "base"
            return b"".join(map(Path.read_bytes, folder.glob(f"{disk.sql(sql).fetchone()[0]}/*")))

        self.check(disk.store, contents)

    test_postgres.skip = postgres.MISSING
