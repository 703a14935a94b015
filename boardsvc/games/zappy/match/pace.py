"""How real time maps to ticks."""

import math

from boardsvc.core.refusal import Refusal

MAX_FREQ = 10_000

# A timer set for a tick may fire a rounding error before it.
SLACK_SECONDS = 1e-6


def checked_freq(freq: int) -> int:
    if not 1 <= freq <= MAX_FREQ:
        raise Refusal("freq-out-of-range", f"the frequency must be from 1 to {MAX_FREQ:,}")
    return freq


class Pace:
    """Ticks are counted from a fixed origin, so that late timers never add up."""

    def __init__(self, freq: int, now: float) -> None:
        self.freq = freq
        self._origin = now

    def tick_at(self, now: float) -> int:
        return math.floor((now - self._origin + SLACK_SECONDS) * self.freq)

    def time_of(self, tick: int) -> float:
        return self._origin + tick / self.freq

    def skip_to(self, tick: int, now: float) -> None:
        """Let `tick` begin now, be that early or late."""
        self._origin = now - tick / self.freq

    def change_freq(self, freq: int, now: float) -> None:
        """Go on from the same tick, and the same part of it, at another speed."""
        self._origin = now - (now - self._origin) * self.freq / freq
        self.freq = freq
