"""The journal in SQLite. docs/storage.md describes the format."""

import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Self

from attrs import asdict

from boardsvc.core.interfaces.journal import Conflict
from boardsvc.core.interfaces.rows import MAX_MATCH_ID, MatchRow, Query, StoredEvent
from boardsvc.storage import columns, sqlite_file
from boardsvc.storage.sqlite_file import explained
from boardsvc.storage.sqlite_writer import SQLiteWriter
from boardsvc.storage.store import PAGE_BYTES, PAGE_EVENTS, OnDamage, Rejection, StoreError, Write

_CONDITIONS = {
    "kind": "kind = :kind",
    "phase": "phase = :phase",
    "before": "id < :before",
    "expired_by": "phase IN ('waiting', 'playing') AND expires <= :expired_by",
    "updated_before": "updated < :updated_before",
}
_FINISHED_BY = """
    SELECT id FROM matches
    WHERE phase = 'finished' AND id > :after AND coalesce(finished_run_time, 0) <= :run_time
    ORDER BY id LIMIT :limit
"""
_EVENTS = """
    SELECT number, at, version, body FROM events WHERE match_id = ? AND number >= ?
    ORDER BY number LIMIT ?
"""
_ALL_EVENTS = """
    SELECT match_id, number, at, version, body FROM events WHERE (match_id, number) > (?, ?)
    ORDER BY match_id, number LIMIT ?
"""


class SQLiteStore:
    """It reads a journal of any format, and migrates one before it writes to it."""

    def __init__(self, database: sqlite3.Connection, path: Path | str) -> None:
        self._database = database
        self._path = path
        self._writer = SQLiteWriter(database)
        self._has_log = False

    @classmethod
    def for_writing(cls, path: Path | str) -> Self:
        """Open the journal, making it if there is none."""
        with explained(path):
            store = cls(sqlite_file.open_for_writing(path), path)
            try:
                if sqlite_file.is_blank(store._database):
                    store._writer.prepare()
            except sqlite3.Error:
                store.close()
                raise
        store._has_log = True
        return store

    @classmethod
    def for_reading(cls, path: Path, without_log: bool = False) -> Self:
        with explained(path):
            return cls(sqlite_file.open_for_reading(path, without_log), path)

    def check_format(self) -> None:
        """Raise StoreError unless this is a journal, in a format that we know."""
        with explained(self._path):
            sqlite_file.check_format(self._database)

    def check(self, thorough: bool = False) -> None:
        """Raise StoreError unless this is blank, or a sound journal in a format that we know."""
        with explained(self._path):
            if not sqlite_file.is_blank(self._database):
                sqlite_file.check_format(self._database)
                sqlite_file.check_pages(self._database, thorough)

    def commit(self, writes: Sequence[Write]) -> list[Rejection]:
        with explained(self._path):
            try:
                self._writer.commit(writes)
                return [None] * len(writes)
            except sqlite3.IntegrityError:
                if len(writes) == 1:
                    return [Conflict()]
        # Conflicts are rare, so finding the one at fault may be slow.
        return [self.commit([write])[0] for write in writes]

    def prune(self, match_ids: Sequence[int]) -> bool:
        with explained(self._path):
            return self._writer.prune(match_ids)

    def scrub(self) -> None:
        with explained(self._path):
            self._writer.vacuum()
        self.fold_log()

    def run_time(self) -> float:
        return self._select("SELECT seconds FROM run_time")[0][0] if self._format() >= 3 else 0.0

    def finished_by(self, run_time: float, after: int, limit: int) -> list[int]:
        if self._format() < 3:
            return []
        found = self._select(_FINISHED_BY, run_time=run_time, after=after, limit=limit)
        return [match_id for (match_id,) in found]

    def last_id(self) -> int:
        found = self._select("SELECT seq FROM sqlite_sequence WHERE name = 'matches'")
        return int(found[0][0]) if found else 0

    def row(self, match_id: int) -> MatchRow | None:
        if not 0 < match_id <= MAX_MATCH_ID:
            return None
        found = self._select_rows("id = :id", id=match_id)
        return columns.from_columns(found[0]) if found else None

    def rows(self, query: Query, on_damage: OnDamage = columns.ignore) -> list[MatchRow]:
        return columns.sound_rows(self._matching, query, on_damage)

    def events(self, match_id: int, start: int, limit: int | None = None) -> list[StoredEvent]:
        page = self._page(_EVENTS, match_id, start, limit or PAGE_EVENTS)
        return [StoredEvent(*values) for values in page]

    def all_events(self, after: tuple[int, int]) -> list[tuple[int, StoredEvent]]:
        page = self._page(_ALL_EVENTS, *after, PAGE_EVENTS)
        return [(match_id, StoredEvent(*values)) for match_id, *values in page]

    def tournament_events(self, start: int) -> list[bytes]:
        if self._format() < 2:
            return []
        sql = "SELECT body FROM tournament_events WHERE number >= ? ORDER BY number"
        return [body for (body,) in self._page(sql, start)]

    def back_up(self, path: Path) -> None:
        """Copy the journal, as it is at one moment, into an empty file."""
        with explained(path):
            if not sqlite_file.pragma(self._database, "auto_vacuum"):  # else this would write
                self._database.execute(sqlite_file.SHRINKABLE)
            self._database.execute("VACUUM INTO ?", (str(path),))

    def fold_log(self) -> None:
        """Move the write-ahead log into the file. `close` tries that too, but fails silently."""
        [(is_busy, *_)] = self._select("PRAGMA wal_checkpoint(TRUNCATE)")
        if is_busy:
            raise StoreError("is locked by another program")

    def close(self) -> None:
        if self._has_log:
            with suppress(sqlite3.Error):  # as when another program has it open
                sqlite_file.leave_log(self._database)
        self._database.close()

    def _matching(self, query: Query) -> list[Any]:
        given = asdict(query) | {"limit": query.limit or -1}
        conditions = [sql for name, sql in _CONDITIONS.items() if given[name] is not None]
        where = " AND ".join(conditions) or "1"
        if query.key is not None:
            keys = ["key", "second_key"] if self._format() >= 2 else ["key"]
            # With OR, SQLite would prefer an index that holds the whole history.
            found = (f"SELECT id FROM matches WHERE {key} = :key AND {where}" for key in keys)
            where = f"id IN ({' UNION ALL '.join(found)})"
        if query.name is not None:
            if self._format() < 2:
                return []
            given |= {"name": columns.searchable(query.name), "depth": query.search_depth or -1}
            newest = f"SELECT id FROM matches WHERE {where} ORDER BY id DESC LIMIT :depth"
            where += f" AND id >= (SELECT min(id) FROM ({newest})) AND instr(names, :name)"
        # The `+` keeps SQLite from walking the whole history merely because that is in order.
        order = "id" if query.expired_by is None else "+id"
        return self._select_rows(f"{where} ORDER BY {order} DESC LIMIT :limit", **given)

    def _select_rows(self, condition: str, **parameters: object) -> list[Any]:
        # Each format adds its columns at the end, so those that an older one lacks read as NULL.
        found = self._select(f"SELECT * FROM matches WHERE {condition}", **parameters)
        width = len(columns.NAMES)
        return [values[:width] + (None,) * (width - len(values)) for values in found]

    def _select(self, sql: str, **parameters: object) -> list[Any]:
        with explained(self._path):
            return self._database.execute(sql, parameters).fetchall()

    def _page(self, sql: str, *parameters: object) -> Iterator[tuple[Any, ...]]:
        """Rows that end with a body, up to the one that fills a page."""
        size = 0
        with explained(self._path), closing(self._database.execute(sql, parameters)) as cursor:
            for *values, packed in cursor:
                body = _unpack(packed)
                yield *values, body
                if (size := size + len(body)) >= PAGE_BYTES:
                    break

    def _format(self) -> int:
        return int(self._select("PRAGMA user_version")[0][0])


def _unpack(body: object) -> bytes:
    if not isinstance(body, bytes):
        return str(body).encode()
    try:
        return zlib.decompress(body)
    except zlib.error:
        return b""  # not JSON, so its match is reported as unreadable
