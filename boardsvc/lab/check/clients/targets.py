"""Where a client comes from: a program that is started, a port that it calls, or a serial line."""

from collections.abc import Callable
from typing import Any, Protocol

from twisted.internet import protocol
from twisted.internet.error import CannotListenError
from twisted.internet.interfaces import IAddress
from twisted.internet.task import deferLater
from twisted.python.failure import Failure

from boardsvc.core.system.commands import join_command
from boardsvc.games.einstein.bridge.debug_lines import DebugLines
from boardsvc.games.einstein.bridge.device import BOOT_SECONDS, Device, UnusableDevice
from boardsvc.lab.check.clients.receive_queue import unread_at
from boardsvc.lab.check.program import Program
from boardsvc.lab.common.errors import LabError
from boardsvc.lab.common.process import Exit, Process, Usage

LOOPBACK = "127.0.0.1"
TEAM = "red"


class Client(Protocol):
    #: The line that a transcript begins with.
    origin: str

    @property
    def exit(self) -> Exit | None:
        """None while it runs, or if that cannot be known."""

    def usage(self) -> Usage: ...

    def unread(self, transport: Any) -> int:
        """How many bytes it has been sent and has not read, or 0 if that cannot be known."""

    async def stop(self) -> None: ...


class Target(Protocol):
    #: Whether `start` gives a new process.
    fresh: bool

    async def start(self, factory: protocol.Factory, on_exit: Callable[[], None]) -> Client:
        """The client's connections go to `factory` until it is stopped."""


class ClientProgram(Program):
    async def start(self, factory: protocol.Factory, on_exit: Callable[[], None]) -> Client:
        port = self._reactor.listenTCP(0, factory, interface=LOOPBACK)
        values = {"host": LOOPBACK, "port": port.getHost().port, "team": TEAM, "seed": 1}
        words = self._command.filled_in(values)
        client = _ClientProcess(self._reactor, f"$ {join_command(words)}", port)
        client.on_exit = lambda _: on_exit()
        try:
            self._run(client, words)
        except LabError:
            await port.stopListening()
            raise
        return client


class _ClientProcess(Process):
    def __init__(self, reactor: Any, origin: str, port: Any) -> None:
        super().__init__(reactor)
        self.origin = origin
        self._port = port

    def unread(self, transport: Any) -> int:
        return unread_at(transport.getPeer(), transport.getHost()) if transport.connected else 0

    async def stop(self) -> None:
        try:
            await super().stop()
        finally:
            await self._port.stopListening()


class _Device:
    """It is its own client, as there is nothing to start, to stop or to measure."""

    fresh = False
    exit = None

    def usage(self) -> Usage:
        return Usage(0, runnable=False)

    def unread(self, transport: Any) -> int:
        return 0


class Caller(_Device, protocol.Factory):
    """A device that connects by itself. Between two checks it waits in the port's backlog."""

    def __init__(self, reactor: Any, interface: str, port: int) -> None:
        self.origin = f"(a device calls port {port})"
        self._factory: protocol.Factory | None = None
        try:
            self._port = reactor.listenTCP(port, self, interface=interface)
        except CannotListenError as error:
            raise LabError(f"--listen: port {port}: {error.socketError.strerror}") from None

    def buildProtocol(self, addr: IAddress | None) -> Any:
        return self._factory and self._factory.buildProtocol(addr)

    async def start(self, factory: protocol.Factory, on_exit: Callable[[], None]) -> Client:
        self._factory = factory
        self._port.startReading()
        return self

    async def stop(self) -> None:
        self._factory = None
        self._port.stopReading()


class SerialLine(_Device, protocol.Protocol):
    """A board on USB. It is also the transport of one conversation after another."""

    transport: Any

    def __init__(self, device: Device, show: Callable[[str], None]) -> None:
        self.origin = f"(a board is on {device.path})"
        self._device = device
        self._debug_lines = DebugLines(show)
        self._conversation: Any = None

    async def start(self, factory: protocol.Factory, on_exit: Callable[[], None]) -> Client:
        if not self.connected:
            try:
                self._device.open(self)
            except UnusableDevice as error:
                raise LabError(str(error)) from None
            await deferLater(self._device.reactor, BOOT_SECONDS)
        self._conversation = factory.buildProtocol(None)
        self._conversation.makeConnection(self)
        return self

    def dataReceived(self, data: bytes) -> None:
        if (data := self._debug_lines.strip(data)) and self._conversation:
            self._conversation.dataReceived(data)

    def connectionLost(self, reason: Failure = protocol.connectionDone) -> None:
        self.connected = False
        self.loseConnection()

    def write(self, data: bytes) -> None:
        self.transport.write(data)

    def setTcpNoDelay(self, enabled: bool) -> None:
        pass

    def loseConnection(self) -> None:
        conversation, self._conversation = self._conversation, None
        if conversation:
            conversation.connectionLost(protocol.connectionDone)

    async def stop(self) -> None:
        self.loseConnection()
