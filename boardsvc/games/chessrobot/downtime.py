"""How much of the time since some moment the server could have taken a move."""

from collections import deque

from twisted.internet.interfaces import IReactorTime

from boardsvc.core.interfaces.journal import IJournal

READINGS_KEPT = 100


class Downtime:
    """Where it cannot know, it counts time as down, so that no player is charged for it.

    So nothing before this process started counts: nobody knows when the last one died.
    """

    def __init__(self, clock: IReactorTime, journal: IJournal) -> None:
        self._clock = clock
        self._journal = journal
        self._started = clock.seconds()
        # When the journal's total of downtime was seen to have grown, and to what.
        self._readings = deque([(self._started, 0.0)], maxlen=READINGS_KEPT)

    def uptime_since(self, moment: float) -> float:
        now, total = self._clock.seconds(), self._journal.downtime()
        if total > self._readings[-1][1]:
            self._readings.append((now, total))
        earlier = next((then for at, then in reversed(self._readings) if at <= moment), 0.0)
        return max(now - max(moment, self._started) - (total - earlier), 0.0)
