"""What the journal asks of a database. Every call blocks, so none is made on the reactor."""

from collections.abc import Callable, Mapping, Sequence
from typing import Protocol, TypeAlias

from attrs import define, frozen

from boardsvc.core.interfaces.journal import Conflict, LeaseLost
from boardsvc.core.interfaces.rows import MatchRow, Query, StoredEvent
from boardsvc.core.record import UnreadableMatch

FORMAT_VERSION = 3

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
class Rewrite:
    """Change what was stored, to erase a name or correct a result. What is missing is ignored."""

    #: Of each that is finished, only the headline, winner and participants are stored.
    rows: Sequence[MatchRow]
    #: Each with its match's id. Only the body is stored.
    events: Sequence[tuple[int, StoredEvent]]
    tournament_events: Mapping[int, bytes]


@frozen
class RaiseRunTime:
    """Make `Store.run_time` at least this."""

    seconds: float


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
    Append
    | AppendTournamentEvents
    | Describe
    | Rewrite
    | RaiseRunTime
    | Postpone
    | Delete
    | ReserveIds
    | ReleaseIds
    | Probe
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

    def scrub(self) -> None:
        """Write the tables anew, so that their files keep nothing that was changed or deleted."""

    def run_time(self) -> float:
        """The seconds that servers have run on this journal, as far as they were counted."""

    def finished_by(self, run_time: float, after: int, limit: int) -> list[int]:
        """The ids above `after`, in order, of the matches that had finished by that run time."""

    def last_id(self) -> int:
        """The highest match id that has been stored or reserved."""

    def row(self, match_id: int) -> MatchRow | None:
        """Raises UnreadableMatch if it is damaged."""

    def rows(self, query: Query, on_damage: OnDamage = ...) -> list[MatchRow]: ...

    def events(self, match_id: int, start: int, limit: int | None = None) -> list[StoredEvent]: ...

    def all_events(self, after: tuple[int, int]) -> list[tuple[int, StoredEvent]]:
        """One page of every match's events with its id, in order, after that id and number."""

    def tournament_events(self, start: int) -> list[bytes]: ...

    def close(self) -> None: ...
