"""One running game: each command is decided, committed and applied, in that order."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from random import Random
from typing import Any, Generic, cast

from attrs import frozen
from twisted.internet.defer import Deferred, succeed
from twisted.logger import Logger
from twisted.python.failure import Failure

from boardsvc.core.clock import IClock
from boardsvc.core.interfaces.journal import Conflict, IJournal, JournalFailure, LeaseLost
from boardsvc.core.interfaces.rows import MatchRow
from boardsvc.core.lifecycle import Phase, Stopped, StopReason
from boardsvc.core.match.commit_queue import COMMIT_ATTEMPTS, CommitQueue, Decision, OnRefusal
from boardsvc.core.record import Event, RecordFormat, State
from boardsvc.core.refusal import Refusal
from boardsvc.core.scheduling.tasks import spawn
from boardsvc.core.text.json import JSONObject

__all__ = ["COMMIT_ATTEMPTS", "CommitQueue", "Decision", "Match", "MatchContext"]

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

    # Over 30 attributes in its __dict__ slow each call of an object: by 7% of a move, in all.
    __slots__ = (
        "__dict__",
        "__weakref__",
        "_commit_queue",
        "_publish",
        "clock",
        "id",
        "journal",
        "last_used",
        "lease_lost",
        "random",
        "record",
        "recorded",
        "row",
        "state",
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
        self._commit_queue = CommitQueue(self._read_on, self._commit_events)

    def announce(self, event: Event) -> None:
        """Tell the players of a committed event. `state` is as that event left it."""

    def release(self) -> None:
        """Cancel every timer: the match has finished, or is leaving memory."""

    def fill_with_bots(self) -> None:
        """Seat bots, as the operator asks."""
        raise Refusal("no-bots", f"a match of {self.record.kind} has no seat for a bot")

    def seat_bot(self) -> None:
        """Seat one bot. In a game for two that is the same."""
        self.fill_with_bots()

    @property
    def takes_bots(self) -> bool:
        """Whether the operator's request for a bot would be accepted."""
        offered = type(self).fill_with_bots is not Match.fill_with_bots
        return offered and self.phase is not Phase.FINISHED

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
        return self._commit_queue.busy

    def touch(self) -> None:
        """Count the match as used just now, as every command does."""
        self.last_used = self.clock.seconds()

    def submit(self, decide: Decision[Event]) -> Deferred[Sequence[Event]]:
        """Fire with the events once they are committed and announced, or fail with a Refusal.

        Cancelling only stops the waiting. The queue needs no limit of its own, as a connection
        has one command under way at a time.
        """
        return self._submit_noting(decide)

    def _submit_noting(
        self, decide: Decision[Event], on_refusal: OnRefusal | None = None
    ) -> Deferred[Sequence[Event]]:
        self.last_used = self.clock.seconds()
        if self._commit_queue.closed:
            stale, self._commit_queue = (
                self._commit_queue.stale,
                CommitQueue(self._read_on, self._commit_events),
            )
            self._commit_queue.stale = stale
        return self._commit_queue.submit(decide, on_refusal)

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

    def leave_memory(self) -> None:
        """It is freed as soon as its last client lets go, without waiting for the collector."""
        self.release()
        self._commit_queue.close()

    def lose_lease(self) -> None:
        """Give the match up, as another node has taken its lease."""
        self.lease_lost = self._commit_queue.stale = True
        self.insist(list)  # so that the queue reads on now

    def _commit_events(self, events: Sequence[Event]) -> Deferred[None]:
        # States are immutable, so working them out changes nothing yet. It gives the row, and
        # keeps an event that cannot be applied out of the journal.
        state, now, states, stored = self.state, self.clock.date(), [], []
        for number, event in enumerate(events, self.row.event_count):
            state = self.record.apply(state, event)
            states.append(state)
            if self.recorded:
                stored.append(self.record.store(number, now, event))
        row = self._row_after(events, state, now)
        written = self.journal.append(row, stored) if self.recorded else succeed(None)
        return written.addCallbacks(self._advance, self._commit_failed, (row, events, states))

    def _commit_failed(self, failure: Failure) -> Failure:
        if not failure.check(LeaseLost):
            return failure
        self.lease_lost = True
        return Failure(Conflict())  # reading on finds what follows from that

    def _step_down(self) -> None:
        if self.record.can_resume(self.row):
            self._publish(self, ())
            self.dismiss(LeaseLost())
            raise LeaseLost()
        # The other node has recorded it as interrupted. Only its players have yet to be told.
        self.recorded = False
        if self.phase is not Phase.FINISHED:
            events = [cast(Event, Stopped(StopReason.INTERRUPTED))]
            state = self.record.apply(self.state, events[0])
            self._advance(None, self._row_after(events, state, self.clock.date()), events, [state])
        self.stop(StopReason.INTERRUPTED)

    async def _read_on(self) -> None:
        if self.lease_lost and self.recorded:
            self._step_down()
        while self.recorded and (page := await self.journal.events(self.id, self.row.event_count)):
            for stored in page:
                entry = self.record.restore(self.id, self.state, stored)
                row = self._row_after([entry.event], entry.state, entry.at)
                self._advance(None, row, [entry.event], [entry.state])

    def _advance(
        self, _: None, row: MatchRow, events: Sequence[Event], states: Sequence[State]
    ) -> None:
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
        return MatchRow(
            id=self.id,
            kind=self.row.kind,
            phase=phase,
            started=self.row.started,
            updated=now,
            event_count=self.row.event_count + len(events),
            headline=summary.headline,
            winner=summary.winner,
            stopped=stopped,
            key=self.record.key(state) if live else None,
            expires=None if idle_limit is None else now + idle_limit,
            participants=self.record.participants(state),
            second_key=self.record.second_key(state) if live else None,
        )
