"""The two targets: a program that the checker starts, and a server that is running already."""

import socket
from collections.abc import Sequence
from typing import Any

from twisted.internet.endpoints import HostnameEndpoint, TCP4ClientEndpoint
from twisted.internet.interfaces import IStreamClientEndpoint

from boardsvc.core.system.commands import join_command
from boardsvc.lab.check.program import Program
from boardsvc.lab.check.verdicts import Skipped
from boardsvc.lab.common.command import Command
from boardsvc.lab.common.process import Process, Usage

LOOPBACK = "127.0.0.1"
CONNECT_SECONDS = 10

_LETTERS = {"-x": "width", "-y": "height", "-n": "teams", "-c": "slots", "-f": "freq", "-t": "freq"}
PLACEHOLDERS = ("host", "port", "width", "height", "teams", "team", "slots", "freq")


class ServerProgram(Program):
    def __init__(self, reactor: Any, command: Command) -> None:
        super().__init__(reactor, command)
        self._used_ports: set[int] = set()

    def start(self, arguments: Sequence[str]) -> "ServerProcess":
        port = self._free_port()
        if self._command.placeholders:
            words = self._command.filled_in({"host": LOOPBACK, "port": port, **_values(arguments)})
        else:
            words = [*self._command.words, "-p", str(port), *arguments]
        server = ServerProcess(self._reactor, join_command(words), port)
        # A server that logs each command must not be held up by its reader.
        self._run(server, words, discard_output=True)
        return server

    def _free_port(self) -> int:
        """None is used twice: a server may not have bound it yet, or may lack SO_REUSEADDR."""
        while True:
            with socket.create_server((LOOPBACK, 0)) as probe:
                port: int = probe.getsockname()[1]
            if port not in self._used_ports:
                self._used_ports.add(port)
                return port


def _values(arguments: Sequence[str]) -> dict[str, list[str]]:
    """What follows each of the subject's flags, by the placeholder that stands for it."""
    values: dict[str, list[str]] = {}
    for word in arguments:
        if word in _LETTERS:
            following = values[_LETTERS[word]] = []
        else:
            following.append(word)
    return {**values, "team": values["teams"]}


class ServerProcess(Process):
    def __init__(self, reactor: Any, command: str, port: int) -> None:
        super().__init__(reactor)
        self.command = command
        self.endpoint: IStreamClientEndpoint = TCP4ClientEndpoint(
            reactor, LOOPBACK, port, CONNECT_SECONDS
        )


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
