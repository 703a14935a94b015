"""The connection to the watched server, on which we are a GUI."""

from collections.abc import Iterator
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.internet.protocol import connectionDone
from twisted.internet.task import deferLater
from twisted.protocols.basic import LineOnlyReceiver
from twisted.python.failure import Failure

from boardsvc.lab.watch.stream import FilteredStream

STEP_SECONDS = 0.25
GREETING_SECONDS = 10.0
MAP_EVERY = 4  # polls


class NotZappy(Exception):
    """The server does not speak the GUI wire; says how that showed."""


class Upstream(LineOnlyReceiver):
    """It asks as little as it can, and one thing at a time, since a request may crash a server."""

    delimiter = b"\n"
    MAX_LENGTH = 1 << 16
    transport: Any

    def __init__(self, clock: IReactorTime, stream: FilteredStream) -> None:
        self.closed = False
        self._clock = clock
        self._stream = stream
        self._greeted = False
        self._backed_up = False

    def connectionMade(self) -> None:
        self.transport.registerProducer(self, True)

    def pauseProducing(self) -> None:
        """The server has stopped reading, so more requests would only pile up."""
        self._backed_up = True

    def resumeProducing(self) -> None:
        self._backed_up = False

    stopProducing = pauseProducing

    def lineReceived(self, line: bytes) -> None:
        if not self._greeted:  # in whichever language
            self._greeted = True
            self.sendLine(b"GRAPHIC")
        elif line.strip() and not self._stream.world.winner:
            self._stream.take(line.decode("latin-1"))

    def lineLengthExceeded(self, line: bytes) -> None:
        self._stream.flag(line[:40].decode("latin-1"), f"it is over {self.MAX_LENGTH:,} bytes long")
        self.transport.abortConnection()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self.closed = True

    async def learn_the_world(self) -> None:
        """Ask for whatever a new GUI needs and was not told. Raises NotZappy."""
        seen, deadline = self._stream.world, self._clock.seconds() + GREETING_SECONDS
        asked: set[str] = set()
        while not self.closed and self._clock.seconds() < deadline:
            was_greeted = self._greeted
            await self._step()
            known = {
                "msz": seen.size,
                "tna": seen.teams,
                "sgt": seen.freq,
                "mct": seen.size and len(seen.tiles) >= seen.size[0] * seen.size[1],
            }
            missing = [request for request in known if not known[request] and request not in asked]
            if seen.size and not missing:
                return
            if was_greeted and missing and (seen.size or missing[0] == "msz"):
                asked.add(missing[0])
                self.sendLine(missing[0].encode())
        if not seen.size:
            ending = "before it hung up" if self.closed else f"in {GREETING_SECONDS:.0f} s"
            raise NotZappy(f"it sent no {'`msz X Y`' if self._greeted else 'greeting'} {ending}")

    async def follow(self, poll: bool) -> None:
        """Until the connection ends, which may be long after a team has won."""
        polls = 0
        while not self.closed:
            if poll and not (self._backed_up or self._stream.world.winner):
                self.transport.write("".join(self._requests(polls)).encode())
            polls += 1
            await self._step()

    def _requests(self, polls: int) -> Iterator[str]:
        names = ("ppo",) if polls % MAP_EVERY else ("ppo", "plv", "pin")
        for number in self._stream.world.players:
            yield from (f"{name} {self._stream.prefix}{number}\n" for name in names)
        if not polls % MAP_EVERY:
            yield "mct\n"

    def _step(self) -> Deferred[None]:
        return deferLater(self._clock, STEP_SECONDS)
