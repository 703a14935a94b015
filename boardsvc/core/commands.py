"""A connection whose commands wait for the journal, and so are handled one at a time."""

from collections.abc import Iterable
from typing import Generic, Protocol, TypeVar, cast

from twisted.internet.interfaces import IHalfCloseableProtocol, IPushProducer
from twisted.logger import Logger
from zope.interface import implementer

from boardsvc.core.connection import Connection, Connections
from boardsvc.core.refusal import Oversized, Refusal, Unavailable
from boardsvc.core.scheduling.tasks import Timer, spawn

Command = TypeVar("Command")
Parsed = TypeVar("Parsed", covariant=True)

SILENCE = 0.5
BYTES_PER_TURN = 1024
COMMANDS_PER_TURN = 32
MAX_INBOX = 64 * 1024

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

    def __init__(self, connections: Connections, parser: Parser[Command], gap: float = 0) -> None:
        super().__init__(connections, gap)
        self.parser = parser
        self._inbox = bytearray()
        self._silence = Timer(self.clock, self._fell_silent)
        self._silent = False
        self._working = False
        self._throttled = False
        self._ended = False
        self._departed = False

    async def handle(self, command: Command) -> None:
        """Carry out one command, or raise Refusal."""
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
        return not (self._working or self._inbox)

    def received(self, data: bytes) -> None:
        self._inbox += data
        self._silent = False
        self._silence.cancel()
        self._throttle(len(self._inbox) > MAX_INBOX)
        self._wake()

    def closed(self) -> None:
        self._end()

    def readConnectionLost(self) -> None:
        if self.closing and self.send_queue.empty:  # it was expelled, and has now stopped sending
            self.transport.loseConnection()
        self._end()

    def writeConnectionLost(self) -> None:
        if self._ended:
            self.transport.loseConnection()

    def _end(self) -> None:
        self._ended = self._silent = True
        self._silence.cancel()
        self._wake()

    def _fell_silent(self) -> None:
        self._silent = True
        self._wake()

    def _wake(self) -> None:
        if not self._working and not self._departed:
            spawn(self._work())

    async def _work(self) -> None:
        self._working = True
        while (self._inbox or self._silent) and not self.closing:
            if self._inbox:
                data = bytes(self._inbox[:BYTES_PER_TURN])
                del self._inbox[:BYTES_PER_TURN]
                more = bool(self._inbox)
                await self._handle_all(self.parser.feed(data))
                if self.parser.unparsed and not (self._inbox or self._ended or self.closing):
                    self._silence.start(SILENCE)
                if more:
                    await self._connections.fair_queue.give_way()
            else:
                self._silent = False
                await self._handle_all(self.parser.flush())
            self._throttle(len(self._inbox) > MAX_INBOX)
        self._working = False
        self._throttle(False)
        if self._ended and not self._departed:
            self._departed = True
            self.departed()
            self.close()

    async def _handle_all(self, commands: Iterable[Command | Refusal]) -> None:
        for count, command in enumerate(commands):
            if count and not count % COMMANDS_PER_TURN:
                await self._connections.fair_queue.give_way()
            if self.closing:
                return
            if isinstance(command, Oversized):
                self.expel(command)
            elif isinstance(command, Refusal):
                self.refuse(command)
            else:
                await self._handle(command)

    async def _handle(self, command: Command) -> None:
        self.trace.understood(command, self.size_of(command))
        try:
            await self.handle(command)
        except Refusal as refusal:
            self.refuse(refusal)
        except Exception:
            log.failure("Handling a command of {kind} failed", kind=self.kind)
            self.refuse(Unavailable("internal-error", "the server failed; its log says why"))

    def _throttle(self, throttled: bool) -> None:
        if throttled != self._throttled and not self._ended:
            self._throttled = throttled
            reader = cast(IPushProducer, self.transport)
            (reader.pauseProducing if throttled else reader.resumeProducing)()
