"""The rule of time: time in which the server could not serve is charged to nobody."""

from collections.abc import Awaitable, Callable, Sequence
from math import inf
from typing import Any, Generic

from boardsvc.core.clock import FROZEN_AFTER, IClock
from boardsvc.core.interfaces.journal import IJournal, JournalFailure
from boardsvc.core.match import Decision, Match
from boardsvc.core.record import Event
from boardsvc.core.scheduling.tasks import Timer, spawn


def playing_time(clock: IClock, journal: IJournal) -> float:
    """A steady clock that stands still while the journal cannot write."""
    return clock.seconds() - journal.downtime()


class Uptime:
    """For a span that began at a stored date, perhaps at another node.

    Where it cannot know, it counts time as down, so that no player is charged for it.
    """

    def __init__(self, clock: IClock, journal: IJournal) -> None:
        self._clock = clock
        self._journal = journal
        self._started = self.seconds()
        self._offset = clock.date() - self._started
        self._stepped = -inf

    def seconds(self) -> float:
        return playing_time(self._clock, self._journal)

    def since_step(self) -> float:
        """The playing time since the date was last seen to part from it, by a step, a sleep or an
        outage. It is infinite if that has not happened."""
        now = self.seconds()
        offset = self._clock.date() - now
        if abs(offset - self._offset) > FROZEN_AFTER:
            self._stepped = now
        self._offset = offset
        return now - self._stepped

    def since(self, date: float) -> float:
        """At most the playing time since that date. Nothing before this process started counts."""
        known = min(self.since_step(), self.seconds() - self._started)
        return max(min(self._clock.date() - date, known), 0)


class TurnClock(Generic[Event]):
    """Submits `on_timeout` to the match after `seconds` of playing time; 0 means never.

    `on_timeout` is not asked if the clock was started again or stopped meanwhile, so a move
    that is being committed as time runs out still counts.
    """

    def __init__(
        self, match: Match[Any, Event], seconds: float, on_timeout: Decision[Event]
    ) -> None:
        self._clock, self._journal = match.clock, match.journal
        self._submit: Callable[[Decision[Event]], Awaitable[object]] | None = match.submit
        self._seconds = seconds
        self._on_timeout = on_timeout
        self._timer = Timer(match.clock, self._check)
        self._deadline: float | None = None
        self._kept: float | None = None  # the time that is left, while it is paused

    @property
    def running(self) -> bool:
        return self._deadline is not None

    @property
    def seconds_left(self) -> float | None:
        return (
            self._kept
            if self._deadline is None
            else max(self._deadline - playing_time(self._clock, self._journal), 0)
        )

    def start(self, seconds: float | None = None) -> None:
        """Give the full time, from now. `seconds` changes what that is."""
        if seconds is not None and seconds != self._seconds:
            self.stop()
            self._seconds = seconds
        if self._seconds:
            self._run_for(self._seconds)

    def pause(self) -> None:
        left = self.seconds_left
        self.stop()
        self._kept = left

    def resume(self) -> None:
        """Go on with the time that was left at the `pause`."""
        if self._kept is not None:
            self._run_for(self._kept)

    def stop(self) -> None:
        self._deadline = self._kept = None
        self._timer.cancel()

    def close(self) -> None:
        """Stop it for good, and let go of the match, which refers back to it."""
        self.stop()
        self._timer.close()
        self._seconds = 0
        self._on_timeout = list
        self._submit = None

    def _run_for(self, seconds: float) -> None:
        self._deadline, self._kept = playing_time(self._clock, self._journal) + seconds, None
        if not self._timer.running:  # else it finds the new deadline when it fires
            self._timer.start(seconds)

    def _check(self) -> None:
        if self._deadline is None:
            return
        left = self._deadline - playing_time(self._clock, self._journal)
        if not self._journal.writable:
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
            if self._submit is not None:
                await self._submit(decide)
        except JournalFailure:
            # Nobody knows for how long the player's own move would have been refused.
            if overdue():
                self.start()
