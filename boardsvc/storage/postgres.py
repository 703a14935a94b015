"""The journal's tables in PostgreSQL. docs/storage.md describes the format."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

import orjson

from boardsvc.core.interfaces.journal import Conflict, LeaseLost
from boardsvc.core.interfaces.rows import MAX_MATCH_ID, MatchRow, Query, StoredEvent
from boardsvc.storage import columns
from boardsvc.storage import postgres_statements as statements
from boardsvc.storage.migrations import check_version, migrations_from
from boardsvc.storage.session import Clash, Session
from boardsvc.storage.store import (
    FORMAT_VERSION,
    PAGE_EVENTS,
    Append,
    AppendTournamentEvents,
    Delete,
    Describe,
    OnDamage,
    Postpone,
    Probe,
    RaiseRunTime,
    Rejection,
    ReserveIds,
    Rewrite,
    StoreError,
    Write,
)

MIGRATION_LOCK = 0x62737663  # "bsvc"


class PostgresStore:
    def __init__(self, session: Session, node: int = 0, unleased: Collection[str] = ()) -> None:
        """It writes as `node`, which must own each match whose kind is not among `unleased`."""
        self._session = session
        self._node = node
        self._unleased = unleased
        self._version = FORMAT_VERSION

    def create(self) -> None:
        """Make the tables if there are none, and bring them to the present format."""
        try:
            self._migrate()
        except Clash:  # a deadlock with a node that is running
            self._migrate()
        self._session.close()  # the next connection has its time limits again

    def check_format(self) -> None:
        """Raise StoreError unless there is a journal that we can read as it is."""
        self._version = self._stored_version()
        if not self._version:
            raise StoreError("holds no boardsvc journal")

    def commit(self, writes: Sequence[Write]) -> list[Rejection]:
        appended = iter(self._append([write for write in writes if isinstance(write, Append)]))
        if described := [_fields(w.row) for w in writes if isinstance(w, Describe)]:
            self._tidy(statements.DESCRIBE, rows=orjson.dumps(described).decode())
        if later := {w.match_id: w.expires for w in writes if isinstance(w, Postpone)}:
            self._tidy(statements.POSTPONE, ids=list(later), times=list(map(float, later.values())))
        if deleted := [write.match_id for write in writes if isinstance(write, Delete)]:
            self._tidy(statements.DELETE, ids=deleted, node=self._node)
        if reserved := [write.last_id for write in writes if isinstance(write, ReserveIds)]:
            self._tidy(statements.RESERVE_IDS, last_id=max(reserved))
        if counted := [write.seconds for write in writes if isinstance(write, RaiseRunTime)]:
            self._tidy(statements.RAISE_RUN_TIME, seconds=max(counted))
        for rewrite in (write for write in writes if isinstance(write, Rewrite)):
            self._rewrite(rewrite)
        if any(isinstance(write, Probe) for write in writes):
            self._session.execute(statements.PROBE)
        rejections: list[Rejection] = []
        for write in writes:
            if isinstance(write, AppendTournamentEvents):
                rejections.append(self._append_tournament_events(write))
            else:
                rejections.append(next(appended) if isinstance(write, Append) else None)
        return rejections

    def prune(self, match_ids: Sequence[int]) -> bool:
        if match_ids:
            self._session.execute(statements.PRUNE_ROWS, ids=list(match_ids))
        return bool(self._session.execute(statements.PRUNE_SOME_EVENTS))

    def scrub(self) -> None:
        try:
            self._session.lift_time_limits()
            # While this waits for a table, as behind pg_dump, the other nodes wait behind it.
            self._session.execute("SET lock_timeout = '1500ms'")
            self._session.execute(statements.SCRUB)
        finally:
            self._session.close()  # the next connection has its time limits again

    def run_time(self) -> float:
        return float(self._session.execute("SELECT seconds FROM run_time")[0][0])

    def finished_by(self, run_time: float, after: int, limit: int) -> list[int]:
        about = {"run_time": run_time, "after": after, "limit": limit}
        return [match_id for (match_id,) in self._session.execute(statements.FINISHED_BY, **about)]

    def last_id(self) -> int:
        sql = "SELECT greatest(last_id, (SELECT max(id) FROM matches)) FROM journal"
        return int(self._session.execute(sql)[0][0])

    def newest_id(self) -> int:
        """The highest id of a stored match."""
        return int(self._session.execute("SELECT coalesce(max(id), 0) FROM matches")[0][0])

    def row(self, match_id: int) -> MatchRow | None:
        if not 0 < match_id <= MAX_MATCH_ID:
            return None
        found = self._select_rows("id = %(id)s", id=match_id)
        return columns.from_columns(found[0]) if found else None

    def rows_with(self, ids: Sequence[int]) -> list[MatchRow]:
        found = self._select_rows("id = ANY(%(ids)s) ORDER BY id", ids=ids)
        return columns.sound_rows(lambda _: found, Query(), columns.ignore)

    def rows(self, query: Query, on_damage: OnDamage = columns.ignore) -> list[MatchRow]:
        return columns.sound_rows(self._matching, query, on_damage)

    def events(self, match_id: int, start: int, limit: int | None = None) -> list[StoredEvent]:
        page = self._session.execute(
            statements.EVENTS, id=match_id, start=start, limit=limit or PAGE_EVENTS
        )
        return [StoredEvent(n, at, version, body.encode()) for n, at, version, body in page]

    def all_events(self, after: tuple[int, int]) -> list[tuple[int, StoredEvent]]:
        page = self._session.execute(statements.ALL_EVENTS, id=after[0], number=after[1])
        return [
            (id, StoredEvent(n, at, version, body.encode())) for id, n, at, version, body in page
        ]

    def tournament_events(self, start: int) -> list[bytes]:
        page = (
            self._session.execute(statements.TOURNAMENT_EVENTS, start=start)
            if self._version >= 2
            else []
        )
        return [body.encode() for (body,) in page]

    def fill(
        self,
        rows: Iterable[MatchRow],
        events: Iterable[tuple[int, StoredEvent]],
        tournament_events: Iterable[bytes],
        last_id: int,
    ) -> None:
        """Copy a whole journal into this empty one, in one transaction."""
        with self._session.connected() as connection, connection.transaction():
            connection.execute("LOCK matches, nodes")
            if self._session.execute("SELECT 1 FROM nodes WHERE expires > now()"):
                raise StoreError("is in use by a node; stop it first")
            if self._session.execute("SELECT 1 FROM matches LIMIT 1"):
                raise StoreError("holds matches already")
            if self.tournament_events(0):
                raise StoreError("holds players or tournaments already")
            with connection.cursor().copy(
                f"COPY matches ({statements.COLUMNS}) FROM STDIN"
            ) as copy:
                for row in rows:
                    copy.write_row(list(_fields(row).values()))
            with connection.cursor().copy("COPY events FROM STDIN") as copy:
                for match_id, event in events:
                    # Only a damaged event can hold a NUL, and it stays unreadable.
                    body = event.body.decode(errors="replace").replace("\0", "\1")
                    copy.write_row((match_id, event.number, event.at, event.version, body))
            with connection.cursor().copy("COPY tournament_events FROM STDIN") as copy:
                for number, stored in enumerate(tournament_events):
                    copy.write_row((number, stored.decode(errors="replace")))
            connection.execute("UPDATE journal SET last_id = greatest(last_id, %s)", [last_id])
            connection.execute("ANALYZE matches, events")

    def close(self) -> None:
        self._session.close()

    def _migrate(self) -> None:
        with self._session.connected() as connection, connection.transaction():
            if connection.info.parameter_status("server_encoding") not in ("UTF8", "SQL_ASCII"):
                raise StoreError("must have the encoding UTF8")
            connection.execute("SELECT pg_advisory_xact_lock(%s)", [MIGRATION_LOCK])
            if (version := self._stored_version()) == FORMAT_VERSION:
                return
            # While this waits for a table, as behind pg_dump, running nodes wait behind it.
            connection.execute("SET LOCAL lock_timeout = '1500ms'")
            self._session.lift_time_limits()  # an index on a long history takes a while
            connection.execute(migrations_from(version, "postgres").encode())
            if not version:
                connection.execute("INSERT INTO journal VALUES (0, 0)")
            connection.execute("UPDATE journal SET version = %s", [FORMAT_VERSION])

    def _stored_version(self) -> int:
        sql = "SELECT 1 FROM pg_tables WHERE schemaname = 'boardsvc' AND tablename = 'journal'"
        if not self._session.execute(sql):
            return 0
        [(version,)] = self._session.execute("SELECT version FROM journal")
        check_version(version)
        return int(version)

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

    def _append_tournament_events(self, write: AppendTournamentEvents) -> Rejection:
        bodies = [body.decode() for body in write.bodies]
        try:
            self._session.execute(
                statements.APPEND_TOURNAMENT_EVENTS, first=write.first, bodies=bodies
            )
        except Clash:
            return Conflict()
        return None

    def _save(self, appends: Sequence[Append]) -> set[int]:
        rows = [
            {
                "first": append.events[0].number,
                "fields": _fields(append.row) | {"owner": self._owner(append.row)},
            }
            for append in appends
        ]
        events = [_event(append.row.id, event) for append in appends for event in append.events]
        saved = self._session.execute(
            statements.APPEND,
            rows=orjson.dumps(rows).decode(),
            events=orjson.dumps(events).decode(),
        )
        return {match_id for (match_id,) in saved}

    def _rewrite(self, write: Rewrite) -> None:
        self._tidy(
            statements.REWRITE,
            rows=orjson.dumps([_fields(row) for row in write.rows]).decode(),
            events=orjson.dumps([_event(*each) for each in write.events]).decode(),
            numbers=list(write.tournament_events),
            bodies=[body.decode() for body in write.tournament_events.values()],
        )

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

    def _matching(self, query: Query) -> list[Any]:
        given = {
            name: value
            for name in statements.CONDITIONS
            if (value := getattr(query, name)) is not None
        }
        if query.key is not None:
            given["key"] = query.key.encode()
        conditions = [statements.CONDITIONS[name] for name in given] + [
            statements.UNLEASED
        ] * query.unleased
        where = " AND ".join(conditions) or "true"
        if query.name is not None:
            if self._version < 2:
                return []
            given |= {"name": columns.searchable(query.name), "depth": query.search_depth}
            newest = f"SELECT id FROM matches WHERE {where} ORDER BY id DESC LIMIT %(depth)s"
            where += f" AND id >= (SELECT min(id) FROM ({newest}) AS newest)"
            where += " AND strpos(names, %(name)s) > 0"
        # The `+` keeps PostgreSQL from walking the whole history merely because that is in order.
        order = "id" if query.expired_by is None and query.key is None else "id + 0"
        sql = f"{where} ORDER BY {order} DESC LIMIT %(limit)s"
        return self._select_rows(sql, **given, limit=query.limit or None)

    def _select_rows(self, condition: str, **parameters: object) -> list[Any]:
        added = statements.ADDED if self._version >= 2 else dict.fromkeys(statements.ADDED, "NULL")
        selected = ", ".join(added.get(name, name) for name in columns.NAMES)
        sql = f"SELECT {selected} FROM matches WHERE {condition}"
        return [tuple(map(_text, values)) for values in self._session.execute(sql, **parameters)]


def _text(value: object) -> object:
    return value.decode(errors="replace") if isinstance(value, bytes) else value


def _event(match_id: int, event: StoredEvent) -> dict[str, object]:
    return {
        "match_id": match_id,
        "number": event.number,
        "at": event.at,
        "version": event.version,
        "body": event.body.decode(),
    }


def _fields(row: MatchRow) -> dict[str, object]:
    """Each column's value, as JSON or COPY can carry it."""
    fields = dict(zip(statements.NAMES, (*columns.to_columns(row), row.event_count), strict=True))
    for name in statements.KEYS:
        if (key := getattr(row, name)) is not None:
            fields[name] = f"\\x{key.encode().hex()}"  # the text of a bytea
    return fields
