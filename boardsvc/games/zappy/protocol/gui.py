"""Serving a GUI, be the world live, recorded or another server's."""

from collections import deque
from collections.abc import Awaitable, Callable, Iterable, Iterator
from typing import Any, Protocol

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IAddress, ITCPTransport
from twisted.internet.protocol import Factory

from boardsvc.core.commands import CommandConnection
from boardsvc.core.connection import Connections
from boardsvc.core.refusal import Refusal
from boardsvc.core.scheduling.tasks import Timer
from boardsvc.games.zappy.match.pace import checked_freq
from boardsvc.games.zappy.rules import refusals
from boardsvc.games.zappy.rules.grid import Grid, Tile
from boardsvc.games.zappy.rules.resources import Pile
from boardsvc.games.zappy.wire import gui, requests
from boardsvc.games.zappy.wire.ai import KO
from boardsvc.games.zappy.wire.dialect import Dialect
from boardsvc.games.zappy.wire.parser import GRAPHIC, ClientParser, Hello, Message, greeting
from boardsvc.games.zappy.wire.requests import Request

# Some GUIs say `GRAPHIC` first, and then need the greeting in a read of its own.
GREETING_GAP = 0.1


class Scene(Protocol):
    """What a GUI is shown. Each fact is true of the last line that the GUI has been handed."""

    @property
    def match_id(self) -> int | None: ...
    @property
    def grid(self) -> Grid: ...
    @property
    def teams(self) -> Iterable[str]: ...
    @property
    def freq(self) -> int: ...

    def add(self, gui: "GUI") -> None:
        """Tell it the world as it is, and from then on each change."""

    def remove(self, gui: "GUI") -> None: ...

    def catch_up(self) -> None:
        """Hand GUIs all that has happened, so that no answer overtakes what led to it."""

    def pile(self, tile: Tile) -> Pile: ...

    def whole_map(self, dialect: Dialect) -> Iterator[bytes]: ...

    def player_line(self, name: str, number: int) -> bytes:
        """A player's `ppo`, `plv` or `pin`, or a Refusal."""

    def set_freq(self, gui: "GUI", freq: int) -> None:
        """Carry out an `sst` and answer it, or raise a Refusal."""


class GUI:
    def __init__(self, connection: "GUIConnection", scene: Scene, dialect: Dialect) -> None:
        self.connection = connection
        self.dialect = dialect
        self._scene = scene
        self._streams: deque[Deferred[None]] = deque()

    async def answer(self, request: Request) -> None:
        """A request waits while a map is being sent, so that a GUI never holds more than one."""
        if self._streams:
            await self._streams[-1]
            await self.connection.fair_queue.give_way()  # not from inside the send queue
        if not self.connection.closing:
            self._scene.catch_up()
            self._reply_to(request)

    def leave(self) -> None:
        self._scene.remove(self)
        while self._streams:
            self._streams.popleft().callback(None)

    def send(self, message: bytes) -> None:
        """Lines that are in its dialect already."""
        if message:
            self.connection.send_queue.send_soon(message)

    def stream(self, chunks: Iterator[bytes]) -> Deferred[None]:
        """Each chunk is made when there is room. Fires when all have gone, or the GUI has."""

        def to_the_end() -> Iterator[bytes]:
            yield from chunks
            if self._streams:
                self._streams.popleft().callback(None)

        sent: Deferred[None] = Deferred()
        self._streams.append(sent)
        self.connection.stream(to_the_end())
        return sent

    def close(self) -> None:
        self.connection.close()

    def _reply_to(self, request: Request) -> None:
        scene, grid, reply = self._scene, self._scene.grid, b""
        match request:
            case requests.MapContent():
                self.stream(scene.whole_map(self.dialect))
            case requests.MapSize():
                reply = gui.msz(grid)
            case requests.TileContent(x, y):
                if not grid.contains(x, y):
                    raise refusals.no_such_tile(x, y, grid)
                reply = gui.bct(grid, grid.tile(x, y), scene.pile(grid.tile(x, y)))
            case requests.TeamNames():
                reply = gui.tna(scene.teams)
            case requests.PlayerPosition() | requests.PlayerLevel() | requests.PlayerInventory():
                reply = scene.player_line(request.name, request.number)
            case requests.GetFreq():
                reply = gui.sgt(scene.freq)
            case requests.SetFreq(freq):
                scene.set_freq(self, checked_freq(freq))
        self.send(self.dialect.spell(reply))


class GUIConnection(CommandConnection[Message]):
    """A client that is served once it has said `GRAPHIC`."""

    kind = "zappy"
    parser: ClientParser
    _is_urgent = False  # a GUI can ask for much in one short line

    def __init__(
        self, connections: Connections, scene: Callable[[], Scene], dialect: Dialect
    ) -> None:
        """`scene` gives what a new GUI is to see, or raises a Refusal."""
        super().__init__(connections, ClientParser())
        self.send_queue.frames_lines = True
        self.fair_queue = connections.fair_queue
        self._scene = scene
        self._dialect = dialect
        self._gui: GUI | None = None
        self._greeted_at = self.clock.seconds()
        self._after_gap = Timer(self.clock, self.send_queue.resumeProducing)

    def opened(self) -> None:
        self.send(greeting(self._dialect))

    def handle(self, command: Any) -> Awaitable[None] | None:
        """`command` is of the kind that the parser was last set to."""
        if self._gui is not None:
            return self._gui.answer(command)
        self._greet(command)
        return None

    def frames(self, data: bytes) -> list[bytes]:
        if not self.send_queue.framed:
            return [data]
        return [line + b"\n" for line in data.split(b"\n")[:-1]]

    def explain(self, refusal: Refusal) -> None:
        dropped = refusal.code == "dropped"
        if self._gui is not None:
            self._gui.send(gui.smg(refusal.reason) if dropped else requests.encode_refusal(refusal))
        elif not dropped:
            self.send(KO)

    def say_goodbye(self) -> None:
        if self._gui is not None:
            self._gui.send(gui.smg("the server is shutting down"))

    def closed(self) -> None:
        self._after_gap.close()
        if self._gui is not None:
            self._gui.leave()  # it may be waiting for a map that will never be sent
        super().closed()

    def departed(self) -> None:
        leaving, self._gui = self._gui, None
        if leaving is not None:
            leaving.leave()

    def _greet(self, hello: Hello) -> None:
        if not hello.is_gui(self._dialect):
            raise Refusal("only-guis", f"nobody can play in this world; send {GRAPHIC} to watch it")
        self._show(GUI)

    def _show(self, make_gui: Callable[["GUIConnection", Scene, Dialect], GUI]) -> None:
        if not self.may_browse:
            raise Refusal("not-public", "a GUI on the internet may watch only with --public")
        scene = self._scene()
        self._gui = make_gui(self, scene, self._dialect)
        self.parser.parse_line = requests.parse_request
        self.engage("GUI", scene.match_id)
        if self.trace.from_console:
            # It cuts the lines apart itself, and a browser is slow to take a frame for each.
            self.send_queue.framed = False
        gap = self._greeted_at + GREETING_GAP - self.clock.seconds()
        if gap > 0 and ITCPTransport.providedBy(self.transport):
            self.send_queue.pauseProducing()
            self._after_gap.start(gap)
        scene.add(self._gui)


class GUIFactory(Factory[GUIConnection]):
    noisy = False

    def __init__(
        self, connections: Connections, scene: Callable[[], Scene], dialect: Dialect
    ) -> None:
        self._parts = connections, scene, dialect

    def buildProtocol(self, addr: IAddress | None) -> GUIConnection:
        return GUIConnection(*self._parts)
