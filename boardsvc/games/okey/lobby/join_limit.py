"""A limit on failed joins, so that nobody can find a room by trying numbers."""

from twisted.internet.interfaces import IReactorTime

from boardsvc.core.refusal import Refusal

BURST = 20
FORGIVE_EVERY = 1.0
MAX_ADDRESSES = 10_000


class JoinLimit:
    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._forgiven_at: dict[str, float] = {}  # the address that failed longest ago is first

    def check(self, address: str) -> None:
        debt = self._forgiven_at.get(address, 0) - self._clock.seconds()
        if debt > (BURST - 1) * FORGIVE_EVERY:
            raise Refusal(
                "too-many-guesses",
                "too many joins from your address have failed; wait a second, and check game_id",
            )

    def failed(self, address: str) -> None:
        now = self._clock.seconds()
        self._forgiven_at[address] = max(self._forgiven_at.pop(address, now), now) + FORGIVE_EVERY
        if len(self._forgiven_at) > MAX_ADDRESSES:
            del self._forgiven_at[next(iter(self._forgiven_at))]
