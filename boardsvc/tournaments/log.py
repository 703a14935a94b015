"""The stored events of players and tournaments, and the state that they give."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TypeAlias

from twisted.internet.defer import Deferred
from twisted.logger import Logger

from boardsvc.core.interfaces.journal import IJournal
from boardsvc.core.match import CommitQueue
from boardsvc.tournaments import events
from boardsvc.tournaments.events import Event
from boardsvc.tournaments.state import State

#: It may take its time, as the state changes only between decisions.
Decision: TypeAlias = Callable[[State], Sequence[Event] | Awaitable[Sequence[Event]]]

COMMIT_ATTEMPTS = 10

log = Logger()


class EventLog:
    """Events are numbered, so of two nodes that decide at once, one has to decide again."""

    def __init__(self, journal: IJournal, shared: bool, on_change: Callable[[], None]) -> None:
        self.state = State()
        self._journal = journal
        self._shared = shared
        self._on_change = on_change
        self._queue = CommitQueue[Event](self._read_on, self._write, COMMIT_ATTEMPTS)
        self._queue.stale = True
        self._reading = False

    @property
    def behind(self) -> bool:
        """Whether the journal may hold events that the state lacks."""
        return self._shared or self._queue.stale or self._reading

    async def catch_up(self) -> None:
        if self.behind:
            await self.commit(lambda _: [])

    def commit(self, decide: Decision) -> Deferred[Sequence[Event]]:
        """Store and apply the events that `decide` gives. It may be asked more than once."""
        self._queue.stale |= self._shared
        return self._queue.submit(lambda: decide(self.state))

    def _write(self, decided: Sequence[Event]) -> Deferred[None]:
        bodies = [events.encode(event) for event in decided]
        written = self._journal.append_tournament_events(self.state.version, bodies)
        return written.addCallback(lambda _: self._apply(bodies))

    async def _read_on(self) -> None:
        self._reading = True
        try:
            while page := await self._journal.tournament_events(self.state.version):
                self._apply(page)
        finally:
            self._reading = False

    def _apply(self, bodies: Sequence[bytes]) -> None:
        for number, body in enumerate(bodies, self.state.version):
            self.state.version = number + 1
            try:
                self.state.apply(events.decode(body))
            # Damage can surface as any error, and its text could hold an address.
            except Exception:
                log.error("Tournament event {number} is damaged, and left out.", number=number)
        self._on_change()
