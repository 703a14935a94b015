"""What the journal asks of a database. Every call blocks, so none is made on the reactor."""

from collections.abc import Sequence
from typing import Protocol, TypeAlias

from attrs import frozen

from boardsvc.core.interfaces.journal import Conflict, LeaseLost
from boardsvc.core.interfaces.rows import MatchRow, Query, StoredEvent

FORMAT_VERSION = 1

# A page of events ends with the one that reaches either.
PAGE_EVENTS = 256
PAGE_BYTES = 256 * 1024


class StoreError(Exception):
    """The database failed, in words for the operator."""


def check_version(version: int) -> None:
    if version > FORMAT_VERSION:
        raise StoreError(
            f"has format {version}, newer than this boardsvc's {FORMAT_VERSION}; upgrade"
        )


@frozen
class Append:
    row: MatchRow
    events: Sequence[StoredEvent]


@frozen
class Postpone:
    match_id: int
    expires: float


@frozen
class Delete:
    match_id: int


@frozen
class Probe:
    """A write that changes nothing, and is large enough to show that moves would fit."""


Write: TypeAlias = Append | Postpone | Delete | Probe
#: Why a write was left out, or None if it was made.
Rejection: TypeAlias = Conflict | LeaseLost | None


class Store(Protocol):
    """One connection, used by one thread at a time. Any call may raise StoreError."""

    def commit(self, writes: Sequence[Write]) -> list[Rejection]:
        """Make the writes durable, each whole or not at all, in as few commits as can be."""

    def last_id(self) -> int: ...

    def row(self, match_id: int) -> MatchRow | None: ...

    def rows(self, query: Query) -> list[MatchRow]: ...

    def events(self, match_id: int, start: int) -> list[StoredEvent]: ...

    def close(self) -> None: ...
