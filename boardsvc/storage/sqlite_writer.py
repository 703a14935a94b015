"""Every change to the journal's tables in SQLite."""

import sqlite3
import zlib
from collections.abc import Sequence
from contextlib import closing, suppress
from itertools import chain, groupby
from operator import attrgetter
from typing import cast

from boardsvc.core.interfaces.rows import MatchRow
from boardsvc.core.lifecycle import Phase
from boardsvc.storage import columns, sqlite_file
from boardsvc.storage.sqlite_log import STAMP
from boardsvc.storage.store import (
    PRUNE_BYTES,
    PRUNE_EVENTS,
    Append,
    AppendTournamentEvents,
    Delete,
    Describe,
    Postpone,
    Probe,
    RaiseRunTime,
    ReleaseIds,
    ReserveIds,
    Rewrite,
    Write,
)

COMPRESS_FROM = 1024
PROBE_BYTES = 64 * 1024
MAX_PARAMETERS = 999  # in one statement, before SQLite 3.32
MAX_ROWS_REMEMBERED = 50_000
REMEMBER_ROWS_FOR = 60.0  # seconds; a match that its players have left may stay open for days
SHRINK_PAGES = 128  # in one step

_FIXED = ("id", "kind")
# Most moves change only these columns, none of which is in an index.
_PROGRESS = ("updated", "event_count", "headline", "expires")
_progress = attrgetter("id", *_PROGRESS)
_all_else = attrgetter(*(name for name in columns.NAMES if name not in _PROGRESS))
# Inserting into this view updates many rows in one statement, as UPDATE FROM does from SQLite 3.33.
_PROGRESS_VIEW = f"""
    CREATE TEMP VIEW IF NOT EXISTS progress AS SELECT id, {", ".join(_PROGRESS)} FROM matches;
    CREATE TEMP TRIGGER IF NOT EXISTS advance INSTEAD OF INSERT ON progress BEGIN
        UPDATE matches SET {", ".join(f"{name} = NEW.{name}" for name in _PROGRESS)}
        WHERE id = NEW.id;
    END;
"""
_SAVE_PROGRESS = "INSERT INTO progress VALUES {}"
_SAVE_ROWS = f"""
    INSERT INTO matches ({", ".join(columns.WRITTEN)}) VALUES {{}} ON CONFLICT (id) DO UPDATE SET
    {", ".join(f"{name} = excluded.{name}" for name in columns.WRITTEN if name not in _FIXED)}
"""
_ADD_EVENTS = "INSERT INTO events VALUES {}"
_START_SEQUENCE = """
    INSERT INTO sqlite_sequence SELECT 'matches', 0
    WHERE NOT EXISTS (SELECT 1 FROM sqlite_sequence WHERE name = 'matches')
"""
_RESERVE_IDS = "UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = 'matches'"
_RELEASE_IDS = """
    UPDATE sqlite_sequence SET seq = max(?, (SELECT coalesce(max(id), 0) FROM matches))
    WHERE name = 'matches'
"""
_DESCRIBE = """
    UPDATE matches SET headline = ?, participants = ?, names = ? WHERE id = ? AND event_count = ?
"""
_REWRITE_ROW = """
    UPDATE matches SET headline = ?, winner = ?, participants = ?, names = ?
    WHERE id = ? AND phase = 'finished'
"""
_POSTPONE = "UPDATE matches SET expires = ? WHERE id = ? AND phase != 'finished'"
_EVENTS_TO_PRUNE = f"""
    SELECT events.match_id, number, length(body) FROM pruning CROSS JOIN events USING (match_id)
    ORDER BY pruning.match_id, number LIMIT {PRUNE_EVENTS}
"""


class SQLiteWriter:
    """Its calls raise SQLite's own errors."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._ready = False
        self._saved: dict[int, MatchRow] = {}  # the stored rows of matches that are being played
        self._saved_since = 0.0

    def prepare(self) -> None:
        """Migrate the journal, if that has not been done or has failed so far."""
        if not self._ready:
            sqlite_file.migrate(self._database)
            self._database.executescript(_PROGRESS_VIEW)
            self._ready = True

    def commit(self, writes: Sequence[Write]) -> None:
        """All of them, or none."""
        self.prepare()
        try:
            self._database.execute("BEGIN IMMEDIATE")
            with self._database:  # commits, or rolls back
                self._database.execute(STAMP)
                for kind, run in groupby(writes, type):
                    if kind is Append:
                        self._append(cast(list[Append], list(run)))
                    else:
                        for write in run:
                            self._write(write)
        except BaseException:
            self._saved.clear()
            raise

    def prune(self, match_ids: Sequence[int]) -> bool:
        self.prepare()
        # So each step writes over the last one's log, and needs no more of a disk that may be full.
        with suppress(sqlite3.OperationalError):
            self._database.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
        self._database.execute("BEGIN IMMEDIATE")
        with self._database:
            self._database.execute(STAMP)
            ids = [(match_id,) for match_id in match_ids]
            self._insert("INSERT OR IGNORE INTO pruning VALUES {}", ids)
            self._insert("DELETE FROM matches WHERE id IN (VALUES {})", ids)
            if self._delete_some_events():
                return True
            self._database.execute("DELETE FROM pruning WHERE match_id")
        return self._shrink()

    def vacuum(self) -> None:
        self._ready = False  # changing `temp_store` drops the view
        # Its copy of the journal may not fit in memory.
        self._database.execute("PRAGMA temp_store = FILE")
        try:
            self._database.execute("VACUUM")
        finally:
            self._database.execute("PRAGMA temp_store = MEMORY")

    def _append(self, appends: Sequence[Append]) -> None:
        self._forget_old_rows(appends[0].row.updated)
        events, whole, progress = [], {}, {}
        for append in appends:
            row = append.row
            for event in append.events:
                events.append((row.id, event.number, event.at, event.version, _pack(event.body)))
            saved = self._saved.pop(row.id, None)
            if saved is None or row.id in whole or _all_else(saved) != _all_else(row):
                whole[row.id] = columns.to_columns(row)
            else:
                progress[row.id] = _progress(row)
            if row.phase is not Phase.FINISHED:
                self._saved[row.id] = row
        self._insert(_ADD_EVENTS, events)
        self._insert(_SAVE_PROGRESS, list(progress.values()))
        self._insert(_SAVE_ROWS, list(whole.values()))

    def _forget_old_rows(self, now: float) -> None:
        age = abs(now - self._saved_since)
        if age > REMEMBER_ROWS_FOR or len(self._saved) > MAX_ROWS_REMEMBERED:
            self._saved.clear()
            self._saved_since = now

    def _insert(self, sql: str, rows: Sequence[tuple[object, ...]]) -> None:
        """Many rows a statement. `executemany` would fight the reactor for the GIL at each row."""
        while rows:
            count = min(len(rows), MAX_PARAMETERS // len(rows[0]))
            if count > 32:
                count -= count % 32  # so that there are few sizes, and all stay prepared
            blanks = ",".join([f"({','.join('?' * len(rows[0]))})"] * count)
            self._database.execute(sql.format(blanks), list(chain.from_iterable(rows[:count])))
            rows = rows[count:]

    def _write(self, write: Write) -> None:
        execute = self._database.execute
        match write:
            case AppendTournamentEvents(first, bodies):
                numbered = list(enumerate(map(_pack, bodies), first))
                self._insert("INSERT INTO tournament_events VALUES {}", numbered)
            case Describe(row):
                self._saved.pop(row.id, None)
                participants = columns.participant_columns(row)
                execute(_DESCRIBE, (row.headline, *participants, row.id, row.event_count))
            case Rewrite():
                self._rewrite(write)
            case RaiseRunTime(seconds):
                execute("UPDATE run_time SET seconds = max(seconds, ?)", (seconds,))
            case Postpone(match_id, expires):
                execute(_POSTPONE, (expires, match_id))
            case Delete(match_id):
                self._saved.pop(match_id, None)
                execute("DELETE FROM events WHERE match_id = ?", (match_id,))
                execute("DELETE FROM matches WHERE id = ?", (match_id,))
            case ReserveIds(last_id):
                execute(_START_SEQUENCE)
                execute(_RESERVE_IDS, (last_id,))
            case ReleaseIds(last_id):
                execute(_RELEASE_IDS, (last_id,))
            case Probe():
                execute("DELETE FROM probe")
                execute("INSERT INTO probe VALUES (randomblob(?))", (PROBE_BYTES,))

    def _rewrite(self, write: Rewrite) -> None:
        for_each = self._database.executemany
        for_each(
            _REWRITE_ROW,
            [(r.headline, r.winner, *columns.participant_columns(r), r.id) for r in write.rows],
        )
        for_each(
            "UPDATE events SET body = ? WHERE match_id = ? AND number = ?",
            [(_pack(event.body), match_id, event.number) for match_id, event in write.events],
        )
        for_each(
            "UPDATE tournament_events SET body = ? WHERE number = ?",
            [(_pack(body), number) for number, body in write.tournament_events.items()],
        )

    def _delete_some_events(self) -> bool:
        last_numbers, size = {}, 0
        with closing(self._database.execute(_EVENTS_TO_PRUNE)) as cursor:
            found = cursor.fetchall()
        for match_id, number, length in found:
            last_numbers[match_id] = number
            size += length or 0
            if size >= PRUNE_BYTES:
                break
        sql = "DELETE FROM events WHERE match_id = ? AND number <= ?"
        self._database.executemany(sql, last_numbers.items())
        return bool(found)

    def _shrink(self) -> bool:
        """Hand some free pages back to the disk, if the file was made so that it can."""
        free_pages = sqlite_file.pragma(self._database, "freelist_count")
        try:
            self._database.executescript(f"PRAGMA incremental_vacuum({SHRINK_PAGES})")
        except sqlite3.OperationalError:  # moving a page takes room in the log
            self._database.executescript("PRAGMA incremental_vacuum(4)")
        return bool(sqlite_file.pragma(self._database, "freelist_count") < free_pages)


def _pack(body: bytes) -> str | bytes:
    return body.decode() if len(body) < COMPRESS_FROM else zlib.compress(body)
