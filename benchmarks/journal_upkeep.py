"""Does migrating a long history hold up a start, or pruning large records hold up a move?"""

import argparse
import os
import sqlite3
import tempfile
import time
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median

from attrs import evolve
from twisted.internet import task

from boardsvc.core.interfaces.rows import MatchRow, StoredEvent
from boardsvc.core.lifecycle import Phase
from boardsvc.storage.folder import DataFolder
from boardsvc.storage.journal import Journal
from boardsvc.storage.postgres import PostgresStore
from boardsvc.storage.pruning import DAY, Pruner
from boardsvc.storage.session import Session
from boardsvc.storage.sqlite import SQLiteStore
from boardsvc.storage.store import RaiseRunTime
from boardsvc.storage.thread import StoreThread
from tests.storage import version1
from tests.storage.worlds import QUARTER_MEGABYTE, store_world
from tests.support import postgres

WORLDS, WORLD_MEGABYTES = 20, 12


def time_migration(folder: Path, matches: int) -> None:
    """The events are left out, as a migration never reads them."""
    path = version1.make_folder(folder) / "journal.sqlite3"
    with closing(sqlite3.connect(path)) as database:
        database.executescript(f"""
            WITH RECURSIVE copies (id) AS (
                SELECT 10 UNION ALL SELECT id + 1 FROM copies LIMIT {matches}
            )
            INSERT INTO matches SELECT copies.id, kind, phase, started, updated, event_count,
                headline, winner, stopped, key, expires
            FROM copies CROSS JOIN matches ON matches.id = 1;
            PRAGMA journal_mode = WAL;
        """)
    began = time.perf_counter()
    with closing(SQLiteStore.for_writing(path)) as store:
        store.commit([])
    print(f"migrating {matches:,} matches in SQLite: {time.perf_counter() - began:.2f} s")


def time_postgres_migration(folder: Path, matches: int) -> None:
    url = postgres.shared_postgres().new_database()
    version1.make_database(url, version1.make_folder(folder))
    copy = """
        INSERT INTO matches SELECT copy, kind, phase, started, updated, event_count, headline,
            winner, stopped, key, expires
        FROM generate_series(10, 9 + %s) AS copy, matches WHERE id = 1
    """
    postgres.query(url, copy, matches)
    began = time.perf_counter()
    with closing(PostgresStore(Session(url))) as store:
        store.create()
    print(f"migrating {matches:,} matches in PostgreSQL: {time.perf_counter() - began:.2f} s")


async def time_pruning(reactor, folder: DataFolder) -> None:
    writer, reader = folder.open_stores()
    with closing(writer), closing(reader):
        for _ in range(WORLDS):
            store_world(writer, [QUARTER_MEGABYTE] * 4 * WORLD_MEGABYTES)
        writer.commit([RaiseRunTime(2 * DAY)])
    os.sync()
    journal = Journal(folder.open_stores, partial(StoreThread, reactor), reactor)
    journal.startService()
    row = MatchRow(journal.next_id(), "chess", Phase.PLAYING, 0.0, 0.0, 0, "")
    log = Path(f"{folder.journal_path}-wal")

    async def play(title, going_on):
        nonlocal row
        waits, largest_log, start = [], 0, time.perf_counter()
        while going_on(len(waits)):
            event = StoredEvent(row.event_count, 0, 1, b"{}")
            row, began = evolve(row, event_count=row.event_count + 1), time.perf_counter()
            await journal.append(row, [event])
            waits.append(1000 * (time.perf_counter() - began))
            largest_log = max(largest_log, log.stat().st_size)
        print(
            f"{title}: {time.perf_counter() - start:.1f} s; a move waits {median(waits):.1f} ms, "
            f"at worst {max(waits):.1f} ms; log {largest_log / 1e6:.1f} MB; "
            f"file {folder.journal_path.stat().st_size / 1e6:.0f} MB"
        )

    await play("before pruning", lambda moves: moves < 1000)
    pruner = Pruner(journal, reactor, keep_days=1)
    pruner.startService()
    await play("while pruning", lambda moves: folder.journal_path.stat().st_size > 2e6)
    pruner.stopService()
    await journal.stopService()


async def main(reactor) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=1_000_000)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as root:
        time_migration(Path(root, "history"), given.matches)
        if not postgres.MISSING:
            time_postgres_migration(Path(root, "database"), given.matches)
        await time_pruning(reactor, DataFolder(Path(root, "worlds")))


if __name__ == "__main__":
    task.react(main)
