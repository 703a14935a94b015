"""What the journal asks of a database. Every call blocks, so none is made on the reactor."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeAlias

from attrs import define, frozen

from boardsvc.core.interfaces.journal import Conflict, LeaseLost
from boardsvc.core.interfaces.rows import MatchRow, Query, StoredEvent
from boardsvc.core.record import UnreadableMatch

FORMAT_VERSION = 2

# A page of events ends with the one that reaches either.
PAGE_EVENTS = 256
PAGE_BYTES = 256 * 1024
# So does one step of pruning. Moves wait while it runs.
PRUNE_EVENTS = 1000
PRUNE_BYTES = 1024 * 1024


class StoreError(Exception):
    """The database failed, in words for the operator."""


@define  # made for every move, and a frozen class takes four times as long to make
class Append:
    row: MatchRow
    events: Sequence[StoredEvent]


@frozen
class AppendTournamentEvents:
    first: int
    bodies: Sequence[bytes]


@frozen
class Describe:
    """Store a row's headline and participants, unless the match has gone on since."""

    row: MatchRow


@frozen
class Postpone:
    match_id: int
    expires: float


@frozen
class Delete:
    match_id: int


@frozen
class ReserveIds:
    """Make `Store.last_id` at least this."""

    last_id: int


@frozen
class ReleaseIds:
    """Lower `Store.last_id` to the last id given out, unless other servers may rely on it."""

    last_id: int


@frozen
class Probe:
    """A write that changes nothing, and is large enough to show that moves would fit."""


Write: TypeAlias = (
    Append | AppendTournamentEvents | Describe | Postpone | Delete | ReserveIds | ReleaseIds | Probe
)
#: Why a write was left out, or None if it was made.
Rejection: TypeAlias = Conflict | LeaseLost | None
#: Told of each row that a listing leaves out, because it is damaged.
OnDamage: TypeAlias = Callable[[UnreadableMatch], object]


class Store(Protocol):
    """One connection, used by one thread at a time. Any call may raise StoreError."""

    def commit(self, writes: Sequence[Write]) -> list[Rejection]:
        """Make the writes durable, each whole or not at all, in as few commits as can be."""

    def prune(self, match_ids: Sequence[int]) -> bool:
        """Delete these finished matches' rows, and do one small step of clearing up after all
        that were deleted so. True while there is more to clear up."""

    def last_id(self) -> int:
        """The highest match id that has been stored or reserved."""

    def row(self, match_id: int) -> MatchRow | None:
        """Raises UnreadableMatch if it is damaged."""

    def rows(self, query: Query, on_damage: OnDamage = ...) -> list[MatchRow]: ...

    def events(self, match_id: int, start: int, limit: int | None = None) -> list[StoredEvent]: ...

    def tournament_events(self, start: int) -> list[bytes]: ...

    def close(self) -> None: ...
