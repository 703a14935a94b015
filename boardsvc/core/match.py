"""One running game: each command is decided, committed and applied, in that order."""

from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from inspect import isawaitable
from random import Random
from typing import Any, Generic, TypeAlias, cast

from attrs import frozen
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.logger import Logger
from twisted.python.failure import Failure

from boardsvc.core.interfaces.journal import Conflict, IJournal, JournalFailure, LeaseLost
from boardsvc.core.interfaces.rows import MatchRow
from boardsvc.core.jsontext import JSONObject
from boardsvc.core.lifecycle import Phase, Stopped, StopReason
from boardsvc.core.record import Event, RecordFormat, State
from boardsvc.core.refusal import Refusal
from boardsvc.core.scheduling.tasks import spawn

#: Looks at the match as it is when its turn comes, changes nothing, and gives the events that
#: follow (perhaps none), or raises Refusal.
Decision: TypeAlias = Callable[[], Sequence[Event] | Awaitable[Sequence[Event]]]

COMMIT_ATTEMPTS = 3

log = Logger()


@frozen
class MatchContext(Generic[State, Event]):
    """What a roster hands to a match that it opens or loads."""

    record: RecordFormat[State, Event]
    journal: IJournal
    clock: IReactorTime
    random: Random
    row: MatchRow
    state: State
    recorded: bool
    publish: Callable[["Match[Any, Any]", Sequence[Any]], None]


class Match(Generic[State, Event]):
    """The base of every game's match. Subclasses add seats and deadlines.

    The match owns each command from `submit` on, so a client that goes away cannot stop one
    halfway. It is stored with its first event, unless it is not `recorded`.
    """

    def __init__(self, context: MatchContext[State, Event]) -> None:
        self.id = context.row.id
        self.record = context.record
        self.journal = context.journal
        self.clock = context.clock
        self.random = context.random
        self.recorded = context.recorded
        self.state = context.state
        self.row = context.row
        self.last_used = context.clock.seconds()
        self.lease_lost = False
        self._publish = context.publish
        self._commands: deque[tuple[Decision[Event], Deferred[Sequence[Event]]]] = deque()
        self._working = False
        self._in_doubt = False

    def announce(self, event: Event) -> None:
        """Tell the players of a committed event. `state` is as that event left it."""

    def release(self) -> None:
        """Cancel every timer: the match has finished, or is leaving memory."""

    def fill_with_bots(self) -> None:
        """Seat bots, as the operator asks."""
        raise Refusal("no-bots", f"a match of {self.record.kind} has no seat for a bot")

    def dismiss(self, refusal: Refusal) -> None:
        """Send the players away: the match goes on at another node."""

    @property
    def in_use(self) -> bool:
        """Whether something holds this object, such as a seated connection, so it must stay."""
        return False

    def view(self) -> JSONObject:
        return self.record.view(self.state)

    @property
    def phase(self) -> Phase:
        return self.record.phase(self.state)

    @property
    def busy(self) -> bool:
        """Whether a command is being decided or committed."""
        return bool(self._commands)

    def touch(self) -> None:
        """Count the match as used just now, as every command does."""
        self.last_used = self.clock.seconds()

    def submit(self, decide: Decision[Event]) -> Deferred[Sequence[Event]]:
        """Fire with the events once they are committed and announced, or fail with a Refusal.

        Cancelling only stops the waiting. The queue needs no limit of its own, as a connection
        has one command under way at a time.
        """
        outcome: Deferred[Sequence[Event]] = Deferred()
        self.touch()
        self._commands.append((decide, outcome))
        if not self._working:
            spawn(self._work())
        return outcome

    def insist(self, decide: Decision[Event]) -> None:
        """Submit a command of the server's own, waiting out any failure of the journal."""

        async def until_committed() -> None:
            while True:
                try:
                    await self.submit(decide)
                    return
                except LeaseLost:
                    return
                except JournalFailure:
                    await self.journal.when_writable()

        spawn(until_committed())

    def stop(self, reason: StopReason) -> Deferred[Sequence[Event]]:
        """End the match from outside its rules."""
        stopped = cast(Event, Stopped(reason))
        return self.submit(lambda: [] if self.phase is Phase.FINISHED else [stopped])

    async def catch_up(self) -> None:
        """Apply what other nodes have added to the record, once the commands before are over."""

        async def read() -> Sequence[Event]:
            await self._read_on()
            return []

        await self.submit(read)

    def lose_lease(self) -> None:
        """Give the match up, as another node has taken its lease."""
        self.lease_lost = True
        self.insist(list)

    async def _work(self) -> None:
        self._working = True
        while self._commands:
            decide, outcome = self._commands[0]
            result: Sequence[Event] | Failure
            try:
                result = await self._carry_out(decide)
            except Exception:
                result = Failure()
            self._commands.popleft()
            outcome.callback(result)
        self._working = False

    async def _carry_out(self, decide: Decision[Event]) -> Sequence[Event]:
        for _ in range(COMMIT_ATTEMPTS):
            if self.lease_lost and self.recorded:
                await self._step_down()
            if self._in_doubt:
                await self._read_on()
            decided = decide()
            events = await decided if isawaitable(decided) else decided
            try:
                if events:
                    await self._commit(events)
            except Conflict:
                continue
            except LeaseLost:
                self.lease_lost = True
                continue
            return events
        raise JournalFailure()

    async def _step_down(self) -> None:
        if self.record.resumable:
            self._publish(self, ())
            self.dismiss(LeaseLost())
            raise LeaseLost()
        # The other node has recorded it as interrupted. Only its players have yet to be told.
        self.recorded = self._in_doubt = False
        if self.phase is not Phase.FINISHED:
            await self._commit([cast(Event, Stopped(StopReason.INTERRUPTED))])
        self.stop(StopReason.INTERRUPTED)

    async def _commit(self, events: Sequence[Event]) -> None:
        # States are immutable, so working them out changes nothing yet. It gives the row, and
        # keeps an event that cannot be applied out of the journal.
        states = [self.state]
        for event in events:
            states.append(self.record.apply(states[-1], event))
        now = self.clock.seconds()
        row = self._row_after(events, states[-1], now)
        if self.recorded:
            first = self.row.event_count
            stored = [self.record.store(n, now, event) for n, event in enumerate(events, first)]
            # A commit that reports failure may still have reached the disk.
            self._in_doubt = True
            await self.journal.append(row, stored)
            self._in_doubt = False
        self._advance(row, events, states[1:])

    async def _read_on(self) -> None:
        while page := await self.journal.events(self.id, self.row.event_count):
            for stored in page:
                entry = self.record.restore(self.id, self.state, stored)
                row = self._row_after([entry.event], entry.state, entry.at)
                self._advance(row, [entry.event], [entry.state])
        self._in_doubt = False

    def _advance(self, row: MatchRow, events: Sequence[Event], states: Sequence[State]) -> None:
        self.row = row
        for event, self.state in zip(events, states, strict=True):
            with log.failuresHandled("Announcing an event of match {id} failed", id=self.id):
                self.announce(event)
        self._publish(self, events)

    def _row_after(self, events: Sequence[Event], state: State, now: float) -> MatchRow:
        phase = self.record.phase(state)
        summary = self.record.summary(state)
        live = phase is not Phase.FINISHED
        idle_limit = self.record.idle_limit(state) if live else None
        return MatchRow(
            id=self.id,
            kind=self.row.kind,
            phase=phase,
            started=self.row.started,
            updated=now,
            event_count=self.row.event_count + len(events),
            headline=summary.headline,
            winner=summary.winner,
            stopped=events[-1].reason if isinstance(events[-1], Stopped) else None,
            key=self.record.key(state) if live else None,
            expires=None if idle_limit is None else now + idle_limit,
            participants=self.record.participants(state),
        )
