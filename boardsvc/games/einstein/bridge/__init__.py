"""`boardsvc bridge`: a serial port joined to one connection after another, one for each game."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from twisted.internet import error as network
from twisted.internet.defer import CancelledError, Deferred
from twisted.internet.endpoints import connectProtocol
from twisted.internet.interfaces import IPushProducer, IReactorTime, IStreamClientEndpoint
from twisted.internet.protocol import Protocol, connectionDone
from twisted.internet.task import deferLater
from twisted.python.failure import Failure
from zope.interface import implementer

from boardsvc.core.ports import sockets
from boardsvc.core.scheduling.tasks import spawn
from boardsvc.games.einstein import wire
from boardsvc.games.einstein.bridge.debug_lines import DebugLines
from boardsvc.games.einstein.bridge.device import (
    BOOT_SECONDS,
    Device,
    MissingDevice,
    UnusableDevice,
)
from boardsvc.games.einstein.bridge.story import Story
from boardsvc.games.einstein.bridge.trace import Trace

PAUSE = BOOT_SECONDS  # before each connection
LOOK_EVERY = 0.5
#: Asks our server to give the reason for each refusal, in a line that begins with `#`.
EXPLAIN = b"explain,"
KEY_REFUSALS = ("unknown-key", "too-many-guesses")


@implementer(IPushProducer)
class _End(Protocol):
    """One side of the bridge. It reads only as fast as the other side can write."""

    transport: Any

    def __init__(self, on_aside: Callable[[str], None]) -> None:
        """Lines that begin with `#` go to `on_aside`, and not to the other side."""
        #: Told of all that is passed on.
        self.on_data: Callable[[bytes], object] = len
        self._asides = DebugLines(on_aside)
        self.other: _End | None = None
        self.gone: Deferred[None] = Deferred()

    def dataReceived(self, data: bytes) -> None:
        # What a board says between two games is not meant for the next one.
        if (data := self._asides.strip(data)) and self.other is not None:
            self.on_data(data)
            self.other.transport.write(data)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self.part()
        self.gone.callback(None)

    def join(self, other: "_End") -> None:
        for one, two in ((self, other), (other, self)):
            one.other = two
            one.transport.registerProducer(two, True)

    def part(self) -> None:
        if (other := self.other) is not None:
            for end in (self, other):
                end.other = None
                end.transport.unregisterProducer()
                end.resumeProducing()

    def pauseProducing(self) -> None:
        self.transport.pauseProducing()

    def resumeProducing(self) -> None:
        self.transport.resumeProducing()

    def stopProducing(self) -> None:
        """The other side has gone, and this one outlives it."""


class _ServerEnd(_End):
    def __init__(self, board: _End, introduction: bytes, on_aside: Callable[[str], None]) -> None:
        super().__init__(on_aside)
        self._board = board
        self._introduction = introduction

    def connectionMade(self) -> None:
        sockets.tune_and_probe(self.transport)
        self.transport.write(self._introduction)
        self.join(self._board)


class Bridge:
    """It begins each connection with `introduction`, as a board cannot tell when one begins."""

    def __init__(
        self,
        device: Device,
        server: IStreamClientEndpoint,
        server_name: str,
        clock: IReactorTime,
        report: Callable[[str], None],
        introduction: bytes = b"",
        *,
        trace: bool = False,
    ) -> None:
        self._device = device
        self._server = server
        self._server_name = server_name
        self._clock = clock
        self._report = report
        # Only our server takes a key, and so only it is asked.
        self._introduction = EXPLAIN * (b"key," in introduction) + introduction
        self._trace = trace
        self._traces: dict[str, Trace] = {}
        self._last_report = ""
        self._has_opened = False

    async def run(self) -> None:
        """Until it is cancelled. A device that is there but never opens raises UnusableDevice."""
        while True:
            board = await self._await_board()
            games = spawn(self._play_games(board))
            try:
                await board.gone
            finally:
                games.cancel()
                board.transport.abortConnection()
            self._say(f"{self._device.path} was unplugged")
            await deferLater(self._clock, LOOK_EVERY)

    async def _await_board(self) -> _End:
        while True:
            board = _End(lambda text: self._tell(f"board: #{text}"))
            try:
                self._device.open(board)
            except UnusableDevice as error:
                # One that has just been plugged in again may not have its permissions yet.
                if not (self._has_opened or isinstance(error, MissingDevice)):
                    raise
                self._say(f"{error}; waiting for it")
                await deferLater(self._clock, LOOK_EVERY)
            else:
                self._has_opened = True
                self._say(f"opened {self._device.path} at {self._device.baud} baud")
                return board

    async def _play_games(self, board: _End) -> None:
        with suppress(network.ConnectingCancelledError, CancelledError):
            while True:
                await deferLater(self._clock, PAUSE)
                await self._play(board)

    async def _play(self, board: _End) -> None:
        server, story = _ServerEnd(board, self._introduction, self._refused), Story(self._clock)
        server.on_data = self._follower("server", story.server_said)
        board.on_data = self._follower("board", story.board_said)
        try:
            await connectProtocol(self._server, server)  # ValueError is for an invalid host name
        except (network.ConnectError, network.DNSLookupError, ValueError) as error:
            self._say(f"cannot reach {self._server_name}, and will keep trying: {error}")
            return
        self._say(f"connected to {self._server_name}")
        try:
            await server.gone
        finally:
            server.transport.abortConnection()
        if story.outcome:
            self._say(story.outcome)
            return
        # A serial line has no way to hang up, so the board must be told.
        board.transport.write(b"," + wire.ABORT if story.is_mid_token else wire.ABORT)
        self._say("the connection was lost")

    def _follower(self, speaker: str, tell: Callable[[bytes], None]) -> Callable[[bytes], None]:
        trace = Trace(self._clock, lambda text: self._report(f"{speaker}> {text}"))
        self._traces[speaker] = trace

        def follow(data: bytes) -> None:
            if self._trace:
                for other in self._traces.values():
                    if other is not trace:
                        other.flush()
                trace.add(data)
            tell(data)

        return follow

    def _refused(self, text: str) -> None:
        code, _, reason = text.partition(": ")
        if code in KEY_REFUSALS:
            self._tell(f"warning: the key was refused, so the board plays as a guest: {reason}")
        else:
            self._say(f"the server refused something: {reason or code}")

    def _say(self, news: str) -> None:
        if news != self._last_report:
            self._last_report = news
            self._tell(news)

    def _tell(self, news: str) -> None:
        for trace in self._traces.values():
            trace.flush()
        self._report(news)
