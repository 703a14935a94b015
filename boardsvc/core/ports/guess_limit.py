"""A limit on wrong guesses from one address, so that nobody can find a secret by trying."""

from twisted.internet.interfaces import IReactorTime

from boardsvc.core.ports.token_bucket import TokenBucket
from boardsvc.core.refusal import Refusal

BURST = 20
FORGIVE_EVERY = 1.0
MAX_ADDRESSES = 10_000


class GuessLimit:
    def __init__(self, clock: IReactorTime, reason: str) -> None:
        self._clock = clock
        self._reason = reason
        self._buckets: dict[str, TokenBucket] = {}  # the address that failed longest ago is first

    def check(self, address: str) -> None:
        if address in self._buckets and self._buckets[address].empty:
            raise Refusal("too-many-guesses", self._reason)

    def failed(self, address: str) -> None:
        bucket = self._buckets.pop(address, None) or TokenBucket(self._clock, BURST, FORGIVE_EVERY)
        self._buckets[address] = bucket
        bucket.take()
        if len(self._buckets) > MAX_ADDRESSES:
            del self._buckets[next(iter(self._buckets))]
