"""A limit on wrong guesses from one address, so that nobody can find a secret by trying."""

from twisted.internet.interfaces import IReactorTime

from boardsvc.core.refusal import Refusal

BURST = 20
FORGIVE_EVERY = 1.0
MAX_ADDRESSES = 10_000


class GuessLimit:
    def __init__(self, clock: IReactorTime, reason: str) -> None:
        self._clock = clock
        self._reason = reason
        self._forgiven_at: dict[str, float] = {}  # the address that failed longest ago is first

    def check(self, address: str) -> None:
        debt = self._forgiven_at.get(address, 0) - self._clock.seconds()
        if debt > (BURST - 1) * FORGIVE_EVERY:
            raise Refusal("too-many-guesses", self._reason)

    def failed(self, address: str) -> None:
        now = self._clock.seconds()
        self._forgiven_at[address] = max(self._forgiven_at.pop(address, now), now) + FORGIVE_EVERY
        if len(self._forgiven_at) > MAX_ADDRESSES:
            del self._forgiven_at[next(iter(self._forgiven_at))]
