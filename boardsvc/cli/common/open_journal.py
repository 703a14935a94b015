"""Reading a journal beside the server that may be writing it.

Twisted and the games are imported only where they are needed, as a listing can do without.
"""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from attrs import evolve

from boardsvc.cli.common.arguments import CommandError, Parser
from boardsvc.core.flags.server import DATA, DATABASE
from boardsvc.core.interfaces.cluster import NO_DRIVER
from boardsvc.core.interfaces.rows import MatchRow, StoredEvent
from boardsvc.core.record import Entry, RecordFormat, UnreadableMatch
from boardsvc.storage.folder import DataFolder, open_to_read
from boardsvc.storage.sqlite import SQLiteStore
from boardsvc.storage.store import Store, StoreError

if TYPE_CHECKING:
    from twisted.internet.defer import Deferred

    from boardsvc.core.record.reader import RecordReader
    from boardsvc.storage.postgres import PostgresStore

#: The package of each kind. No plugin can take one of these kinds over.
BUNDLED = {"chess": "chessrobot", "einstein": "einstein", "okey": "okey", "zappy": "zappy"}


@contextmanager
def reading(data: Path) -> Iterator[SQLiteStore]:
    path = DataFolder(data).journal_path
    try:
        if not path.exists():
            raise CommandError(f"there is no journal in {data}; name the server's with --data")
        with closing(open_to_read(path)) as store:
            store.check_format()
            yield store
    except StoreError as error:
        raise CommandError(f"{path} {error}") from None
    except PermissionError:
        raise CommandError(f"{data} belongs to another user") from None
    except UnreadableMatch as error:
        raise CommandError(error.reason) from None


@contextmanager
def connected(url: str) -> Iterator[PostgresStore]:
    try:
        from boardsvc.storage.postgres import PostgresStore
        from boardsvc.storage.session import Session
    except ImportError:
        raise CommandError(NO_DRIVER) from None
    try:
        session = Session(url, patient=True)
    except StoreError as error:
        raise CommandError(f"{DATABASE} {error}") from None
    try:
        with closing(PostgresStore(session)) as store:
            yield store
    except StoreError as error:
        raise CommandError(f"{session.description}: {error}") from None
    except UnreadableMatch as error:
        raise CommandError(error.reason) from None


def add_source(parser: Parser) -> None:
    """The flags that `source` reads."""
    parser.add_flag(DATA)
    parser.add_flag(evolve(DATABASE, help="read this PostgreSQL database instead"))


@contextmanager
def source(arguments: Namespace) -> Iterator[Store]:
    if arguments.database is None:
        with reading(arguments.data) as folder:
            yield folder
    else:
        with connected(arguments.database) as database:
            database.check_format()
            yield database


def find_match(store: Store, match_id: int) -> tuple[MatchRow, RecordFormat[Any, Any]]:
    row = store.row(match_id)
    if row is None:
        raise CommandError(f"there is no match {match_id}; `boardsvc matches` lists them")
    if (record := record_of(row.kind)) is None:
        raise CommandError(f"match {match_id} is of {row.kind}, which is not installed")
    return row, record


def record_of(kind: str) -> RecordFormat[Any, Any] | None:
    """A bundled game's comes alone, as the plugins bring every game's server with them."""
    if kind not in BUNDLED:
        return records().get(kind)
    record: RecordFormat[Any, Any] = import_module(f"boardsvc.games.{BUNDLED[kind]}.record").RECORD
    return record


def records() -> dict[str, RecordFormat[Any, Any]]:
    """Of the installed games, by kind."""
    from boardsvc.core.game import find_games

    return {game.record.kind: game.record for game in find_games()}


def entries(store: Store, reader: RecordReader[Any, Any]) -> Iterator[Entry[Any, Any]]:
    while page := store.events(reader.match_id, reader.count):
        yield from map(reader.advance, page)


def completed(store: Store, rows: Sequence[MatchRow]) -> list[MatchRow]:
    """`complete_row` for each, with nothing written."""
    if all(row.participants is not None for row in rows):
        return list(rows)

    from twisted.internet.defer import Deferred
    from twisted.python.failure import Failure

    from boardsvc.core.record.reader import complete_row

    async def complete() -> list[MatchRow]:
        return [await complete_row(_ReadOnly(store), record_of(row.kind), row) for row in rows]

    outcomes: list[list[MatchRow] | Failure] = []
    Deferred.fromCoroutine(complete()).addBoth(outcomes.append)  # it never has to wait
    if isinstance(outcome := outcomes[0], Failure):
        outcome.raiseException()
    return outcome


class _ReadOnly:
    def __init__(self, store: Store) -> None:
        self._store = store

    def events(
        self, match_id: int, start: int, limit: int | None = None
    ) -> Deferred[list[StoredEvent]]:
        from twisted.internet.defer import succeed

        return succeed(self._store.events(match_id, start, limit))

    def describe(self, row: MatchRow) -> None:
        pass
