"""Commands that are decided, committed and applied, one at a time."""

from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeAlias, TypeVar, cast

from twisted.internet.defer import Deferred, ensureDeferred
from twisted.python.failure import Failure

from boardsvc.core.interfaces.journal import Conflict, JournalFailure
from boardsvc.core.refusal import Refusal

Event = TypeVar("Event")

#: Looks at the state as it is when its turn comes, changes nothing, and gives the events that
#: follow (perhaps none), or raises Refusal.
Decision: TypeAlias = Callable[[], Sequence[Event] | Awaitable[Sequence[Event]]]

OnRefusal: TypeAlias = Callable[[Refusal], None]

COMMIT_ATTEMPTS = 3


class CommitQueue(Generic[Event]):
    """`commit` writes events and then applies them. `read_on` applies what others have written.

    A commit that fails with Conflict is decided again. However many commands end at once, the
    stack does not grow.
    """

    def __init__(
        self,
        read_on: Callable[[], Awaitable[object]],
        commit: Callable[[Sequence[Event]], Deferred[None]],
        attempts: int = COMMIT_ATTEMPTS,
    ) -> None:
        #: Whether the journal may hold events that the state lacks, so that `read_on` comes first.
        self.stale = False
        self._read_on = read_on
        self._commit = commit
        self._most_attempts = attempts
        self._commands: deque[
            tuple[Decision[Event], OnRefusal | None, Deferred[Sequence[Event]]]
        ] = deque()
        self._attempts = 0  # at the first command, if it is under way
        self._looping = False
        self._closing = self.closed = False

    @property
    def busy(self) -> bool:
        return bool(self._commands)

    def submit(
        self, decide: Decision[Event], on_refusal: OnRefusal | None = None
    ) -> Deferred[Sequence[Event]]:
        """Fire with the events once they are applied. Cancelling only stops the waiting.

        `on_refusal` may note a refusal, which a decision itself may not.
        """
        outcome: Deferred[Sequence[Event]] = Deferred()
        self._commands.append((decide, on_refusal, outcome))
        self._work()
        return outcome

    def close(self) -> None:
        """Once it is idle, let go of `read_on` and `commit`, which refer back to its owner."""
        self._closing = True
        if not (self._commands or self.closed):
            self.closed = True
            del self._read_on, self._commit

    # These are callbacks, as one coroutine in their place adds 5% to the instructions of a move.

    def _work(self) -> None:
        """Carry out commands until one has to wait."""
        if self._looping:
            return
        self._looping = True
        while self._commands and not self._attempts:
            self._decide()
        self._looping = False

    def _decide(self) -> None:
        self._attempts += 1
        decide = self._commands[0][0]
        try:
            decided = self._read_and_decide(decide) if self.stale else decide()
        except Exception:
            self._finish(Failure())
            return
        if isinstance(decided, list) or not isinstance(decided, Awaitable):
            self._write(decided)
        else:
            later = ensureDeferred(cast("Deferred[Sequence[Event]]", decided))
            later.addCallbacks(self._write, self._finish)

    async def _read_and_decide(self, decide: Decision[Event]) -> Sequence[Event]:
        self.stale = False  # first, as it may be set again meanwhile
        try:
            await self._read_on()
        except Exception:
            self.stale = True
            raise
        decided = decide()
        return await decided if isinstance(decided, Awaitable) else decided

    def _write(self, events: Sequence[Event]) -> None:
        if not events:
            self._finish(events)
            return
        try:
            written = self._commit(events)
        except Exception:
            self._finish(Failure())
        else:
            written.addCallbacks(lambda _: self._finish(events), self._not_written)

    def _not_written(self, failure: Failure) -> None:
        self.stale = True  # a commit that reports failure may still have reached the disk
        if not failure.check(Conflict):
            self._finish(failure)
        elif self._attempts < self._most_attempts:
            self._decide()
        else:
            self._finish(Failure(JournalFailure()))

    def _finish(self, result: Sequence[Event] | Failure) -> None:
        _, on_refusal, outcome = self._commands.popleft()
        if on_refusal and isinstance(result, Failure) and isinstance(result.value, Refusal):
            on_refusal(result.value)
        outcome.callback(result)
        self._attempts = 0
        if self._commands:
            self._work()
        elif self._closing:
            self.close()
