"""Copy a data folder's journal into an empty PostgreSQL database: all of it, or nothing.

Stop the server first. The folder is left as it is.
"""

from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm

from boardsvc.cli.common.arguments import CommandError, Parser
from boardsvc.cli.common.open_journal import connected, reading
from boardsvc.core.flags import StartupError
from boardsvc.core.flags.server import DATA, DATABASE
from boardsvc.core.interfaces.rows import MatchRow, Query, StoredEvent
from boardsvc.core.record import UnreadableMatch
from boardsvc.storage.folder import DataFolder
from boardsvc.storage.store import Store

ROWS_A_PAGE = 1000


def configure(parser: Parser) -> None:
    parser.add_flag(DATA)
    parser.add_argument(str(DATABASE), required=True, metavar="URL", help="where to copy it")


def run(arguments: Namespace) -> None:
    with reading(arguments.data) as folder, _locked(arguments.data):
        folder.check(thorough=True)
        count, last_id = sum(1 for _ in _rows(folder)), folder.last_id()
        progress = tqdm(_rows(folder), total=count, unit=" matches", disable=None, leave=False)
        with progress, connected(arguments.database) as database:
            database.create()
            events = _events(folder, progress)
            database.fill(_rows(folder), events, _tournament_events(folder), last_id)
    print(f"Copied {count:,} {'match' if count == 1 else 'matches'}.")


@contextmanager
def _locked(data: Path) -> Iterator[None]:
    """So that no move is made, and left behind, while the copy is."""
    folder = DataFolder(data)
    try:
        folder.claim(to_write=False)
    except StartupError as error:
        raise CommandError(str(error)) from None
    try:
        yield
    finally:
        folder.release()


def _rows(store: Store) -> Iterator[MatchRow]:
    before = None
    while page := store.rows(Query(before=before, limit=ROWS_A_PAGE), _refuse):
        yield from page
        before = page[-1].id


def _refuse(damage: UnreadableMatch) -> None:
    raise CommandError(f"{damage.reason}; mend or delete that row first, with sqlite3")


def _events(store: Store, rows: Iterable[MatchRow]) -> Iterator[tuple[int, StoredEvent]]:
    for row in rows:
        start = 0
        while page := store.events(row.id, start):
            yield from ((row.id, event) for event in page)
            start = page[-1].number + 1


def _tournament_events(store: Store) -> Iterator[bytes]:
    start = 0
    while page := store.tournament_events(start):
        yield from page
        start += len(page)
