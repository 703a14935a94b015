"""A rate limit that allows a burst."""

from twisted.internet.interfaces import IReactorTime


class TokenBucket:
    """It holds `burst` tokens, and gains one `every` so many seconds."""

    __slots__ = ("_burst", "_clock", "_every", "_full_at")

    def __init__(self, clock: IReactorTime, burst: int, every: float) -> None:
        self._clock = clock
        self._burst = burst
        self._every = every
        self._full_at = float("-inf")

    @property
    def empty(self) -> bool:
        return self._full_at - self._clock.seconds() > (self._burst - 1) * self._every

    def take(self) -> bool:
        """Whether there was a token to take."""
        if self.empty:
            return False
        self._full_at = max(self._full_at, self._clock.seconds()) + self._every
        return True
