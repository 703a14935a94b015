"""The GUI wire on which the console's viewer is shown the watched world."""

from collections.abc import Callable
from typing import Any

from twisted.internet.interfaces import IAddress
from twisted.internet.protocol import Factory

from boardsvc.core.commands import CommandConnection
from boardsvc.core.connection import Connections
from boardsvc.core.lines import LineParser
from boardsvc.core.refusal import Refusal
from boardsvc.lab.watch.match import WatchedMatch

MAX_LINE = 1024


class RelayConnection(CommandConnection[bytes]):
    """The viewer is sent all that is known as it changes, so its requests need no answers."""

    kind = "zappy"

    def __init__(self, connections: Connections, match: WatchedMatch | None) -> None:
        super().__init__(connections, LineParser(bytes.strip, MAX_LINE))
        self._match = match
        self._viewing = False

    def opened(self) -> None:
        self.send(b"WELCOME\n")

    async def handle(self, command: Any) -> None:
        match = self._match
        if self._viewing:
            return
        if command != b"GRAPHIC":
            raise Refusal("only-watching", "this world is on another server; connect to that")
        if match is None or match.ended.called:
            self.close()
            return
        self._viewing = True
        self.engage("GUI", match.id)
        self.stream(match.snapshot())
        match.viewers[self] = None

    def explain(self, refusal: Refusal) -> None:
        self.send(b"ko\n")

    def closed(self) -> None:
        super().closed()
        if self._match is not None:
            self._match.viewers.pop(self, None)


class RelayFactory(Factory[RelayConnection]):
    noisy = False

    def __init__(self, connections: Connections, match: Callable[[], WatchedMatch | None]) -> None:
        self._connections = connections
        self._match = match

    def buildProtocol(self, addr: IAddress | None) -> RelayConnection:
        return RelayConnection(self._connections, self._match())
