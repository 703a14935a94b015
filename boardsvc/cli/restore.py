"""Put a backup in a data folder's journal's place. Stop the server first.

The backup is checked, and is left as it is. The old journal is kept, in a folder inside DIR.
"""

from argparse import Namespace
from contextlib import closing
from pathlib import Path

from boardsvc.cli.common.arguments import CommandError, Parser
from boardsvc.core.flags import StartupError
from boardsvc.core.flags.server import DATA
from boardsvc.storage.folder import DataFolder, open_to_read
from boardsvc.storage.store import StoreError


def configure(parser: Parser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="as `boardsvc backup` wrote it")
    parser.add_flag(DATA)


def run(arguments: Namespace) -> None:
    file, folder = arguments.file, DataFolder(arguments.data)
    if not file.is_file():
        raise CommandError(f"there is no file {file}")
    try:
        with closing(open_to_read(file)) as backup:
            backup.check_format()
            backup.check(thorough=True)
            old = folder.restore(backup)
    except StoreError as error:
        raise CommandError(f"{file} {error}") from None
    except OSError as error:
        raise CommandError(f"cannot read {file}: {error.strerror}") from None
    except StartupError as error:
        raise CommandError(str(error)) from None
    print(f"Restored {file} to {folder.path}." + (f" The old journal is in {old}." if old else ""))
