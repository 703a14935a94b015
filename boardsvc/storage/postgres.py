"""The journal's tables in PostgreSQL. docs/storage.md describes the format."""

from collections.abc import Collection, Iterable, Sequence
from importlib.resources import files
from typing import Any

import orjson
from attrs import astuple, evolve, fields

from boardsvc.core.interfaces.journal import Conflict, LeaseLost
from boardsvc.core.interfaces.rows import MAX_MATCH_ID, MatchRow, Query, StoredEvent
from boardsvc.core.lifecycle import Phase
from boardsvc.storage.session import Clash, Session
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

CREATION_LOCK = 0x62737663  # "bsvc"

_NAMES = [column.name for column in fields(MatchRow)][:-1]
_COLUMNS = ", ".join(_NAMES)
_CHANGES = ", ".join(f"{name} = given.{name}" for name in _NAMES if name not in ("id", "kind"))
# Updating the row locks it, so a match cannot change hands between the check and the commit.
_APPEND = f"""
    WITH given AS (
        SELECT match.*, first
        FROM json_to_recordset(%(rows)s::json) AS item (first integer, fields json),
            json_populate_record(NULL::matches, fields) AS match
    ), opened AS (
        INSERT INTO matches ({_COLUMNS}, owner)
        SELECT {_COLUMNS}, owner FROM given WHERE first = 0
        ON CONFLICT DO NOTHING RETURNING id
    ), advanced AS (
        UPDATE matches SET {_CHANGES} FROM given
        WHERE matches.id = given.id AND matches.event_count = given.first
            AND matches.owner IS NOT DISTINCT FROM given.owner
        RETURNING matches.id
    ), saved AS (
        TABLE opened UNION ALL TABLE advanced
    ), recorded AS (
        INSERT INTO events SELECT * FROM json_populate_recordset(NULL::events, %(events)s::json)
        WHERE match_id IN (TABLE saved)
    )
    TABLE saved
"""
# Never sooner: another node may have seen the match in use since.
_POSTPONE = """
    UPDATE matches SET expires = greatest(matches.expires, given.expires)
    FROM unnest(%(ids)s::bigint[], %(times)s::float8[]) AS given (id, expires)
    WHERE matches.id = given.id AND phase <> 'finished'
"""
_DELETE = """
    WITH deleted AS (
        DELETE FROM matches
        WHERE id = ANY(%(ids)s) AND (phase = 'finished' OR owner IS NULL OR owner = %(node)s)
        RETURNING id
    ), emptied AS (
        DELETE FROM events WHERE match_id IN (TABLE deleted)
    )
    UPDATE journal SET last_id = greatest(last_id, (SELECT max(id) FROM deleted))
"""
_PROBE = """
    WITH cleared AS (
        DELETE FROM probe WHERE ctid = ANY(ARRAY(SELECT ctid FROM probe FOR UPDATE SKIP LOCKED))
    )
    INSERT INTO probe SELECT string_agg(gen_random_uuid()::text, '') FROM generate_series(1, 2000)
"""
_EVENTS = f"""
    SELECT number, at, version, body FROM (
        SELECT *, sum(octet_length(body)) OVER (ORDER BY number) - octet_length(body) AS before
        FROM events WHERE match_id = %(id)s AND number >= %(start)s
        ORDER BY number LIMIT {PAGE_EVENTS}
    ) AS page WHERE before < {PAGE_BYTES} ORDER BY number
"""
_CONDITIONS = {
    "kind": "kind = %(kind)s",
    "phase": "phase = %(phase)s",
    "key": "key = %(key)s",
    "before": "id < %(before)s",
    "expired_by": "phase IN ('waiting', 'playing') AND expires <= %(expired_by)s",
    "updated_before": "updated < %(updated_before)s",
}
_UNLEASED = "NOT EXISTS (SELECT FROM nodes WHERE nodes.id = owner AND nodes.expires > now())"


class PostgresStore:
    def __init__(self, session: Session, node: int = 0, unleased: Collection[str] = ()) -> None:
        """It writes as `node`, which must own each match whose kind is not among `unleased`."""
        self._session = session
        self._node = node
        self._unleased = unleased

    def create(self) -> None:
        """Make the tables if there are none, and check their format."""
        with self._session.connected() as connection, connection.transaction():
            if connection.info.parameter_status("server_encoding") not in ("UTF8", "SQL_ASCII"):
                raise StoreError("must have the encoding UTF8")
            connection.execute("SELECT pg_advisory_xact_lock(%s)", [CREATION_LOCK])
            if not self._exists():
                connection.execute(files(__package__).joinpath("postgres.sql").read_bytes())
                connection.execute("INSERT INTO journal VALUES (%s, 0)", [FORMAT_VERSION])
        self.check_format()

    def check_format(self) -> None:
        if not self._exists():
            raise StoreError("holds no boardsvc journal")
        check_version(self._session.execute("SELECT version FROM journal")[0][0])

    def commit(self, writes: Sequence[Write]) -> list[Rejection]:
        appended = iter(self._append([write for write in writes if isinstance(write, Append)]))
        if later := {w.match_id: w.expires for w in writes if isinstance(w, Postpone)}:
            self._tidy(_POSTPONE, ids=list(later), times=list(map(float, later.values())))
        if deleted := [write.match_id for write in writes if isinstance(write, Delete)]:
            self._tidy(_DELETE, ids=deleted, node=self._node)
        if Probe() in writes:
            self._session.execute(_PROBE)
        return [next(appended) if isinstance(write, Append) else None for write in writes]

    def last_id(self) -> int:
        sql = "SELECT greatest(last_id, (SELECT max(id) FROM matches)) FROM journal"
        return int(self._session.execute(sql)[0][0])

    def row(self, match_id: int) -> MatchRow | None:
        if not 0 < match_id <= MAX_MATCH_ID:
            return None
        return next(iter(self._rows("id = %(id)s", id=match_id)), None)

    def rows_with(self, ids: Sequence[int]) -> list[MatchRow]:
        return self._rows("id = ANY(%(ids)s) ORDER BY id", ids=ids)

    def rows(self, query: Query) -> list[MatchRow]:
        given = {name: value for name in _CONDITIONS if (value := getattr(query, name)) is not None}
        if query.key is not None:
            given["key"] = query.key.encode()
        conditions = [_CONDITIONS[name] for name in given] + [_UNLEASED] * query.unleased
        # The `+` keeps PostgreSQL from walking the whole history merely because that is in order.
        order = "id" if query.expired_by is None and query.key is None else "id + 0"
        sql = f"{' AND '.join(conditions) or 'true'} ORDER BY {order} DESC LIMIT %(limit)s"
        return self._rows(sql, **given, limit=query.limit or None)

    def events(self, match_id: int, start: int) -> list[StoredEvent]:
        page = self._session.execute(_EVENTS, id=match_id, start=start)
        return [StoredEvent(n, at, version, body.encode()) for n, at, version, body in page]

    def fill(
        self, rows: Iterable[MatchRow], events: Iterable[tuple[int, StoredEvent]], last_id: int
    ) -> None:
        """Copy a whole journal into this empty one, in one transaction."""
        with self._session.connected() as connection, connection.transaction():
            connection.execute("LOCK matches, nodes")
            if self._session.execute("SELECT 1 FROM nodes WHERE expires > now()"):
                raise StoreError("is in use by a node; stop it first")
            if self._session.execute("SELECT 1 FROM matches LIMIT 1"):
                raise StoreError("holds matches already")
            with connection.cursor().copy(f"COPY matches ({_COLUMNS}) FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(astuple(evolve(row, key=_hex(row.key)))[:-1])
            with connection.cursor().copy("COPY events FROM STDIN") as copy:
                for match_id, event in events:
                    # Only a damaged event can hold a NUL, and it stays unreadable.
                    body = event.body.decode(errors="replace").replace("\0", "\1")
                    copy.write_row((match_id, event.number, event.at, event.version, body))
            connection.execute("UPDATE journal SET last_id = greatest(last_id, %s)", [last_id])
            connection.execute("ANALYZE matches, events")

    def close(self) -> None:
        self._session.close()

    def _exists(self) -> bool:
        sql = "SELECT 1 FROM pg_tables WHERE schemaname = 'boardsvc' AND tablename = 'journal'"
        return bool(self._session.execute(sql))

    def _tidy(self, sql: str, **parameters: object) -> None:
        # A deadlock with another node is no reason to fail the moves of this commit.
        try:
            self._session.execute(sql, **parameters)
        except Clash:
            self._session.execute(sql, **parameters)

    def _append(self, appends: Sequence[Append]) -> list[Rejection]:
        if not appends:
            return []
        if len({append.row.id for append in appends}) == len(appends):
            try:
                saved = self._save(appends)
            except Clash:
                if len(appends) == 1:
                    return [Conflict()]
            else:
                return [None if each.row.id in saved else self._why_not(each) for each in appends]
        # Clashes are rare, so finding the one at fault may be slow.
        return [self._append([append])[0] for append in appends]

    def _save(self, appends: Sequence[Append]) -> set[int]:
        rows = [
            {
                "first": append.events[0].number,
                "fields": {name: getattr(append.row, name) for name in _NAMES}
                | {"key": _hex(append.row.key), "owner": self._owner(append.row)},
            }
            for append in appends
        ]
        events = [
            {
                "match_id": append.row.id,
                "number": event.number,
                "at": event.at,
                "version": event.version,
                "body": event.body.decode(),
            }
            for append in appends
            for event in append.events
        ]
        saved = self._session.execute(
            _APPEND, rows=orjson.dumps(rows).decode(), events=orjson.dumps(events).decode()
        )
        return {match_id for (match_id,) in saved}

    def _why_not(self, append: Append) -> Rejection:
        owner = self._owner(append.row)
        if owner is None:
            # If even its first event is there, the id is that of another node's match.
            return Conflict() if append.events[0].number else LeaseLost()
        sql = "SELECT 1 FROM matches WHERE id = %(id)s AND owner = %(owner)s"
        still_ours = self._session.execute(sql, id=append.row.id, owner=owner)
        return Conflict() if still_ours else LeaseLost()

    def _owner(self, row: MatchRow) -> int | None:
        return None if row.kind in self._unleased else self._node

    def _rows(self, condition: str, **parameters: object) -> list[MatchRow]:
        sql = f"SELECT {_COLUMNS} FROM matches WHERE {condition}"
        return [_row(values) for values in self._session.execute(sql, **parameters)]


def _row(values: Sequence[Any]) -> MatchRow:
    named = dict(zip(_NAMES, values, strict=True))
    key = named["key"] and named["key"].decode()
    return MatchRow(**named | {"phase": Phase(named["phase"]), "key": key or None})


def _hex(key: str | None) -> str | None:
    """As the text of a bytea."""
    return None if key is None else f"\\x{key.encode().hex()}"
