"""A connection whose commands wait for the journal, and so are handled one at a time."""

from collections.abc import Awaitable, Iterable, Iterator
from typing import Any, Generic, Protocol, TypeAlias, TypeVar, cast

from twisted.internet.defer import Deferred, ensureDeferred
from twisted.internet.error import ConnectionDone
from twisted.internet.interfaces import IHalfCloseableProtocol, IPushProducer
from twisted.internet.protocol import connectionDone
from twisted.logger import Logger
from twisted.python.failure import Failure
from zope.interface import implementer

from boardsvc.core.commands.receipt import Receipt, is_acknowledged
from boardsvc.core.connection import Connection, Connections
from boardsvc.core.ports import sockets
from boardsvc.core.refusal import Oversized, Refusal, Unavailable
from boardsvc.core.scheduling.tasks import Timer

Command = TypeVar("Command")
Parsed = TypeVar("Parsed", covariant=True)
#: Work in steps. Between two it waits for a Deferred, or with None for the fair queue.
Steps: TypeAlias = Iterator[Deferred[Any] | None]

SILENCE = 0.5
BYTES_PER_TURN = 1024
MAX_INBOX = 64 * 1024
# From a socket, where the rest can wait in the system's buffers at no cost to us.
READ_SIZE = 2048

log = Logger()


class Parser(Protocol[Parsed]):
    """Bytes in, commands out. What it cannot read comes out as a Refusal, in its place."""

    def feed(self, data: bytes) -> Iterable[Parsed | Refusal]: ...

    def flush(self) -> Iterable[Parsed | Refusal]:
        """Make what can be made of `unparsed`, now that the client has gone silent."""

    @property
    def unparsed(self) -> bytes: ...


@implementer(IHalfCloseableProtocol)
class CommandConnection(Connection, Generic[Command]):
    """Subclasses fill in `handle` and `departed`, in place of `received` and `closed`.

    What a client sent before it hung up is still carried out, and if it closed only its own
    half, answered.
    """

    # As in Connection.
    __slots__ = (
        "__fair_queue",
        "__has_read",
        "__hung_up",
        "__read_ahead",
        "__receipt",
        "__steps",
        "_departed",
        "_ended",
        "_inbox",
        "_silence",
        "_silent",
        "_throttled",
        "parser",
    )

    #: Whether the first command of a read is handled at once. All others wait in the fair queue.
    _is_urgent = True

    def __init__(self, connections: Connections, parser: Parser[Command], gap: float = 0) -> None:
        super().__init__(connections, gap)
        self.parser = parser
        self.__fair_queue = connections.fair_queue
        self.__read_ahead = MAX_INBOX
        self._inbox = bytearray()
        self._silence = Timer(self.clock, self._fell_silent)
        self._silent = False
        self.__steps: Steps | None = None  # while it is at work
        self._throttled = False
        self._ended = False
        self._departed = False
        self.__hung_up = False
        self.__receipt: Receipt | None = None
        self.__has_read = False  # rather than flushed, the last time

    def handle(self, command: Command) -> Awaitable[object] | None:
        """Carry out one command, or raise Refusal. It may be a coroutine, or give a Deferred."""
        raise NotImplementedError

    def size_of(self, command: Command) -> int:
        """How many bytes of the client's text a command holds, for the inspector's budget."""
        return 0

    def departed(self) -> None:
        """The client has gone, and its last command is over."""

    def unparsed(self) -> bytes:
        return self.parser.unparsed

    @property
    def caught_up(self) -> bool:
        """Whether all that came before has been handled, so that more may be handled at once."""
        return self.__steps is None and not self._inbox

    @property
    def is_patient(self) -> bool:
        """Whether the client is still there to be answered."""
        return not (self._ended or self.closing)

    def ask_receipt(self) -> Receipt:
        """For all that has been sent, or is sent in this turn of the reactor."""
        if self.__receipt is None or self.__receipt.received is not None:
            self.__receipt = Receipt(self.clock, self.__is_acknowledged)
            if self._ended:
                self.__receipt.settle(False)
        return self.__receipt

    def __is_acknowledged(self) -> bool | None:
        acknowledged = is_acknowledged(self.transport)
        return acknowledged and self.send_queue.empty

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        if self.__receipt is not None:
            self.__receipt.settle(reason.check(ConnectionDone) is not None)
        super().connectionLost(reason)

    def connectionMade(self) -> None:
        if sockets.limit_reads(self.transport, READ_SIZE):
            self.__read_ahead = READ_SIZE
        super().connectionMade()

    def received(self, data: bytes) -> None:
        if self.__receipt is not None:
            self.__receipt.settle(True)
        self._inbox += data
        self._silent = False
        self._silence.cancel()
        if len(self._inbox) > self.__read_ahead:
            self._throttle(True)
        self._wake()

    def closed(self) -> None:
        self._end()

    def _client_hung_up(self) -> None:
        self.__hung_up = True  # what it left unterminated is known only after the last flush

    def readConnectionLost(self) -> None:
        if self.__receipt is not None:
            self.__receipt.settle(not self.__receipt.missed)
        if not self.closing:
            self._client_hung_up()
        if self.closing and self.send_queue.empty:  # it was expelled, and has now stopped sending
            self.transport.loseConnection()
        self._end()

    def writeConnectionLost(self) -> None:
        if self._ended:
            self.transport.loseConnection()

    def _end(self) -> None:
        self._ended = self._silent = True
        self._silence.close()
        self._wake()

    def _fell_silent(self) -> None:
        self._silent = True
        self._wake()

    def _wake(self) -> None:
        if self.__steps is None and not self._departed:
            self.__steps = self.__work()
            self.__resume()

    def __resume(self, outcome: object = None) -> None:
        """Run `__work` up to its next wait. A coroutine would add 8% to a move's instructions."""
        if isinstance(outcome, Failure):
            self.__report(outcome)
        assert self.__steps is not None
        for waiting in self.__steps:
            if waiting is None:
                self.__fair_queue.run(self.__resume)
                return
            if not waiting.called or waiting.paused:
                waiting.addBoth(self.__resume)
                return
            waiting.addErrback(self.__report)

    def __work(self) -> Steps:
        at_once = self._is_urgent and bool(self._inbox)
        try:
            while (self._inbox or self._silent) and not self.closing:
                if not at_once and self.__must_wait_to_parse():
                    yield None
                    continue
                for command in self.__parse():
                    if not (at_once or self.__fair_queue.has_time):
                        yield None
                    at_once = False
                    if self.closing:
                        break
                    if (waiting := self._handle(command)) is not None:
                        yield waiting
                at_once = False
                self.__parsed()
        except Exception:
            log.failure("Reading from a client of {kind} failed", kind=self.kind)
            self.expel(_internal_error())
        self.__steps = None
        if self._throttled:
            self._throttle(False)
        if self._ended and not self._departed:
            self.__depart()

    def __must_wait_to_parse(self) -> bool:
        return not self.__fair_queue.has_time and bool(self._inbox or self.parser.unparsed)

    def __parse(self) -> Iterable[Command | Refusal]:
        self.__has_read = bool(self._inbox)
        if not self.__has_read:
            self._silent = False
            return self.parser.flush()
        data = bytes(self._inbox[:BYTES_PER_TURN])
        del self._inbox[:BYTES_PER_TURN]
        return self.parser.feed(data)

    def __parsed(self) -> None:
        is_cut_off = self.__has_read and self.parser.unparsed
        if is_cut_off and not (self._inbox or self._ended or self.closing):
            self._silence.start(SILENCE)
        if self._throttled:
            self._throttle(len(self._inbox) > self.__read_ahead)

    def __depart(self) -> None:
        self._departed = True
        if self.__hung_up:
            super()._client_hung_up()
        with log.failuresHandled("The departure of a client of {kind} failed", kind=self.kind):
            self.departed()
        self.close()

    def _handle(self, command: Command | Refusal) -> Deferred[Any] | None:
        if isinstance(command, Refusal):
            (self.expel if isinstance(command, Oversized) else self.refuse)(command)
            return None
        self.trace.understood(command, self.size_of(command))
        try:
            waiting = self.handle(command)
            if waiting is None or isinstance(waiting, Deferred):
                return waiting
            return ensureDeferred(cast("Deferred[Any]", waiting))
        except Exception:
            self.__report(Failure())
            return None

    def __report(self, failure: Failure) -> None:
        if isinstance(failure.value, Refusal):
            self.refuse(failure.value)
        else:
            log.failure("Handling a command of {kind} failed", failure, kind=self.kind)
            self.refuse(_internal_error())

    def _throttle(self, throttled: bool) -> None:
        if throttled != self._throttled and not self._ended:
            self._throttled = throttled
            reader = cast(IPushProducer, self.transport)
            (reader.pauseProducing if throttled else reader.resumeProducing)()


def _internal_error() -> Refusal:
    return Unavailable("internal-error", "the server failed; its log says why")
