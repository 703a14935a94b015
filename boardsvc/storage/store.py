"""What the journal asks of a database. Every call blocks, so none is made on the reactor."""

from collections.abc import Sequence
from typing import Protocol, TypeAlias

from attrs import frozen

from boardsvc.core.journal import MatchRow, Query, StoredEvent


class StoreError(Exception):
    """The database failed, in words for the operator."""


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


class Store(Protocol):
    """One connection, used by one thread at a time. Any call may raise StoreError."""

    def commit(self, writes: Sequence[Write]) -> list[bool]:
        """Make the writes in one transaction. False marks one left out for a conflict."""

    def last_id(self) -> int: ...

    def row(self, match_id: int) -> MatchRow | None: ...

    def rows(self, query: Query) -> list[MatchRow]: ...

    def events(self, match_id: int, start: int) -> list[StoredEvent]: ...

    def close(self) -> None: ...
