"""The two targets: a program that the checker starts, and a server that is running already."""

import re
import socket
from collections.abc import Sequence
from contextlib import suppress
from signal import Signals
from typing import Any

import psutil
from twisted.internet.defer import Deferred
from twisted.internet.endpoints import HostnameEndpoint, TCP4ClientEndpoint
from twisted.internet.interfaces import IStreamClientEndpoint
from twisted.internet.protocol import ProcessProtocol
from twisted.python.failure import Failure

from boardsvc.core.system.children import spawn_child
from boardsvc.core.system.commands import join_command
from boardsvc.lab.check.target import Exit, Usage
from boardsvc.lab.check.verdicts import Skipped, shown
from boardsvc.lab.common.errors import LabError

LOOPBACK = "127.0.0.1"
CONNECT_SECONDS = 10
KEPT_ERRORS = 2000  # bytes

_COLOUR = re.compile(rb"\x1b\[[0-9;]*m")


class Program:
    fresh = True

    def __init__(self, reactor: Any, path: str, command: Sequence[str]) -> None:
        """`path` is where the command's first word was found."""
        self._reactor = reactor
        self._path = path
        self._command = command
        self._used_ports: set[int] = set()

    def start(self, arguments: Sequence[str]) -> "Process":
        port = self._free_port()
        command = [*self._command, "-p", str(port), *arguments]
        return Process(self._reactor, self._path, command, port)

    def _free_port(self) -> int:
        """None is used twice: a server may not have bound it yet, or may lack SO_REUSEADDR."""
        while True:
            with socket.create_server((LOOPBACK, 0)) as probe:
                port: int = probe.getsockname()[1]
            if port not in self._used_ports:
                self._used_ports.add(port)
                return port


class Process(ProcessProtocol):
    """Its standard input stays open and silent, as a terminal's would."""

    transport: Any

    def __init__(self, reactor: Any, path: str, command: Sequence[str], port: int) -> None:
        self.command = join_command(command)
        self.endpoint: IStreamClientEndpoint = TCP4ClientEndpoint(
            reactor, LOOPBACK, port, CONNECT_SECONDS
        )
        self._ending: Any = None
        self._errors = b""
        self._exited: Deferred[None] = Deferred()
        try:
            self._tree = spawn_child(reactor, self, [path, *command[1:]], discard_output=True)
        except OSError as error:
            raise LabError(f"cannot run {command[0]}: {error.strerror}") from None

    @property
    def exit(self) -> Exit | None:
        if self._ending is None:
            return None
        number = self._ending.signal
        name = Signals(number).name if number in set(Signals) else number and f"signal {number}"
        lines = _COLOUR.sub(b"", self._errors).decode("latin-1").strip().splitlines() or [""]
        summary = [line for line in lines if line.startswith("SUMMARY: ")]  # a sanitizer's
        return Exit(self._ending.exitCode, name or None, shown((summary or lines)[-1]))

    def usage(self) -> Usage:
        seconds, runnable = 0.0, False
        with suppress(psutil.Error):
            if self._ending is None:
                root = psutil.Process(self.transport.pid)
                for process in (root, *root.children(recursive=True)):
                    seconds += sum(process.cpu_times()[:2])
                    # Where there is no such state, every process is said to be running.
                    runnable |= psutil.LINUX and process.status() == psutil.STATUS_RUNNING
        return Usage(seconds, runnable)

    async def stop(self) -> None:
        self._tree.kill()
        await self._exited
        self.transport.loseConnection()

    def errReceived(self, data: bytes) -> None:
        self._errors = (self._errors + data)[-KEPT_ERRORS:]

    def processExited(self, reason: Failure) -> None:
        self._ending = reason.value
        if not self._exited.called:  # else waiting for it was cancelled
            self._exited.callback(None)


class RunningServer:
    """It is its own target, as there is nothing to start or to stop."""

    fresh = False
    exit = None

    def __init__(self, reactor: Any, host: str, port: int) -> None:
        self.command = f"nc {host} {port}"
        self.endpoint: IStreamClientEndpoint = HostnameEndpoint(
            reactor, host, port, CONNECT_SECONDS
        )

    def start(self, arguments: Sequence[str]) -> "RunningServer":
        return self

    def usage(self) -> Usage:
        raise Skipped("a running server's CPU use cannot be seen")

    async def stop(self) -> None:
        pass
