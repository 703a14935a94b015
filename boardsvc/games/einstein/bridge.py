"""`boardsvc bridge`: a serial port joined to one connection after another, one for each game."""

import errno
import os
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from attrs import frozen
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
from boardsvc.core.system.serial_port import SerialPort
from boardsvc.games.einstein import wire

# Before each connection. Opening its port resets an Uno, which is deaf until it has booted.
PAUSE = 2.0
LOOK_EVERY = 0.5

ENDINGS = {
    wire.WIN: "the board won",
    wire.LOSE: "the board lost",
    wire.ABORT: "the game was aborted",
}
_TAIL = 16  # bytes, enough for any ending


class UnusableDevice(Exception):
    """Why a serial port could not be opened, as one line."""


class MissingDevice(UnusableDevice):
    pass


@frozen
class Device:
    reactor: Any
    path: str
    baud: int

    def open(self, protocol: Protocol) -> None:
        try:
            SerialPort(self.reactor, protocol, self.path, self.baud)
        except OSError as error:
            code = error.errno
            kind = MissingDevice if code in (errno.ENOENT, errno.ENXIO) else UnusableDevice
            raise kind(f"cannot open {self.path}: {self._explain(code)}") from None

    def _explain(self, code: int | None) -> str:
        if code in (errno.EWOULDBLOCK, errno.EBUSY):
            return "another program is using it"
        if code == errno.EACCES:
            return "permission denied; join the group that owns it, usually dialout"
        return (
            os.strerror(code) if code else f"it is not a serial port that can do {self.baud} baud"
        )


@implementer(IPushProducer)
class _End(Protocol):
    """One side of the bridge. It reads only as fast as the other side can write."""

    transport: Any

    def __init__(self) -> None:
        self.other: _End | None = None
        self.gone: Deferred[None] = Deferred()
        self.tail = b""

    def dataReceived(self, data: bytes) -> None:
        # What a board says between two games is not meant for the next one.
        if self.other is not None:
            self.tail = (self.tail + data)[-_TAIL:]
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
    def __init__(self, board: _End, introduction: bytes) -> None:
        super().__init__()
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
    ) -> None:
        self._device = device
        self._server = server
        self._server_name = server_name
        self._clock = clock
        self._report = report
        self._introduction = introduction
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
            board = _End()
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
        server = _ServerEnd(board, self._introduction)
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
        for word, outcome in ENDINGS.items():
            if server.tail.rstrip().endswith(word):
                self._say(outcome)
                return
        # A serial line has no way to hang up, so the board must be told.
        is_mid_token = server.tail and not server.tail.endswith(b",")
        board.transport.write(b"," + wire.ABORT if is_mid_token else wire.ABORT)
        self._say("the connection was lost")

    def _say(self, news: str) -> None:
        if news != self._last_report:
            self._last_report = news
            self._report(news)
