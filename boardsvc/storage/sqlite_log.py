"""Telling a journal's own write-ahead log from that of a file which it has replaced.

SQLite applies whatever log lies beside a file. So each commit leaves a stamp, which names the
state before it and the state after it, and a log belongs to the files whose state it names.
"""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import BinaryIO, NamedTuple

from boardsvc.storage.store import FORMAT_VERSION

#: A state's name is 16 random digits, and then 8 of SQLite's schema version.
STAMP = """
    UPDATE stamp SET states = char(1) || 'stamp' || substr(states, -24) || hex(randomblob(8))
        || (SELECT printf('%08X', schema_version) FROM pragma_schema_version)
"""
_STAMP = re.compile(rb"\x01stamp([0-9A-F]{24})([0-9A-F]{24})")
_BEFORE_ANY_STAMP = b"0" * 24

# https://www.sqlite.org/fileformat.html#the_write_ahead_log
_LOG_HEADER, _FRAME_HEADER, _LARGEST_PAGE = 32, 24, 65536


class _File(NamedTuple):
    state: bytes
    format: int
    schema_version: int


def has_foreign_log(path: Path) -> bool:
    """Has this file been put beside the log of another, as a backup is after a crash? In doubt
    the answer is no, as a journal's own log holds its latest moves.

    Do not ask while this process has the file open, as closing a file drops all locks on it.
    """
    log_path = Path(f"{path}-wal")
    if not log_path.exists():
        return False
    with path.open("rb") as file:
        if file.read(20)[18:] == b"\1\1":  # 2 and 2 in a file that has a log
            return True
    try:
        with log_path.open("rb", buffering=0) as log:
            header, alone = log.read(_LOG_HEADER), _read_alone(path)
            if alone is None or _may_continue(alone, _stamps(log, header)):
                return False
            # A running server may have begun the log anew meanwhile.
            log.seek(0)
            return log.read(_LOG_HEADER) == header and _read_alone(path) == alone
    except FileNotFoundError:  # or have stopped
        return False


def _may_continue(file: _File, stamps: Iterator[tuple[bytes, bytes]]) -> bool:
    if (first := next(stamps, None)) is None:
        return True
    # `.backup` copies a state that the log may still name, but counts schema versions from 1.
    oldest_schema = min(int(state[-8:], 16) for state in first)
    if file.format == FORMAT_VERSION and file.schema_version < oldest_schema:
        return False
    # After a checkpoint, or in the middle of one, the file has one of the later states.
    return file.state in first or any(file.state in stamp for stamp in stamps)


def _read_alone(path: Path) -> _File | None:
    """None if it makes no sense without a log, as when a crash has cut a checkpoint short."""
    uri = f"{path.absolute().as_uri()}?mode=ro&immutable=1"
    try:
        with closing(sqlite3.connect(uri, uri=True)) as database:
            versions = "SELECT * FROM pragma_user_version, pragma_schema_version"
            [(format_version, schema_version)] = database.execute(versions)
            if format_version < 3:
                return _File(_BEFORE_ANY_STAMP, format_version, schema_version)
            row = database.execute("SELECT CAST(states AS BLOB) FROM stamp").fetchone()
    except sqlite3.Error:
        return None
    stamp = _STAMP.fullmatch(row[0] or b"") if row else None
    return _File(stamp[2], format_version, schema_version) if stamp else None


def _stamps(log: BinaryIO, header: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Oldest first. Frames with other salts are left over from an earlier use of the file."""
    page_size, salts = min(int.from_bytes(header[8:12]), _LARGEST_PAGE), header[16:24]
    while (frame := log.read(_FRAME_HEADER + page_size)) and frame[8:16] == salts:
        yield from _STAMP.findall(frame)
