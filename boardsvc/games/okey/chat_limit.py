"""How often each seat of a table may chat."""

from twisted.internet.interfaces import IReactorTime

from boardsvc.core.refusal import Refusal

BURST = 5
ONE_MORE_EVERY = 2.0


class ChatLimit:
    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._rested_at: dict[int, float] = {}

    def spend(self, seat: int) -> None:
        now = self._clock.seconds()
        rested_at = max(self._rested_at.get(seat, now), now) + ONE_MORE_EVERY
        if rested_at > now + BURST * ONE_MORE_EVERY:
            raise Refusal(
                "too-much-chat", f"after {BURST} lines, you may send one every {ONE_MORE_EVERY:g} s"
            )
        self._rested_at[seat] = rested_at
