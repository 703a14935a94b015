"""Copy the journal as it is at one moment. `boardsvc restore` puts it back."""

import os
from argparse import Namespace
from pathlib import Path
from tempfile import mkstemp

from boardsvc.cli.common.arguments import CommandError, Parser
from boardsvc.cli.common.open_journal import reading
from boardsvc.core.flags.server import DATA
from boardsvc.core.system.files import sync_folder
from boardsvc.storage.folder import copy_journal
from boardsvc.storage.sqlite import SQLiteStore
from boardsvc.storage.sqlite_file import Damaged
from boardsvc.storage.store import StoreError


def configure(parser: Parser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="it must not exist yet")
    parser.add_flag(DATA)


def run(arguments: Namespace) -> None:
    target: Path = arguments.file
    if os.path.lexists(target):
        raise CommandError(f"{target} exists already")
    with reading(arguments.data) as store:
        try:
            _copy(store, target)
        except Damaged:
            raise  # the journal's fault, and reported as such
        except (OSError, StoreError) as error:
            cause = error.strerror if isinstance(error, OSError) else f"the copy {error}"
            raise CommandError(f"cannot back up to {target}: {cause}") from None
    print(f"Wrote {target} ({target.stat().st_size:,} bytes).")


def _copy(store: SQLiteStore, target: Path) -> None:
    # Mode 0600 from the start, as it holds tokens; and under its real name only once it is whole.
    descriptor, name = mkstemp(dir=target.absolute().parent, prefix=f".{target.name}.")
    os.close(descriptor)  # Windows cannot rename an open file
    partial = Path(name)
    try:
        copy_journal(store, partial)
        partial.rename(target)
        sync_folder(partial.parent)
    finally:
        partial.unlink(missing_ok=True)
