"""The stored events of players and tournaments, and the state that they give."""

from collections.abc import Callable, Sequence

from twisted.internet.defer import DeferredLock
from twisted.logger import Logger

from boardsvc.core.interfaces.journal import Conflict, IJournal, JournalFailure
from boardsvc.tournaments import events
from boardsvc.tournaments.events import Event
from boardsvc.tournaments.state import State

COMMIT_ATTEMPTS = 10

log = Logger()


class EventLog:
    """Events are numbered, so of two nodes that decide at once, one has to decide again."""

    def __init__(self, journal: IJournal, shared: bool, on_change: Callable[[], None]) -> None:
        self.state = State()
        self.count = 0
        #: Whether the journal may hold events that the state lacks, though no other node writes.
        self.behind = True
        self._journal = journal
        self._shared = shared
        self._on_change = on_change
        self._lock = DeferredLock()

    async def catch_up(self) -> None:
        if self.behind or self._shared:
            async with self._lock:
                await self._read_on()

    async def commit(self, decide: Callable[[State], Sequence[Event]]) -> Sequence[Event]:
        """Store and apply the events that `decide` gives. It may be asked more than once."""
        async with self._lock:
            for _ in range(COMMIT_ATTEMPTS):
                if self.behind or self._shared:
                    await self._read_on()
                if not (decided := decide(self.state)):
                    return decided
                bodies = [events.encode(event) for event in decided]
                self.behind = True  # a commit that reports failure may still have reached the disk
                try:
                    await self._journal.append_tournament_events(self.count, bodies)
                except Conflict:
                    continue
                self.behind = False
                self._apply(bodies)
                return decided
        raise JournalFailure()

    async def _read_on(self) -> None:
        while page := await self._journal.tournament_events(self.count):
            self._apply(page)
        self.behind = False

    def _apply(self, bodies: Sequence[bytes]) -> None:
        for body in bodies:
            try:
                self.state.apply(events.decode(body))
            # Damage can surface as any error, and its text could hold an address.
            except Exception:
                log.error("Tournament event {number} is damaged, and left out.", number=self.count)
            self.count += 1
        self._on_change()
