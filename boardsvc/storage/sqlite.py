"""The journal's tables in SQLite. docs/storage.md describes the format."""

import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from importlib.resources import files
from itertools import chain, groupby
from operator import attrgetter
from pathlib import Path
from typing import Any, Self, cast

from attrs import fields

from boardsvc.core.interfaces.journal import Conflict
from boardsvc.core.interfaces.rows import MAX_MATCH_ID, MatchRow, Query, StoredEvent
from boardsvc.core.lifecycle import Phase
from boardsvc.storage.store import (
    FORMAT_VERSION,
    PAGE_BYTES,
    PAGE_EVENTS,
    Append,
    Delete,
    Postpone,
    Probe,
    Rejection,
    StoreError,
    Write,
    check_version,
)

APPLICATION_ID = 0x62737663  # "bsvc"

BUSY_TIMEOUT = 1.0
COMPRESS_FROM = 1024
PROBE_BYTES = 64 * 1024
ROWS_A_STATEMENT = 256
# Reading every page would slow start-up, so a larger file has only its header and ends checked.
FULL_CHECK_UP_TO = 32 * 1024 * 1024

_COLUMNS = [column.name for column in fields(MatchRow)][:-1]
_values = attrgetter(*_COLUMNS)
_SELECT_ROWS = f"SELECT {', '.join(_COLUMNS)} FROM matches"
_ADD_EVENTS = "INSERT INTO events VALUES {}"
_SAVE_ROWS = (
    f"INSERT INTO matches ({', '.join(_COLUMNS)}) VALUES {{}} ON CONFLICT (id) DO UPDATE SET "
    + ", ".join(f"{name} = excluded.{name}" for name in _COLUMNS if name not in ("id", "kind"))
)
_CONDITIONS = {
    "kind": "kind = ?",
    "phase": "phase = ?",
    "key": "key = ?",
    "before": "id < ?",
    "expired_by": "phase IN ('waiting', 'playing') AND expires <= ?",
    "updated_before": "updated < ?",
}


class SQLiteStore:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    @classmethod
    def for_writing(cls, path: Path | str) -> Self:
        """Open the journal, making it if there is none."""
        with _translated():
            database = _connect(str(path))
            try:
                database.execute("PRAGMA journal_mode = WAL")
                database.execute("PRAGMA synchronous = FULL")
                if _is_blank(database):
                    schema = files(__package__).joinpath("schema.sql").read_text()
                    database.executescript(
                        f"BEGIN; {schema} PRAGMA application_id = {APPLICATION_ID};"
                        f"PRAGMA user_version = {FORMAT_VERSION}; COMMIT;"
                    )
            except sqlite3.Error:
                database.close()
                raise
        return cls(database)

    @classmethod
    def for_reading(cls, path: Path) -> Self:
        with _translated():
            return cls(_connect(f"{path.absolute().as_uri()}?mode=ro", uri=True))

    def check_format(self) -> None:
        """Raise StoreError unless this is a journal, in a format that we know."""
        with _translated("is damaged: "):
            if self._pragma("application_id") != APPLICATION_ID:
                raise StoreError("is not a boardsvc journal")
            check_version(self._pragma("user_version"))

    def check(self, thorough: bool = False) -> None:
        """Raise StoreError unless this is blank, or a sound journal in a format that we know."""
        with _translated("is damaged: "):
            if _is_blank(self._database):
                return
            self.check_format()
            size = self._pragma("page_count") * self._pragma("page_size")
            if (thorough or size <= FULL_CHECK_UP_TO) and self._pragma("quick_check(1)") != "ok":
                raise StoreError("is damaged: it fails SQLite's integrity check")
            self._database.execute(f"{_SELECT_ROWS} ORDER BY id DESC LIMIT 1").fetchall()
            self._database.execute("SELECT body FROM events ORDER BY rowid DESC LIMIT 1").fetchall()

    def commit(self, writes: Sequence[Write]) -> list[Rejection]:
        with _translated():
            try:
                self._transact(writes)
                return [None] * len(writes)
            except sqlite3.IntegrityError:
                if len(writes) == 1:
                    return [Conflict()]
        # Conflicts are rare, so finding the one at fault may be slow.
        return [self.commit([write])[0] for write in writes]

    def last_id(self) -> int:
        found = self._select("SELECT seq FROM sqlite_sequence WHERE name = 'matches'")
        return int(found[0][0]) if found else 0

    def row(self, match_id: int) -> MatchRow | None:
        if not 0 < match_id <= MAX_MATCH_ID:
            return None
        found = self._select(f"{_SELECT_ROWS} WHERE id = ?", match_id)
        return _row(found[0]) if found else None

    def rows(self, query: Query) -> list[MatchRow]:
        given = {sql: getattr(query, name) for name, sql in _CONDITIONS.items()}
        given = {sql: value for sql, value in given.items() if value is not None}
        # The `+` keeps SQLite from walking the whole history merely because that is in order.
        order = "id" if query.expired_by is None else "+id"
        sql = f"{_SELECT_ROWS} WHERE {' AND '.join(given) or 1} ORDER BY {order} DESC LIMIT ?"
        return [_row(found) for found in self._select(sql, *given.values(), query.limit or -1)]

    def events(self, match_id: int, start: int) -> list[StoredEvent]:
        sql = "SELECT number, at, version, body FROM events WHERE match_id = ? AND number >= ?"
        page: list[StoredEvent] = []
        size = 0
        with _translated():
            cursor = self._database.execute(f"{sql} ORDER BY number", (match_id, start))
            with closing(cursor):
                for number, at, version, body in cursor:
                    page.append(StoredEvent(number, at, version, _unpack(body)))
                    size += len(page[-1].body)
                    if len(page) == PAGE_EVENTS or size >= PAGE_BYTES:
                        break
        return page

    def back_up(self, path: Path) -> None:
        """Copy the journal, as it is at one moment, into an empty file."""
        with _translated():
            self._database.execute("VACUUM INTO ?", (str(path),))

    def close(self) -> None:
        self._database.close()

    def _transact(self, writes: Sequence[Write]) -> None:
        self._database.execute("BEGIN IMMEDIATE")
        with self._database:  # commits, or rolls back
            for kind, run in groupby(writes, type):
                if kind is Append:
                    self._append(cast(list[Append], list(run)))
                else:
                    for write in run:
                        self._write(write)

    def _append(self, appends: Sequence[Append]) -> None:
        events = [
            (append.row.id, event.number, event.at, event.version, _pack(event.body))
            for append in appends
            for event in append.events
        ]
        self._insert(_ADD_EVENTS, events)
        self._insert(_SAVE_ROWS, [_values(append.row) for append in appends])

    def _insert(self, sql: str, rows: Sequence[tuple[object, ...]]) -> None:
        """Many rows a statement. `executemany` would fight the reactor for the GIL at each row."""
        while rows:
            # Only powers of two, so that the few statements stay prepared.
            count = min(2 ** (len(rows).bit_length() - 1), ROWS_A_STATEMENT)
            blanks = ", ".join([f"({', '.join('?' * len(rows[0]))})"] * count)
            self._database.execute(sql.format(blanks), list(chain.from_iterable(rows[:count])))
            rows = rows[count:]

    def _write(self, write: Write) -> None:
        execute = self._database.execute
        match write:
            case Postpone(match_id, expires):
                sql = "UPDATE matches SET expires = ? WHERE id = ? AND phase != 'finished'"
                execute(sql, (expires, match_id))
            case Delete(match_id):
                execute("DELETE FROM events WHERE match_id = ?", (match_id,))
                execute("DELETE FROM matches WHERE id = ?", (match_id,))
            case Probe():
                execute("DELETE FROM probe")
                execute("INSERT INTO probe VALUES (randomblob(?))", (PROBE_BYTES,))

    def _select(self, sql: str, *parameters: object) -> list[Any]:
        with _translated():
            return self._database.execute(sql, parameters).fetchall()

    def _pragma(self, name: str) -> Any:
        return self._database.execute(f"PRAGMA {name}").fetchone()[0]


def _connect(name: str, uri: bool = False) -> sqlite3.Connection:
    database = sqlite3.connect(
        name, timeout=BUSY_TIMEOUT, isolation_level=None, check_same_thread=False, uri=uri
    )
    # Damaged text should spoil one match, not the query that finds it.
    database.text_factory = lambda text: text.decode(errors="replace")
    return database


def _is_blank(database: sqlite3.Connection) -> bool:
    return not database.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]


@contextmanager
def _translated(prefix: str = "") -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise StoreError(f"{prefix}{error}") from error


def _row(values: Sequence[Any]) -> MatchRow:
    match_id, kind, phase, *rest = values
    return MatchRow(match_id, kind, Phase(phase), *rest)


def _pack(body: bytes) -> str | bytes:
    return body.decode() if len(body) < COMPRESS_FROM else zlib.compress(body)


def _unpack(body: object) -> bytes:
    if not isinstance(body, bytes):
        return str(body).encode()
    try:
        return zlib.decompress(body)
    except zlib.error:
        return b""  # not JSON, so its match is reported as unreadable
