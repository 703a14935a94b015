"""A bad network on purpose, so that a client's faults show on the desk and not in the hall."""

from collections import Counter, deque
from collections.abc import Callable, Iterable
from itertools import pairwise
from random import Random
from typing import Any

from twisted.internet.interfaces import IReactorTime
from zope.interface import directlyProvides, providedBy

from boardsvc.core.scheduling.tasks import Timer

MAX_CUTS = 3
JITTER = 0.01
STALL = 0.2  # well over the gap between two messages, so that the next one catches up
STALL_CHANCE = 0.2
MAX_HELD = 64 * 1024


class RoughTransport:
    """Stands in for a transport, and passes on what is written late and in other pieces.

    It holds at most MAX_HELD bytes, each for at most STALL seconds. So it limits no throughput,
    and flow control is left to the real transport.
    """

    def __init__(self, transport: Any, clock: IReactorTime, random: Random) -> None:
        directlyProvides(self, providedBy(transport))
        self._transport = transport
        self._clock = clock
        self._random = random
        self._packets: deque[tuple[float, bytearray]] = deque()  # with when each is due
        self._held = 0
        self._when_empty: list[Callable[[], None]] = []
        self._timer = Timer(clock, self._deliver)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)

    def write(self, data: bytes) -> None:
        now = self._clock.seconds()
        for delay, piece in self._cut(data):
            if self._packets and now + delay <= self._packets[-1][0]:
                self._packets[-1][1].extend(piece)
            else:
                self._packets.append((now + delay, bytearray(piece)))
        self._held += len(data)
        if self._held > MAX_HELD:
            everything = b"".join(packet for _, packet in self._packets)
            self.discard()
            self._transport.write(everything)
        if not self._timer.running:
            self._carry_on()

    def writeSequence(self, data: Iterable[bytes]) -> None:
        self.write(b"".join(data))

    def loseConnection(self) -> None:
        self._after_delivery(self._transport.loseConnection)

    def loseWriteConnection(self) -> None:
        self._after_delivery(self._transport.loseWriteConnection)

    def discard(self) -> None:
        """Forget what is held."""
        self._packets.clear()
        self._held = 0
        self._timer.cancel()

    def _cut(self, data: bytes) -> Iterable[tuple[float, bytes]]:
        """Pieces with their delays, which depend on the seed and the data but not on the time."""
        random, inside = self._random, range(1, len(data))
        cuts = random.sample(inside, min(random.randint(0, MAX_CUTS), len(inside)))
        pieces = [data[start:end] for start, end in pairwise([0, *sorted(cuts), len(data)])]
        longest = STALL if random.random() < STALL_CHANCE else JITTER
        return zip(sorted(random.uniform(0, longest) for _ in pieces), pieces, strict=True)

    def _after_delivery(self, hang_up: Callable[[], None]) -> None:
        if self._packets:
            self._when_empty.append(hang_up)
        else:
            hang_up()

    def _deliver(self) -> None:
        _, packet = self._packets.popleft()
        self._held -= len(packet)
        self._transport.write(bytes(packet))
        self._carry_on()

    def _carry_on(self) -> None:
        if self._packets:
            self._timer.start(max(self._packets[0][0] - self._clock.seconds(), 0))
        else:
            while self._when_empty:
                self._when_empty.pop(0)()


class RoughNetwork:
    """With a seed, the nth connection to a game's port is treated alike in every run."""

    def __init__(self, clock: IReactorTime, seed: int | None) -> None:
        self._clock = clock
        self._seed = seed
        self._connections: Counter[str] = Counter()

    def wrap(self, transport: Any, kind: str) -> RoughTransport:
        self._connections[kind] += 1
        seed = None if self._seed is None else f"{self._seed} {kind} {self._connections[kind]}"
        return RoughTransport(transport, self._clock, Random(seed))
