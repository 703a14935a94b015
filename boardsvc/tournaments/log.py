"""The stored events of players and tournaments, and the state that they give."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from typing import TypeAlias

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater
from twisted.logger import Logger

from boardsvc.core.interfaces.journal import IJournal
from boardsvc.core.match import CommitQueue
from boardsvc.tournaments import events
from boardsvc.tournaments.events import Event, Registered
from boardsvc.tournaments.state import State

#: It may take its time, as the state changes only between decisions.
Decision: TypeAlias = Callable[[State], Sequence[Event] | Awaitable[Sequence[Event]]]

COMMIT_ATTEMPTS = 10
EVENTS_A_STEP = 400

log = Logger()


class EventLog:
    """Events are numbered, so of two nodes that decide at once, one has to decide again."""

    def __init__(
        self, journal: IJournal, clock: IReactorTime, shared: bool, on_change: Callable[[], None]
    ) -> None:
        self.state = State()
        self._journal = journal
        self._clock = clock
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
        return Deferred.fromCoroutine(self._write_in_steps(decided))

    async def _write_in_steps(self, decided: Sequence[Event]) -> None:
        bodies: list[bytes] = []
        async for step in self._steps(decided):
            bodies += map(events.encode, decided[step])
        await self._journal.append_tournament_events(self.state.version, bodies)
        self._reading = True  # so that `catch_up` waits for the whole of a class list
        try:
            async for step in self._steps(decided):
                self._apply(bodies[step])
        finally:
            self._reading = False

    async def _steps(self, decided: Sequence[Event]) -> AsyncIterator[slice]:
        """Games go on between players of a long list, but never see half of a tournament."""
        for first in range(0, len(decided), EVENTS_A_STEP):
            if first and isinstance(decided[first - 1], Registered):
                await deferLater(self._clock, 0)
            yield slice(first, first + EVENTS_A_STEP)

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
