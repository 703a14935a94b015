"""A player's time to move, which stands still while the journal cannot write."""

from collections.abc import Awaitable, Sequence
from typing import Any, Generic

from boardsvc.core.interfaces.journal import JournalFailure
from boardsvc.core.match import Decision, Match
from boardsvc.core.record import Event
from boardsvc.core.scheduling.tasks import Timer, spawn


class TurnClock(Generic[Event]):
    """Submits `on_timeout` to the match after `seconds`; 0 means never.

    `on_timeout` is not asked if the clock was started again or stopped meanwhile, so a move
    that is being committed as time runs out still counts.
    """

    def __init__(
        self, match: Match[Any, Event], seconds: float, on_timeout: Decision[Event]
    ) -> None:
        self._match = match
        self._seconds = seconds
        self._on_timeout = on_timeout
        self._timer = Timer(match.clock, self._check)
        self._deadline: float | None = None

    @property
    def running(self) -> bool:
        return self._deadline is not None

    @property
    def seconds_left(self) -> float | None:
        return None if self._deadline is None else max(self._deadline - self._playing_time(), 0)

    def allow(self, seconds: float) -> None:
        """Give that long from the next `start` on."""
        if seconds != self._seconds:
            self.stop()
            self._seconds = seconds

    def start(self) -> None:
        """Give the full time, from now."""
        if self._seconds:
            self._deadline = self._playing_time() + self._seconds
            if not self._timer.running:  # else it finds the new deadline when it fires
                self._timer.start(self._seconds)

    def pause(self) -> None:
        """Like `stop`, but cheaper if `start` follows soon."""
        self._deadline = None

    def stop(self) -> None:
        self._deadline = None
        self._timer.cancel()

    def _playing_time(self) -> float:
        return self._match.clock.seconds() - self._match.journal.downtime()

    def _check(self) -> None:
        if self._deadline is None:
            return
        left = self._deadline - self._playing_time()
        if not self._match.journal.writable:
            self._timer.start(max(left, 1))
        elif left > 0.001:
            self._timer.start(left)
        else:
            spawn(self._time_out())

    async def _time_out(self) -> None:
        def overdue() -> bool:
            return self.running and not self._timer.running

        def decide() -> Sequence[Event] | Awaitable[Sequence[Event]]:
            return self._on_timeout() if overdue() else []

        try:
            await self._match.submit(decide)
        except JournalFailure:
            # Nobody knows for how long the player's own move would have been refused.
            if overdue():
                self.start()
