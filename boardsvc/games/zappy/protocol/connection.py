"""A client from its greeting on, until it has become an AI or a GUI and is served as one."""

import sys
from typing import Any

from twisted.internet.interfaces import IAddress
from twisted.internet.protocol import Factory

from boardsvc.core.commands import CommandConnection
from boardsvc.core.connection import Connections
from boardsvc.core.refusal import Refusal
from boardsvc.games.zappy.match.worlds import Worlds
from boardsvc.games.zappy.protocol.ai import AI
from boardsvc.games.zappy.protocol.gui import GUI
from boardsvc.games.zappy.rules.commands import Broadcast, Invalid
from boardsvc.games.zappy.wire.ai import KO, parse_command, parse_usual
from boardsvc.games.zappy.wire.parser import GRAPHIC, WELCOME, ClientParser, Hello, Message
from boardsvc.games.zappy.wire.requests import parse_request


class ZappyConnection(CommandConnection[Message]):
    kind = "zappy"
    parser: ClientParser

    def __init__(self, connections: Connections, worlds: Worlds) -> None:
        super().__init__(connections, ClientParser())
        self._worlds = worlds
        self._client: AI | GUI | None = None

    def opened(self) -> None:
        self.write_through()
        self.send(WELCOME)

    def received(self, data: bytes) -> None:
        """An AI's commands wait for nothing, so its usual read skips the coroutines."""
        client = self._client
        in_step = self.caught_up and not self.parser.unparsed
        if in_step and isinstance(client, AI) and (commands := parse_usual(data)):
            self.trace.understood_all(commands)
            client.submit(*commands)
        else:
            super().received(data)

    async def handle(self, command: Any) -> None:
        """`command` is of the kind that `_greet` last set the parser to."""
        if isinstance(self._client, AI):
            self._client.submit(command)
        elif isinstance(self._client, GUI):
            await self._client.answer(command)
        else:
            self._greet(command)

    def size_of(self, command: Message) -> int:
        match command:
            case Broadcast(text) | Hello(text):
                return len(text)
            case Invalid(refusal):
                return sys.getsizeof(refusal) + len(refusal.reason)
        return 0

    def explain(self, refusal: Refusal) -> None:
        if self._client is None:
            self.send(KO)
        else:
            self._client.explain(refusal)

    def say_goodbye(self) -> None:
        if self._client is not None:
            self._client.say_goodbye()

    def closed(self) -> None:
        super().closed()
        if isinstance(self._client, GUI):
            self._client.leave()  # it may be waiting for a map that will never be sent

    def departed(self) -> None:
        if self._client is not None:
            self._client.leave()

    def _greet(self, hello: Hello) -> None:
        live = self._worlds.current
        if hello.team == GRAPHIC:
            self._client = GUI(self, live)
            self.parser.parse_line = parse_request
        else:
            self._client = AI(self, live, hello.team)
            self.parser.parse_line = parse_command
        self.engage(str(self._client), live.recording.id)


class ZappyFactory(Factory[ZappyConnection]):
    noisy = False

    def __init__(self, connections: Connections, worlds: Worlds) -> None:
        self._connections = connections
        self._worlds = worlds

    def buildProtocol(self, addr: IAddress | None) -> ZappyConnection:
        return ZappyConnection(self._connections, self._worlds)
