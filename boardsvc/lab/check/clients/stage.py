"""One attempt at one check of a client: the client, and the connections that it makes."""

from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Sequence
from itertools import count, pairwise
from string import ascii_uppercase
from typing import Any, TypeVar

from attrs import frozen
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IAddress
from twisted.internet.protocol import Factory

from boardsvc.lab.check.attempt import (
    EXIT_SECONDS,
    POLL_SECONDS,
    SETTLE_SECONDS,
    WORK_SECONDS,
    Attempt,
)
from boardsvc.lab.check.clients.targets import Client, Target
from boardsvc.lab.check.connection import Conversation
from boardsvc.lab.check.transcript import Transcript
from boardsvc.lab.check.verdicts import NO_START, Crash, Failure, HungUp, Silence
from boardsvc.lab.common.process import Exit
from boardsvc.lab.common.waiting import News

T = TypeVar("T")
C = TypeVar("C", bound=Conversation)

START_SECONDS = 30.0  # for a program that is at work
GAP = 0.05  # between two messages, as our server leaves by default
PIECE_GAP = 0.01
SHORT = 48  # bytes of a message that is cut into single ones
MAX_CONNECTIONS = 64


@frozen
class Setup:
    target: Target
    reactor: Any
    patience: float
    like: str | None = None
    #: The flags of our server under which the client is known to work.
    dialect: str = ""


class NeverCame(Failure):
    def __init__(self, got: str) -> None:
        super().__init__("a connection to the given port", got, cause=NO_START)


class Stage(Attempt):
    client: Client

    def __init__(self, setup: Setup, patience: float) -> None:
        super().__init__(setup.reactor, patience, setup.like)
        self.reactor = setup.reactor
        self.dialect = setup.dialect
        self.fresh = setup.target.fresh
        self.news = News(self.clock)
        #: Called in the end, after the client has been stopped.
        self.clean_ups: list[Callable[[], Coroutine[Deferred[Any], Any, None]]] = []
        #: Called before a device is hung up on, to leave it ready for the next check.
        self.farewell: Callable[[], Awaitable[None]] | None = None
        self._target = setup.target
        self._started = False
        self._connections: list[Conversation] = []
        self._arrivals: deque[Any] = deque()
        self._labels = (f"{letter}{lap or ''}" for lap in count() for letter in ascii_uppercase)

    async def start(self, factory: Factory) -> None:
        """Start the client afresh, or wait for a device's next connection."""
        await self._stop()
        self.client = await self._target.start(factory, self.news.wake)
        self._started = True
        self.transcript.add(self.client.origin)
        self.transcript.last_input = ""

    async def meet(self, kind: type[C], on_arrival: Callable[[C], object] | None = None) -> C:
        """Start the client, and return its first connection.

        Later ones are kept for `next_arrival`, unless every one is passed to `on_arrival`.
        """
        await self.start(_Door(lambda: self._admit(kind, on_arrival)))
        await self.await_first_sign(lambda: self._arrivals or None)
        connection: C = self._arrivals.popleft()
        return connection

    async def next_arrival(self, seconds: float) -> Any:
        """The client's next connection, or None."""
        if await self.news.within(
            seconds, lambda: self._arrivals or None, lambda: self.client.exit
        ):
            return self._arrivals.popleft()
        return None

    async def await_first_sign(self, find: Callable[[], T | None]) -> None:
        began = self.clock.seconds()
        if await self.await_work(find) is None:
            self.note_last_words()
            exit, waited = self.client.exit, self.clock.seconds() - began
            raise NeverCame(f"the client {exit}" if exit else f"none in {waited:.0f} s")

    async def await_work(self, find: Callable[[], T | None]) -> T | None:
        """What `find` gives, once it does. A program is starting for as long as it works."""
        deadline, before = self.clock.seconds() + self.patience, None
        while (found := await self.news.within(WORK_SECONDS, find, self.has_failed)) is None:
            usage = self.client.usage()
            is_idle = usage == before and not usage.runnable
            if self.has_failed() or self.clock.seconds() > deadline + START_SECONDS * (not is_idle):
                break
            before = usage
        return found

    async def await_exit(self, seconds: float = EXIT_SECONDS) -> Exit | None:
        return await self.news.within(seconds * self.fresh, lambda: self.client.exit)

    def has_failed(self) -> Exit | None:
        """Its Exit, unless that had status 0, after which a child of it may play on."""
        exit = self.client.exit
        return exit if exit and exit.status != 0 else None

    async def close(self) -> None:
        try:
            await self._stop()
        finally:
            for clean_up in self.clean_ups:
                await clean_up()

    async def until(self, find: Callable[[], T | None], expected: str, extra: float = 0) -> T:
        seconds = self.patience + extra
        if (found := await self.news.within(seconds, find, self.has_failed)) is None:
            raise Silence(expected, f"nothing in {seconds:.1f} s")
        return found

    async def say(self, connection: Conversation, *messages: str) -> None:
        """One at a time, so that each comes in a read of its own."""
        for message in messages:
            connection.send(message)
            await self.let_it_read(connection, GAP)

    async def say_in_pieces(self, connection: Conversation, *messages: str) -> None:
        for message in messages:
            connection.note_sent(message)
            connection.transcript.last_input += ", in pieces"
            await self.trickle(connection, pieces(message + connection.terminator))

    async def trickle(self, connection: Conversation, parts: Iterable[str]) -> None:
        is_reading = True
        for part in parts:
            connection.write(part)
            is_reading = await self.let_it_read(connection, PIECE_GAP, float(is_reading))

    async def let_it_read(self, connection: Conversation, gap: float, limit: float = 1) -> bool:
        """Leave a gap, and a longer one if a busy machine has not let the client read yet."""
        deadline = self.clock.seconds() + limit
        await self.pause(0)  # the reactor sends after this turn, which may outlast the gap
        await self.pause(gap)
        while not connection.closed and self.client.unread(connection.transport):
            if self.clock.seconds() >= deadline:
                return False
            await self.pause(POLL_SECONDS / 2)
        return True

    async def hang_up(self, connection: Conversation) -> None:
        self.transcript.add(f"(the server hangs up on {connection.label})")
        before = self.transcript.last_input
        self.transcript.last_input = f"{before}, and then a hang-up" if before else "a hang-up"
        connection.transport.loseConnection()
        await self.pause(SETTLE_SECONDS)

    async def require_calm(self, after: str, *, may_work: bool = False) -> None:
        """The client may exit or wait. It may not crash, nor spin unless it `may_work`."""
        await self.news.within(EXIT_SECONDS, lambda: self.client.exit)
        if self.client.exit is None and self.fresh and not may_work:
            await self.require_sleep(self.client.usage, f"after {after}")
        if (exit := self.client.exit) and exit.is_crash:
            raise HungUp(f"the client to wait, or to end in good order, after {after}", str(exit))

    async def explain(self, failure: Failure) -> Failure:
        """A hang-up or a silence may be the client's end, which says more."""
        if not isinstance(failure, HungUp | Silence):
            return failure
        if (exit := await self.await_exit(EXIT_SECONDS * isinstance(failure, HungUp))) is None:
            return failure
        self.note_last_words()
        last = self.transcript.last_input
        got = f"the client {exit}" + (f"; the last that it was sent was {last}" if last else "")
        # What it said before a signal that it did not raise itself may be any line of its log.
        is_explained = exit.place or (exit.last_words and exit.signal in (None, "SIGABRT"))
        return Crash(failure.expected, got, exit.last_words if is_explained else last, exit)

    def set_transcript_aside(self) -> Transcript:
        """Begin a new one, for trials that no reader needs to see."""
        kept, self.transcript = self.transcript, Transcript()
        return kept

    def note_last_words(self) -> None:
        for line in self.client.exit.last_lines if self.client.exit else ():
            self.transcript.add_printable(f"(it said) {line}")

    def _admit(self, kind: type[C], on_arrival: Callable[[C], object] | None) -> C | None:
        self._connections = [each for each in self._connections if not each.closed]
        if len(self._connections) >= MAX_CONNECTIONS:
            return None
        label = next(self._labels)
        connection = kind(
            label, self.clock, self.transcript, self.patience, self.news, "the client"
        )
        self._connections.append(connection)

        def arrive() -> None:
            if len(self._arrivals) < MAX_CONNECTIONS:
                self._arrivals.append(connection)
            if on_arrival is not None:
                on_arrival(connection)
            self.news.wake()

        self.reactor.callLater(0, arrive)  # once it has its transport
        return connection

    async def _stop(self) -> None:
        """A program goes first, so that it does not crash on being left."""
        if not self._started:
            return
        self._started = False
        try:
            if not self.fresh:
                if self.farewell is not None:
                    await self.farewell()
                await self.pause(SETTLE_SECONDS)
            await self.client.stop()
        finally:
            for connection in self._connections:
                if not connection.closed:
                    connection.transport.loseConnection()
            self._connections.clear()
            self._arrivals.clear()


class _Door(Factory):
    noisy = False

    def __init__(self, admit: Callable[[], Conversation | None]) -> None:
        self._admit = admit

    def buildProtocol(self, addr: IAddress | None) -> Conversation | None:
        return self._admit()


def pieces(text: str, short: int = SHORT) -> Sequence[str]:
    """A short text byte by byte; a long one cut after its first byte, twice within, and before its
    last."""
    size = len(text)
    if size <= short:
        return text
    cuts = sorted({0, 1, size // 3, 2 * size // 3, size - 1, size})
    return [text[start:end] for start, end in pairwise(cuts)]
