"""Reading a stored match, event by event."""

from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any, Generic, Protocol

from attrs import evolve
from twisted.internet.defer import Deferred

from boardsvc.core.interfaces.journal import IJournal
from boardsvc.core.interfaces.rows import MatchRow, StoredEvent
from boardsvc.core.record import Entry, Event, RecordFormat, State, UnreadableMatch


class RecordReader(Generic[State, Event]):
    """A place in a stored match's record. Reading again gives what was added since."""

    def __init__(self, record: RecordFormat[State, Event], match_id: int) -> None:
        self._record = record
        self.match_id = match_id
        self.state = record.initial()
        self.count = 0

    def advance(self, stored: StoredEvent) -> Entry[State, Event]:
        if stored.number != self.count:
            raise UnreadableMatch(self.match_id, f"event {self.count} is missing")
        entry = self._record.restore(self.match_id, self.state, stored)
        self.state = entry.state
        self.count += 1
        return entry

    async def read(self, journal: IJournal) -> AsyncIterator[Entry[State, Event]]:
        while page := await journal.events(self.match_id, self.count):
            for stored in page:
                yield self.advance(stored)

    async def read_to_end(self, journal: IJournal) -> State:
        async for _ in self.read(journal):
            pass
        return self.state


class RowSource(Protocol):
    """As much of IJournal as `complete_row` needs."""

    def events(
        self, match_id: int, start: int, limit: int | None = None
    ) -> Deferred[list[StoredEvent]]: ...

    def describe(self, row: MatchRow) -> None: ...


async def complete_row(
    journal: RowSource, record: RecordFormat[Any, Any] | None, row: MatchRow
) -> MatchRow:
    """The row with its participants, and the headline that the game gives today.

    Only a row of format 1 lacks them. They are worked out from its events, and then stored, so
    that happens once. With no `record`, or with damaged events, it has no participants.
    """
    if row.participants is not None:
        return row
    if record is not None:
        with suppress(UnreadableMatch):
            state = await _state_of(journal, record, row)
            headline, participants = record.summary(state).headline, record.participants(state)
            completed = evolve(row, headline=headline, participants=participants)
            journal.describe(completed)
            return completed
    return evolve(row, participants=())


async def _state_of(journal: RowSource, record: RecordFormat[State, Any], row: MatchRow) -> State:
    """The state at that row. Of a bulky record only the first and last events are read."""
    reader = RecordReader(record, row.id)
    while reader.count < row.event_count:
        if record.bulky and reader.count:
            reader.count = row.event_count - 1
        page = await journal.events(row.id, reader.count, 1 if record.bulky else None)
        if not page:
            raise UnreadableMatch(row.id, "some of its events are missing")
        for stored in page[: row.event_count - reader.count]:
            reader.advance(stored)
    return reader.state
