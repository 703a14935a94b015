"""The SQL that takes a journal from each format to the next. A new journal goes through it all.

To add a format, raise FORMAT_VERSION and add one file for each database. Never edit a released
file, and never rewrite every row in one: a migration runs while the server starts.
"""

from importlib.resources import files
from typing import Literal

from boardsvc.storage.store import FORMAT_VERSION, StoreError


def check_version(version: int) -> None:
    if version > FORMAT_VERSION:
        raise StoreError(
            f"has format {version}, newer than this boardsvc's {FORMAT_VERSION}; upgrade"
        )


def migrations_from(version: int, database: Literal["sqlite", "postgres"]) -> str:
    """The script from that format to the present one. An empty database has format 0."""
    numbers = range(version + 1, FORMAT_VERSION + 1)
    return "".join((files(__name__) / f"{database}-{n}.sql").read_text("utf-8") for n in numbers)
