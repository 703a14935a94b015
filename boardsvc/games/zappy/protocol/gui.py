"""A connection as one of a world's audience, and the answers to its requests."""

from collections.abc import Iterator

from twisted.internet.defer import Deferred
from twisted.internet.task import deferLater

from boardsvc.core.connection import Connection
from boardsvc.core.refusal import Refusal
from boardsvc.games.zappy.match.live import LiveWorld
from boardsvc.games.zappy.rules.beings import Player
from boardsvc.games.zappy.rules.grid import Tile
from boardsvc.games.zappy.wire import gui, requests
from boardsvc.games.zappy.wire.requests import Request


class GUI:
    def __init__(self, connection: Connection, live: LiveWorld) -> None:
        self._connection = connection
        self._live = live
        self._streaming: Deferred[None] | None = None
        live.watch(self)

    def __str__(self) -> str:
        return "GUI"

    async def answer(self, request: Request) -> None:
        """A request waits while a map is being sent, so that a GUI never holds more than one."""
        if self._streaming is not None:
            await self._streaming
            await deferLater(self._connection.clock, 0)  # not from inside the outbox
        if self._connection.closing:
            return
        self._live.flush()  # an answer must not overtake the events that led to it
        self._reply_to(request)

    def leave(self) -> None:
        self._live.audience.remove(self)
        self._streamed()

    def explain(self, refusal: Refusal) -> None:
        self.send(requests.encode_refusal(refusal))

    def say_goodbye(self) -> None:
        self.send(gui.smg("the server is shutting down"))

    def send(self, message: bytes) -> None:
        self._connection.send(message)

    def stream(self, chunks: Iterator[bytes]) -> None:
        def to_the_end() -> Iterator[bytes]:
            yield from chunks
            self._streamed()

        self._streaming = Deferred()
        self._connection.stream(to_the_end())

    def close(self) -> None:
        self._connection.close()

    def _streamed(self) -> None:
        streaming, self._streaming = self._streaming, None
        if streaming is not None:
            streaming.callback(None)

    def _reply_to(self, request: Request) -> None:
        world = self._live.world
        match request:
            case requests.MapContent():
                self.stream(gui.whole_map(world))
                return
            case requests.MapSize():
                reply = gui.msz(world.grid)
            case requests.TileContent(x, y):
                tile = self._tile(x, y)
                reply = gui.bct(world.grid, tile, world.floor.piles[tile])
            case requests.TeamNames():
                reply = gui.tna(world)
            case requests.PlayerPosition(number):
                reply = gui.ppo(world.grid, self._player(number))
            case requests.PlayerLevel(number):
                reply = gui.plv(self._player(number))
            case requests.PlayerInventory(number):
                reply = gui.pin(world.grid, self._player(number))
            case requests.GetFreq():
                reply = gui.sgt(self._live.pace.freq)
            case requests.SetFreq(freq):
                self._live.change_freq(freq)
                reply = gui.sst(freq)
        self.send(self._live.audience.dialect.spell(reply))

    def _tile(self, x: int, y: int) -> Tile:
        grid = self._live.world.grid
        if not grid.contains(x, y):
            raise Refusal(
                "no-such-tile",
                f"({x}, {y}) is off the map; X is 0 to {grid.width - 1}, Y 0 to {grid.height - 1}",
            )
        return grid.tile(x, y)

    def _player(self, number: int) -> Player:
        if number not in self._live.world.players:
            raise Refusal(
                "no-such-player", f"no player {number} is alive; `pnw` and `pdi` tell who is"
            )
        return self._live.world.players[number]
