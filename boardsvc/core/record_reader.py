"""Reading a stored match, event by event."""

from collections.abc import AsyncIterator
from typing import Generic

from boardsvc.core.interfaces.journal import IJournal
from boardsvc.core.interfaces.rows import StoredEvent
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
