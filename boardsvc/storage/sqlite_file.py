"""Opening, checking and migrating the SQLite file, and saying truly why that failed."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from boardsvc.storage.migrations import check_version, migrations_from
from boardsvc.storage.store import FORMAT_VERSION, StoreError

APPLICATION_ID = 0x62737663  # "bsvc"
OLDEST_SQLITE = (3, 27)  # for VACUUM INTO

BUSY_TIMEOUT = 1.0
MAX_IDLE_WAL = 8 * 1024 * 1024
# Reading every page would slow start-up, so a larger file has only its header and ends checked.
FULL_CHECK_UP_TO = 32 * 1024 * 1024
SMALLEST_DATABASE = 512
NEARLY_NO_ROOM = 64 * 1024

_WRITER_SETTINGS = f"""
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA fullfsync = ON;  -- or macOS stops at the drive's cache
    PRAGMA journal_size_limit = {MAX_IDLE_WAL};
    PRAGMA temp_store = MEMORY;
    -- Some builds would overwrite each deleted page, and so need its size again in the log.
    PRAGMA secure_delete = FAST;
"""
# Going to or from WAL changes only the header. A rollback file that a crash left then would keep
# readers out.
_NO_SIDE_FILE = "PRAGMA journal_mode = MEMORY"
#: Lets pruning hand free pages back to the disk. It holds only for a file that is yet to be made.
SHRINKABLE = "PRAGMA auto_vacuum = INCREMENTAL"


class Damaged(StoreError):
    def __init__(self, how: object) -> None:
        super().__init__(f"is damaged: {how}")


def open_for_writing(path: Path | str) -> sqlite3.Connection:
    database = _connect(str(path))
    try:
        if is_blank(database):
            database.execute(SHRINKABLE)
        if pragma(database, "journal_mode") != "wal":
            database.execute(_NO_SIDE_FILE)
        database.executescript(_WRITER_SETTINGS)
    except sqlite3.Error:
        database.close()
        raise
    return database


def leave_log(database: sqlite3.Connection) -> None:
    """Mark the file as whole without a log, so that `has_foreign_log` knows a copy of it."""
    database.execute("PRAGMA busy_timeout = 0")
    database.execute(_NO_SIDE_FILE)


def open_for_reading(path: Path, without_log: bool = False) -> sqlite3.Connection:
    """SQLite makes two side files even to read. If it cannot, as on a full disk, no server has
    the journal open, and they can be done without."""
    if path.stat().st_size < SMALLEST_DATABASE:
        # SQLite would take it for new, and delete the log beside it.
        raise Damaged(
            f"it is cut to {path.stat().st_size} bytes; restore a backup with `boardsvc restore`, "
            "or delete it to start with no matches"
        )
    uri, log = f"{path.absolute().as_uri()}?mode=ro", Path(f"{path}-wal")
    if without_log:
        return _connect(f"{uri}&immutable=1", uri=True)
    try:
        return _connect(uri, uri=True)
    except sqlite3.OperationalError as error:
        if _code(error) == sqlite3.SQLITE_BUSY:
            raise
        has_log = log.exists() and log.stat().st_size > 0
        with suppress(sqlite3.Error):
            return _connect(f"{uri}&{'readonly_shm' if has_log else 'immutable'}=1", uri=True)
        raise


def migrate(database: sqlite3.Connection) -> None:
    """Bring the journal to the present format, in one transaction."""
    version = pragma(database, "user_version")
    check_version(version)
    if version < FORMAT_VERSION:
        with database:  # commits, or rolls back
            database.executescript(f"""
                BEGIN IMMEDIATE;
                {migrations_from(version, "sqlite")}
                PRAGMA application_id = {APPLICATION_ID};
                PRAGMA user_version = {FORMAT_VERSION};
            """)
        # While the log holds the migration, it would pass for that of any unstamped file.
        with suppress(sqlite3.OperationalError):
            database.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()


def check_format(database: sqlite3.Connection) -> None:
    if pragma(database, "application_id") != APPLICATION_ID:
        raise StoreError("is not a boardsvc journal")
    check_version(pragma(database, "user_version"))


def check_pages(database: sqlite3.Connection, thorough: bool) -> None:
    size = pragma(database, "page_count") * pragma(database, "page_size")
    if (thorough or size <= FULL_CHECK_UP_TO) and pragma(database, "quick_check(1)") != "ok":
        raise Damaged("it fails SQLite's integrity check")
    for table in ("matches", "events"):
        database.execute(f"SELECT * FROM {table} ORDER BY rowid DESC LIMIT 1").fetchall()


def is_blank(database: sqlite3.Connection) -> bool:
    return not database.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]


def pragma(database: sqlite3.Connection, name: str) -> Any:
    return database.execute(f"PRAGMA {name}").fetchone()[0]


@contextmanager
def explained(path: Path | str) -> Iterator[None]:
    """Turn SQLite's errors into StoreError. Only true damage is called so, as an operator may
    delete a file that is."""
    try:
        yield
    except sqlite3.Error as error:
        raise _explain(error, Path(path)) from error


def _explain(error: sqlite3.Error, path: Path) -> StoreError:
    match _code(error):
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            return Damaged(error)
        case sqlite3.SQLITE_BUSY:
            return StoreError("is locked by another program")
        case sqlite3.SQLITE_FULL:
            return StoreError("cannot be written: the disk is full")
        case sqlite3.SQLITE_IOERR | sqlite3.SQLITE_CANTOPEN if _disk_is_full(path):
            return StoreError("cannot be used: the disk is full")
        case sqlite3.SQLITE_CANTOPEN if path.exists() and not os.access(path, os.R_OK):
            return StoreError("cannot be read: it belongs to another user")
        case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY if _is_read_only(path):
            return StoreError("cannot be written: it, its folder or its disk is read-only")
    return StoreError(f"cannot be used: {error}")


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _disk_is_full(path: Path) -> bool:
    try:
        return shutil.disk_usage(path.parent).free < NEARLY_NO_ROOM
    except OSError:
        return False


def _is_read_only(path: Path) -> bool:
    return not all(os.access(each, os.W_OK) for each in (path, path.parent))


def _connect(name: str, uri: bool = False) -> sqlite3.Connection:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        oldest = ".".join(map(str, OLDEST_SQLITE))
        raise StoreError(
            f"needs SQLite {oldest} or later; this Python has {sqlite3.sqlite_version}"
        )
    database = sqlite3.connect(
        name, timeout=BUSY_TIMEOUT, isolation_level=None, check_same_thread=False, uri=uri
    )
    # Damaged text should spoil one match, not the query that finds it.
    database.text_factory = lambda text: text.decode(errors="replace")
    try:
        is_blank(database)  # SQLite opens its files only at the first read
    except sqlite3.Error:
        database.close()
        raise
    return database
