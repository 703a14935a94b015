"""One connection to the server under test: lines out, and lines in that a check can wait for."""

from collections import deque
from collections.abc import Callable
from typing import Any, TypeVar

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.internet.protocol import connectionDone
from twisted.protocols.basic import LineOnlyReceiver
from twisted.python.failure import Failure as Reason

from boardsvc.lab.check.transcript import Transcript
from boardsvc.lab.check.verdicts import HungUp, Silence, quoted

T = TypeVar("T")

MAX_UNREAD = 20_000  # lines; the oldest are forgotten


class Connection(LineOnlyReceiver):
    """Text is Latin-1, so that any byte can be sent and shown."""

    delimiter = b"\n"
    MAX_LENGTH = 1 << 18
    transport: Any

    def __init__(
        self, label: str, clock: IReactorTime, transcript: Transcript, patience: float
    ) -> None:
        self.label = label
        self.clock = clock
        self.transcript = transcript
        #: How many seconds late a line may be.
        self.patience = patience
        self.closed = False
        #: Each line that no check has taken yet, with the time at which it came.
        self.unread: deque[tuple[float, str]] = deque(maxlen=MAX_UNREAD)
        #: Where lines go. A GUI takes them as they come.
        self.on_line: Callable[[str], None] = self._keep
        #: When the line that was last taken came.
        self.came_at = 0.0
        self._ending = "the server closed the connection"
        self._unfinished = b""
        self._waiting: list[Deferred[None]] = []

    def connectionMade(self) -> None:
        self.transport.setTcpNoDelay(True)

    def dataReceived(self, data: bytes) -> None:
        self._unfinished = (self._unfinished + data).rpartition(b"\n")[2][-200:]
        super().dataReceived(data)
        self._wake()

    def lineReceived(self, line: bytes) -> None:
        self.on_line(line.decode("latin-1").removesuffix("\r"))

    def lineLengthExceeded(self, line: bytes) -> None:
        self._ending = f"a line of more than {self.MAX_LENGTH:,} bytes"
        self.transport.abortConnection()

    def connectionLost(self, reason: Reason = connectionDone) -> None:
        self.closed = True
        self._wake()

    def send(self, *lines: str) -> None:
        """All in one write."""
        for line in lines:
            self.transcript.add(f"{self.label}> {line}")
        self.transcript.last_input = ", ".join(map(quoted, dict.fromkeys(lines)))
        self.write("".join(f"{line}\n" for line in lines))

    def send_raw(self, text: str, description: str) -> None:
        self.act(f"sends {description}")
        self.write(text)

    def write(self, text: str) -> None:
        """Without a trace in the transcript."""
        self.transport.write(text.encode("latin-1"))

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
        """Take the oldest line that is `wanted`."""
        return await self.until(lambda: self.take(wanted), expected, due_in)

    def take(self, wanted: Callable[[str], object]) -> str | None:
        for entry in self.unread:
            if wanted(entry[1]):
                self.unread.remove(entry)
                self.came_at, line = entry
                self.transcript.add(f"{self.label}< {line}")
                return line
        return None

    async def until(self, find: Callable[[], T | None], expected: str, due_in: float = 0) -> T:
        seconds = due_in * 1.5 + self.patience
        if (found := await self.within(seconds, find)) is not None:
            return found
        if self.closed:
            raise HungUp(expected, self._ending)
        if self._unfinished:
            unfinished = quoted(self._unfinished.decode("latin-1"))
            raise Silence(expected, f"{unfinished}, with no line feed after it")
        raise Silence(expected, f"nothing in {seconds:.1f} s")

    async def within(self, seconds: float, find: Callable[[], T | None]) -> T | None:
        """What `find` gives, once it does. None at the deadline, or at the end of the input."""
        deadline = self.clock.seconds() + seconds
        while (found := find()) is None and not self.closed:
            if (left := deadline - self.clock.seconds()) <= 0:
                break
            await self._news(left)
        return found

    async def _news(self, seconds: float) -> None:
        news: Deferred[None] = Deferred()
        self._waiting.append(news)
        timer = self.clock.callLater(seconds, self._wake)
        try:
            await news
        finally:
            if timer.active():
                timer.cancel()

    def _keep(self, line: str) -> None:
        self.unread.append((self.clock.seconds(), line))

    def _wake(self) -> None:
        waiting, self._waiting = self._waiting, []
        for news in waiting:
            if not news.called:  # else it was cancelled
                news.callback(None)
