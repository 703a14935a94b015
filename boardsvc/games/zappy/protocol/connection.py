"""A client from its greeting on, until it has become an AI or a GUI and is served as one."""

import re
import sys
from collections.abc import Awaitable
from typing import Any

from twisted.internet.interfaces import IAddress, ITCPTransport
from twisted.internet.protocol import Factory

from boardsvc.core.connection import Connections
from boardsvc.core.refusal import Refusal, quote
from boardsvc.games.zappy.match.worlds import Worlds
from boardsvc.games.zappy.protocol import warnings
from boardsvc.games.zappy.protocol.ai import AI
from boardsvc.games.zappy.protocol.gui import GUI, GUIConnection
from boardsvc.games.zappy.protocol.live_scene import LiveScene
from boardsvc.games.zappy.protocol.timed_ai import TimedAI
from boardsvc.games.zappy.rules.commands import Broadcast, Command, Invalid
from boardsvc.games.zappy.rules.refusals import DEATHS
from boardsvc.games.zappy.wire.dialect import Dialect
from boardsvc.games.zappy.wire.hints import hidden_byte
from boardsvc.games.zappy.wire.parser import GRAPHIC, Hello, Message, greeting, parse_hello

_HTTP_REQUEST = re.compile(r"[A-Z]+ \S+ HTTP/\d")


class ZappyConnection(GUIConnection):
    def __init__(self, connections: Connections, worlds: Worlds, dialect: Dialect | None) -> None:
        """`dialect` is that of its port, if the port has its own."""
        setup = worlds.setup
        super().__init__(connections, lambda: LiveScene(worlds.current), dialect or setup.dialect)
        self.parser.parse_line = self._parse_hello
        self._worlds = worlds
        self._variant = setup.variant
        self._port_dialect = dialect
        self._ai: AI | None = None

    def opened(self) -> None:
        self.write_through()
        dialect = self._port_dialect
        self.send(greeting(dialect) if dialect else self._variant.vocabulary.greeting)

    def dataReceived(self, data: bytes) -> None:
        """An AI's usual read skips the inbox, which would add half to a command's cost."""
        in_step = self.caught_up and not (self.parser.unparsed or self.closing)
        if self._ai and in_step and (commands := self._variant.parser.parse_usual(data)):
            self.trace.received_commands(data, commands)
            self._ai.submit(commands)
        else:
            super().dataReceived(data)

    def handle(self, command: Any) -> Awaitable[None] | None:
        if self._ai is None:
            return super().handle(command)
        self._ai.submit((command,))
        return None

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
        (self._ai.explain if self._ai else super().explain)(refusal)

    def say_goodbye(self) -> None:
        (self._ai.say_goodbye if self._ai else super().say_goodbye)()

    def departed(self) -> None:
        """It lets go of all that points back at it, so that it is freed at once."""
        super().departed()
        self.parser.parse_line = parse_hello
        leaving, self._ai = self._ai, None
        if leaving is not None:
            leaving.leave()

    def _client_hung_up(self) -> None:
        super()._client_hung_up()
        # The console's viewer, which comes by HTTP, reads every dialect.
        if isinstance(self._gui, warnings.GUIInDoubt) and ITCPTransport.providedBy(self.transport):
            self._gui.hung_up()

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
        setup = self._worlds.setup
        if _HTTP_REQUEST.match(hello.team):
            # Else any web page could have a browser here send commands, in a request's body.
            self.expel(Refusal("not-http", "this is Zappy's port; the console is on --http-port"))
        elif hello.is_gui(self._dialect, setup.world.teams):
            chosen = self._port_dialect or setup.given_dialect or setup.like
            self._show(GUI if chosen else warnings.GUIInDoubt)
        else:
            try:
                self._seat(hello.team)
            except Refusal as refusal:
                (self.expel if self._variant.hangs_up_on_ko else self.refuse)(refusal)

    def _seat(self, team: str) -> None:
        if team not in self._worlds.setup.world.teams and (hidden := hidden_byte(team)):
            raise Refusal("unknown-team", f"there is no team {quote(team)}; it {hidden}")
        self._ai = (TimedAI if self._variant.times_its_writes else AI)(
            self, self._worlds.current, team
        )
        self.parser.parse_line = self._parse_command
        self._is_urgent = True
        self.trace.name = str(self._ai)
        self.engage(str(self._ai), self._ai.live.id)


class ZappyFactory(Factory[ZappyConnection]):
    noisy = False

    def __init__(
        self, connections: Connections, worlds: Worlds, dialect: Dialect | None = None
    ) -> None:
        """With a `dialect`, it serves a port for the GUIs of that dialect."""
        self._parts = connections, worlds, dialect

    def buildProtocol(self, addr: IAddress | None) -> ZappyConnection:
        return ZappyConnection(*self._parts)
