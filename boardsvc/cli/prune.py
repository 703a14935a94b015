"""Delete the matches that finished before a date. Players and tournaments stay."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from time import monotonic, sleep

from boardsvc.cli.common.arguments import Parser, checked
from boardsvc.cli.common.open_journal import add_source, source
from boardsvc.core.interfaces.rows import Query
from boardsvc.core.lifecycle import Phase
from boardsvc.storage.folder import DataFolder
from boardsvc.storage.sqlite import SQLiteStore
from boardsvc.storage.store import Store

#: Enough to fill each step, which waits for the disk. The store limits the events of one.
MATCHES_AT_A_TIME = 200


def configure(parser: Parser) -> None:
    parser.add_argument(
        "--before", required=True, type=checked(_start_of), metavar="YYYY-MM-DD", help="local time"
    )
    add_source(parser)


def run(arguments: Namespace) -> None:
    before, deleted = None, 0
    with _writing(arguments) as store:
        while True:
            old = Query(
                phase=Phase.FINISHED,
                updated_before=arguments.before,
                before=before,
                limit=MATCHES_AT_A_TIME,
            )
            ids = [row.id for row in store.rows(old)]
            more = _step(store, ids)
            while more:
                more = _step(store, [])
            if not ids:
                break
            before, deleted = ids[-1], deleted + len(ids)
    print(f"Deleted {deleted:,} {'match' if deleted == 1 else 'matches'}.")


def _step(store: Store, ids: list[int]) -> bool:
    began = monotonic()
    more = store.prune(ids)
    sleep(monotonic() - began)  # SQLite has no queue for its lock, and a server may want it
    return more


def _start_of(day: str) -> float:
    try:
        return datetime.strptime(day, "%Y-%m-%d").timestamp()
    except (ValueError, OSError):
        raise ValueError("must be a date such as 2027-01-31") from None


@contextmanager
def _writing(arguments: Namespace) -> Iterator[Store]:
    with source(arguments) as store:
        if arguments.database is None:
            folder = DataFolder(arguments.data)
            store.close()
            folder.set_foreign_log_aside()
            with closing(SQLiteStore.for_writing(folder.journal_path)) as writer:
                yield writer
        else:
            yield store
