"""One running game: each command is decided, committed and applied, in that order."""

from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from random import Random
from typing import Any, Generic, TypeAlias, cast

from attrs import frozen
from twisted.internet.defer import Deferred, ensureDeferred
from twisted.logger import Logger
from twisted.python.failure import Failure

from boardsvc.core.clock import IClock
from boardsvc.core.interfaces.journal import Conflict, IJournal, JournalFailure, LeaseLost
from boardsvc.core.interfaces.rows import MatchRow
from boardsvc.core.lifecycle import Phase, Stopped, StopReason
from boardsvc.core.record import Event, RecordFormat, State
from boardsvc.core.refusal import Refusal
from boardsvc.core.scheduling.tasks import spawn
from boardsvc.core.text.json import JSONObject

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
    clock: IClock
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

    # With over 30 attributes in its __dict__, an object is larger and each of its calls slower.
    __slots__ = (
        *("__attempts", "__dict__", "__looping", "__weakref__", "_commands", "_in_doubt"),
        *("clock", "id", "journal", "last_used", "random", "record", "row", "state"),
    )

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
        self.__looping = False
        self.__attempts = 0  # at the first command, if it is under way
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
        self.__work()
        return outcome

    def insist(self, decide: Decision[Event]) -> None:
        """Submit a command of the server's own, waiting out any failure of the journal."""

        async def until_written() -> None:
            with suppress(LeaseLost):
                await self.submit_until_written(decide)

        spawn(until_written())

    async def submit_until_written(self, decide: Decision[Event]) -> None:
        """Like `insist`, for a caller that waits. It may raise LeaseLost."""
        while True:
            try:
                await self.submit(decide)
                return
            except LeaseLost:
                raise
            except JournalFailure:
                await self.journal.when_writable()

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
        self.insist(lambda: ())  # an empty command, so that the queue notices

    # Every move takes the steps from here to `__finish`. They are callbacks, as in Twisted a
    # coroutine costs as much as the rest of a move. Two underscores keep them from a plugin's own.

    def __work(self) -> None:
        """Carry out commands until one has to wait."""
        if self.__looping:
            return
        self.__looping = True
        while self._commands and not self.__attempts:
            self.__decide()
        self.__looping = False

    def __decide(self) -> None:
        self.__attempts += 1
        decide = self._commands[0][0]
        try:
            decided = self.__decide_later(decide) if self._in_doubt or self.lease_lost else decide()
        except Exception:
            self.__finish(Failure())
            return
        if isinstance(decided, list) or not isinstance(decided, Awaitable):
            self.__commit(decided)
        else:
            ensureDeferred(_wait_for(decided)).addCallbacks(self.__commit, self.__finish)

    async def __decide_later(self, decide: Decision[Event]) -> Sequence[Event]:
        if self.lease_lost and self.recorded:
            self._step_down()
        if self._in_doubt:
            await self._read_on()
        decided = decide()
        return await decided if isinstance(decided, Awaitable) else decided

    def __commit(self, events: Sequence[Event]) -> None:
        if not events:
            self.__finish(events)
            return
        try:
            # States are immutable, so working them out changes nothing yet. It gives the row, and
            # keeps an event that cannot be applied out of the journal.
            state, now = self.state, self.clock.seconds()
            states = [state := self.record.apply(state, event) for event in events]
            row = self._row_after(events, state, now)
            written = self.__append(row, events) if self.recorded else None
        except Exception:
            self.__finish(Failure())
            return
        if written is None:
            self.__committed(None, row, events, states)
        else:
            written.addCallbacks(self.__committed, self.__not_committed, (row, events, states))

    def __append(self, row: MatchRow, events: Sequence[Event]) -> Deferred[None]:
        numbered = enumerate(events, self.row.event_count)
        stored = [self.record.store(number, row.updated, event) for number, event in numbered]
        self._in_doubt = True  # a commit that reports failure may still have reached the disk
        return self.journal.append(row, stored)

    def __committed(
        self, _: None, row: MatchRow, events: Sequence[Event], states: Sequence[State]
    ) -> None:
        self._in_doubt = False
        try:
            self._advance(row, events, states)
        except Exception:
            self.__finish(Failure())
        else:
            self.__finish(events)

    def __not_committed(self, failure: Failure) -> None:
        if failure.check(LeaseLost):
            self.lease_lost = True
        if not failure.check(Conflict, LeaseLost):
            self.__finish(failure)
        elif self.__attempts < COMMIT_ATTEMPTS:
            self.__decide()
        else:
            self.__finish(Failure(JournalFailure()))

    def __finish(self, result: Sequence[Event] | Failure) -> None:
        _, outcome = self._commands.popleft()
        outcome.callback(result)
        self.__attempts = 0
        if self._commands:
            self.__work()

    def _step_down(self) -> None:
        if self.record.can_resume(self.row):
            self._publish(self, ())
            self.dismiss(LeaseLost())
            raise LeaseLost()
        # The other node has recorded it as interrupted. Only its players have yet to be told.
        self.recorded = self._in_doubt = False
        if self.phase is not Phase.FINISHED:
            events = [cast(Event, Stopped(StopReason.INTERRUPTED))]
            state = self.record.apply(self.state, events[0])
            self._advance(self._row_after(events, state, self.clock.seconds()), events, [state])
        self.stop(StopReason.INTERRUPTED)

    async def _read_on(self) -> None:
        while page := await self.journal.events(self.id, self.row.event_count):
            for stored in page:
                entry = self.record.restore(self.id, self.state, stored)
                row = self._row_after([entry.event], entry.state, entry.at)
                self._advance(row, [entry.event], [entry.state])
        self._in_doubt = False

    def _advance(self, row: MatchRow, events: Sequence[Event], states: Sequence[State]) -> None:
        self.row = row
        for event, state in zip(events, states, strict=True):
            self.state = state
            try:
                self.announce(event)
            except Exception:
                log.failure("Announcing an event of match {id} failed", id=self.id)
        self._publish(self, events)

    def _row_after(self, events: Sequence[Event], state: State, now: float) -> MatchRow:
        phase = self.record.phase(state)
        summary = self.record.summary(state)
        live = phase is not Phase.FINISHED
        idle_limit = self.record.idle_limit(state) if live else None
        stopped = events[-1].reason if isinstance(events[-1], Stopped) else None
        return MatchRow(  # by position, as names would double what this costs each move
            self.id,
            self.row.kind,
            phase,
            self.row.started,
            now,
            self.row.event_count + len(events),
            summary.headline,
            summary.winner,
            stopped,
            self.record.key(state) if live else None,
            None if idle_limit is None else now + idle_limit,
            self.record.participants(state),
            self.record.second_key(state) if live else None,
        )


async def _wait_for(decided: Awaitable[Sequence[Event]]) -> Sequence[Event]:
    return await decided
