"""One connection to the program under test: text out, and messages in that a check can wait for."""

from collections.abc import Callable
from typing import Any, TypeVar

from twisted.internet.interfaces import IReactorTime
from twisted.internet.protocol import Protocol, connectionDone
from twisted.protocols.basic import LineOnlyReceiver
from twisted.python.failure import Failure as Reason

from boardsvc.lab.check.backlog import Backlog
from boardsvc.lab.check.transcript import Transcript
from boardsvc.lab.check.verdicts import HungUp, Silence, quoted
from boardsvc.lab.common.waiting import News

T = TypeVar("T")

MAX_UNREAD = 1 << 20  # bytes of memory
MAX_SENT = 16 << 20  # the same, since a program that asks without end may read none of it
WRITE_BYTES = 50  # what Python spends on one write that waits


class Conversation(Protocol):
    """A subclass cuts what comes into messages, passes each to `on_line`, and wakes `news`.

    Text is Latin-1, so that any byte can be sent and shown.
    """

    #: What ends each message that is sent.
    terminator = ""
    transport: Any

    def __init__(
        self,
        label: str,
        clock: IReactorTime,
        transcript: Transcript,
        patience: float,
        news: News | None = None,
        peer: str = "the server",
    ) -> None:
        self.label = label
        self.clock = clock
        self.transcript = transcript
        #: How many seconds late a message may be.
        self.patience = patience
        self.news = news or News(clock)
        self.closed = False
        self._sent = 0
        #: Each message that no check has taken yet, with the time at which it came.
        self.unread: Backlog[float] = Backlog(MAX_UNREAD)
        #: Where messages go. A GUI takes them as they come.
        self.on_line: Callable[[str], None] = self._keep
        #: When the message that was last taken came.
        self.came_at = 0.0
        #: What came that is no message, in words.
        self.leftover = ""
        self.ending = f"{peer} closed the connection"

    def connectionMade(self) -> None:
        self.transport.setTcpNoDelay(True)

    def connectionLost(self, reason: Reason = connectionDone) -> None:
        self.closed = True
        self.news.wake()

    def send(self, *lines: str) -> None:
        """All in one write."""
        self.note_sent(*lines)
        self.write("".join(line + self.terminator for line in lines))

    def note_sent(self, *lines: str) -> None:
        lines = tuple(map(self.abridged, lines))
        for line in lines:
            self.transcript.add(f"{self.label}> {line}")
        self.transcript.last_input = ", ".join(map(quoted, dict.fromkeys(lines[-10:])))

    def note_heard(self, line: str) -> None:
        self.transcript.add(f"{self.label}< {self.abridged(line)}")

    def abridged(self, line: str) -> str:
        """A message as a transcript shows it."""
        return line

    def send_raw(self, text: str, description: str) -> None:
        self.act(f"sends {description}")
        self.write(text)

    def write(self, text: str) -> None:
        """Without a trace in the transcript."""
        self._sent += WRITE_BYTES + len(text)
        if self._sent <= MAX_SENT:
            self.transport.write(text.encode("latin-1"))
        else:
            self.ending = f"requests whose replies came to more than {MAX_SENT >> 20} MiB"
            self.transport.abortConnection()

    def act(self, what: str) -> None:
        self.transcript.add(f"({self.label} {what})")
        self.transcript.last_input = f"a client that {what}"

    def hang_up(self) -> None:
        before = self.transcript.last_input
        self.act("hangs up")
        self.transcript.last_input += f" after {before}" if before.startswith("`") else ""
        self.transport.loseConnection()

    async def line(
        self, expected: str, due_in: float = 0, wanted: Callable[[str], object] = lambda line: True
    ) -> str:
        """Take the oldest message that is `wanted`."""
        return await self.until(lambda: self.take(wanted), expected, due_in)

    def take(self, wanted: Callable[[str], object] = lambda line: True) -> str | None:
        for line, came_at in self.unread:
            if wanted(line):
                self.unread.remove(line, came_at)
                self.came_at = came_at
                self.note_heard(line)
                return line
        return None

    async def until(self, find: Callable[[], T | None], expected: str, due_in: float = 0) -> T:
        seconds = due_in * 1.5 + self.patience
        if (found := await self.within(seconds, find)) is not None:
            return found
        if self.closed:
            raise HungUp(expected, self.ending)
        raise Silence(expected, self.leftover or f"nothing in {seconds:.1f} s")

    async def within(self, seconds: float, find: Callable[[], T | None]) -> T | None:
        """What `find` gives, once it does. None at the deadline, or at the end of the input."""
        return await self.news.within(seconds, find, lambda: self.closed)

    def _keep(self, line: str) -> None:
        self.unread.append(line, self.clock.seconds())


class Connection(Conversation, LineOnlyReceiver):
    """Zappy's wires, whose messages are lines."""

    delimiter = b"\n"
    terminator = "\n"
    MAX_LENGTH = 1 << 18
    _unfinished = b""

    def dataReceived(self, data: bytes) -> None:
        self._unfinished = (self._unfinished + data).rpartition(b"\n")[2][-200:]
        text = self._unfinished.decode("latin-1")
        self.leftover = text and f"{quoted(text)}, with no line feed after it"
        super().dataReceived(data)
        self.news.wake()

    def lineReceived(self, line: bytes) -> None:
        self.on_line(line.decode("latin-1").removesuffix("\r"))

    def lineLengthExceeded(self, line: bytes) -> None:
        self.ending = f"a line of more than {self.MAX_LENGTH:,} bytes"
        self.transport.abortConnection()
