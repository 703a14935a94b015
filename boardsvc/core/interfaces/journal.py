"""What matches ask of storage. `boardsvc.storage` provides it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from zope.interface import Attribute, Interface

from boardsvc.core.interfaces.rows import MatchRow, Query, StoredEvent
from boardsvc.core.refusal import Unavailable

if TYPE_CHECKING:  # so that `boardsvc.envs` can use a store without Twisted
    from twisted.internet.defer import Deferred


class JournalFailure(Unavailable):
    """The journal could not be written or read just now."""

    def __init__(self, action: str = "save") -> None:
        super().__init__(
            "journal-failure", f"the server cannot {action} games right now; try again shortly"
        )


class LeaseLost(JournalFailure):
    """Another node has taken the match over, and the journal takes its events from no other."""

    def __init__(self) -> None:
        Unavailable.__init__(self, "moved", "this game has moved to another node; join it again")


class Conflict(Exception):
    """The journal already holds an event of that number: the writer's state is out of date."""


class IJournal(Interface):
    """Matches and their numbered events. Any call may fail with JournalFailure."""

    writable: bool = Attribute("False from a failed write until writing works again.")

    def next_id() -> int:
        """A match id above every id ever given out, stored or not."""

    def append(row: MatchRow, events: Sequence[StoredEvent]) -> Deferred[None]:
        """Fire once `events` and the match's new `row` are on disk, or fail with Conflict or
        LeaseLost."""

    def describe(row: MatchRow) -> None:
        """Store the headline and participants that were worked out for a row of format 1."""

    def rewrite(
        rows: Sequence[MatchRow] = (),
        events: Sequence[tuple[int, StoredEvent]] = (),
        tournament_events: Mapping[int, bytes] | None = None,
    ) -> Deferred[None]:
        """In one transaction, replace the headline, winner and participants of those finished
        matches, and the bodies of those events. What is missing is ignored."""

    def scrub() -> Deferred[None]:
        """Leave nothing that was rewritten or deleted in the files. Moves wait meanwhile."""

    def find_events(
        containing: bytes, after: tuple[int, int] = (0, 0)
    ) -> Deferred[list[tuple[int, StoredEvent]]]:
        """The next events with those bytes, by match id and number; empty past the end."""

    def postpone(match_id: int, expires: float) -> Deferred[None]:
        """Set when an unfinished match expires."""

    def delete(match_id: int) -> Deferred[None]:
        """Forget a match and its events."""

    def row(match_id: int) -> Deferred[MatchRow | None]:
        """It fails with UnreadableMatch if the row is damaged."""

    def rows(query: Query) -> Deferred[list[MatchRow]]:
        """Damaged rows are left out."""

    def events(match_id: int, start: int, limit: int | None = None) -> Deferred[list[StoredEvent]]:
        """One page of events from number `start` on; empty past the end."""

    def append_tournament_events(first: int, bodies: Sequence[bytes]) -> Deferred[None]:
        """Fire once all these JSON bodies are on disk, numbered from `first`, or fail with
        Conflict if one of the numbers is taken."""

    def tournament_events(start: int) -> Deferred[list[bytes]]:
        """One page of those bodies from number `start` on; empty past the end."""

    def downtime() -> float:
        """For how many seconds, in all, the journal has not been writable."""

    def when_writable() -> Deferred[None]: ...
