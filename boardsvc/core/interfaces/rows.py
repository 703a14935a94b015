"""The values that go into the journal, and come out of it."""

from attrs import define, frozen

from boardsvc.core.lifecycle import Phase

MAX_MATCH_ID = 2**53 - 1  # the largest that JavaScript reads exactly


@frozen
class Participant:
    """Who had one seat of a match. It is public, so `name` is never a secret or an address."""

    seat: str
    name: str
    bot: bool = False
    #: 1 for a win, 0.5 for a draw, 0 for a loss; None until the end, and in a stopped match.
    score: float | None = None
    #: The id of the registered player, if the client proved to be one. It is not shown.
    player: int | None = None
    #: Whether the operator set its score, in place of the one that the record gives.
    ruled: bool = False


# Rows and events are made for every move, and a frozen class takes four times as long to make.
# Treat them as frozen: use `evolve`.
@define
class MatchRow:
    """What is known of a match without reading its events. Only its keys are secret."""

    id: int
    kind: str
    phase: Phase
    started: float
    updated: float
    event_count: int
    headline: str
    winner: str | None = None
    stopped: str | None = None
    key: str | None = None
    expires: float | None = None
    #: None in a row of format 1. `record_reader.complete_row` finds them in its events.
    participants: tuple[Participant, ...] | None = None
    #: Finds the match as `key` does, for a game that two clients come back to by their own keys.
    second_key: str | None = None


@define
class StoredEvent:
    number: int  # from 0
    at: float
    version: int  # of its game's record format
    body: bytes  # JSON


@frozen
class Query:
    """Matches that meet every condition given, newest first."""

    kind: str | None = None
    phase: Phase | None = None
    key: str | None = None  # the match's key, or its second
    before: int | None = None
    expired_by: float | None = None
    updated_before: float | None = None
    limit: int | None = None
    unleased: bool = False  # no node that is running holds its lease
    name: str | None = None  # part of a participant's name, in any case
    #: No index can find a `name`, so it is looked for among this many of the newest matches only.
    search_depth: int | None = 50_000
