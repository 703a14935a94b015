"""A client from its greeting on, until it has become an AI or a GUI and is served as one."""

import sys
from collections.abc import Awaitable
from typing import Any

from twisted.internet.interfaces import IAddress, ITCPTransport
from twisted.internet.protocol import Factory

from boardsvc.core.commands import CommandConnection
from boardsvc.core.connection import Connections
from boardsvc.core.refusal import Refusal, quote
from boardsvc.games.zappy.match.worlds import Worlds
from boardsvc.games.zappy.protocol import warnings
from boardsvc.games.zappy.protocol.ai import AI
from boardsvc.games.zappy.protocol.gui import GUI
from boardsvc.games.zappy.rules.commands import Broadcast, Command, Invalid
from boardsvc.games.zappy.rules.refusals import DEATHS
from boardsvc.games.zappy.wire.ai import KO
from boardsvc.games.zappy.wire.dialect import Dialect
from boardsvc.games.zappy.wire.hints import hidden_byte
from boardsvc.games.zappy.wire.parser import (
    GRAPHIC,
    ClientParser,
    Hello,
    Message,
    greeting,
    parse_hello,
)
from boardsvc.games.zappy.wire.requests import parse_request


class ZappyConnection(CommandConnection[Message]):
    kind = "zappy"
    parser: ClientParser
    _is_urgent = False  # a GUI can ask for much in one short line

    def __init__(self, connections: Connections, worlds: Worlds, dialect: Dialect | None) -> None:
        super().__init__(connections, ClientParser())
        self.parser.parse_line = self._parse_hello
        self.send_queue.frames_lines = True
        self._worlds = worlds
        self._variant = worlds.setup.variant
        self._parse_usual = self._variant.parser.parse_usual
        self._dialect = dialect
        self._client: AI | GUI | None = None

    def opened(self) -> None:
        self.write_through()
        self.send(greeting(self._dialect) if self._dialect else self._variant.vocabulary.greeting)

    def dataReceived(self, data: bytes) -> None:
        """An AI's commands wait for nothing, so its usual read skips the inbox."""
        client = self._client
        in_step = self.caught_up and not (self.parser.unparsed or self.closing)
        if in_step and type(client) is AI and (commands := self._parse_usual(data)):
            self.trace.received_commands(data, commands)
            client.live.submit_all(client.player, commands)
        else:
            super().dataReceived(data)

    def handle(self, command: Any) -> Awaitable[None] | None:
        """`command` is of the kind that `_greet` last set the parser to."""
        if isinstance(self._client, AI):
            self._client.live.submit(self._client.player, command)
        elif isinstance(self._client, GUI):
            return self._client.answer(command)
        else:
            self._greet(command)
        return None

    def frames(self, data: bytes) -> list[bytes]:
        return [line + b"\n" for line in data.split(b"\n")[:-1]]

    def size_of(self, command: Message) -> int:
        match command:
            case Broadcast(text) | Hello(text):
                return len(text)
            case Invalid(refusal):
                return sys.getsizeof(refusal) + len(refusal.reason)
        return 0

    def refuse(self, refusal: Refusal) -> None:
        has_been_logged = refusal.code in DEATHS and self._worlds.setup.lab.observer is not None
        self.trace.refused(refusal, logged=not has_been_logged)
        self.explain(refusal)

    def explain(self, refusal: Refusal) -> None:
        if self._client is None:
            if refusal.code != "dropped":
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

    def _client_hung_up(self) -> None:
        super()._client_hung_up()
        # The console's viewer, which comes by HTTP, reads every dialect.
        if isinstance(self._client, GUI) and ITCPTransport.providedBy(self.transport):
            self._client.hung_up()

    def _parse_hello(self, line: bytes) -> Hello:
        hello = parse_hello(line, strict=self._variant.strict)
        if hello.team != GRAPHIC:
            warnings.check_hello(self.trace, self._variant, line)
        return hello

    def _parse_command(self, line: bytes) -> Command:
        command = self._variant.parser.parse(line)
        warnings.check_command(self.trace, self._variant, line, command)
        return command

    def _greet(self, hello: Hello) -> None:
        if hidden := hidden_byte(hello.team):
            raise Refusal("unknown-team", f"there is no team {quote(hello.team)}; it {hidden}")
        live = self._worlds.current
        if hello.is_gui(self._dialect or live.setup.dialect, live.world.teams):
            self._client = GUI(self, self._connections.fair_queue, live, self._dialect)
            self.parser.parse_line = parse_request
        else:
            self._client = AI(self, live, hello.team)
            self.parser.parse_line = self._parse_command
            self._is_urgent = True
            self.trace.name = str(self._client)
        self.engage(str(self._client), live.id)


class ZappyFactory(Factory[ZappyConnection]):
    noisy = False

    def __init__(
        self, connections: Connections, worlds: Worlds, dialect: Dialect | None = None
    ) -> None:
        """With a `dialect`, it serves a port for the GUIs of that dialect."""
        self._parts = connections, worlds, dialect

    def buildProtocol(self, addr: IAddress | None) -> ZappyConnection:
        return ZappyConnection(*self._parts)
