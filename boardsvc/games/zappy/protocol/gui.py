"""A connection as one of a world's audience, and the answers to its requests."""

from collections.abc import Iterator

from twisted.internet.defer import Deferred

from boardsvc.core.connection import Connection
from boardsvc.core.refusal import Refusal
from boardsvc.core.scheduling.fair_queue import FairQueue
from boardsvc.games.zappy.match.live import LiveWorld
from boardsvc.games.zappy.match.pace import checked_freq
from boardsvc.games.zappy.protocol.warnings import DialectDoubt
from boardsvc.games.zappy.wire import gui, requests
from boardsvc.games.zappy.wire.dialect import Dialect
from boardsvc.games.zappy.wire.requests import Request


class GUI:
    def __init__(
        self,
        connection: Connection,
        fair_queue: FairQueue,
        live: LiveWorld,
        dialect: Dialect | None,
    ) -> None:
        """`dialect` is that of its port, if the port has its own."""
        self._connection = connection
        self._fair_queue = fair_queue
        self._live = live
        self._streaming: Deferred[None] | None = None
        self._dialect = dialect or live.setup.dialect
        chosen = dialect or live.setup.given_dialect or live.setup.like
        self._doubt = None if chosen else DialectDoubt(connection.clock.seconds)
        live.watch(self, self._dialect)

    def __str__(self) -> str:
        return "GUI"

    async def answer(self, request: Request) -> None:
        """A request waits while a map is being sent, so that a GUI never holds more than one."""
        if self._streaming is not None:
            await self._streaming
            await self._fair_queue.give_way()  # not from inside the send queue
        if self._connection.closing:
            return
        self._live.flush()  # an answer must not overtake the events that led to it
        self._reply_to(request)

    def leave(self) -> None:
        self._live.audience.remove(self)
        self._streamed()

    def hung_up(self) -> None:
        if self._doubt is not None:
            self._doubt.hung_up(self._connection.trace)

    def explain(self, refusal: Refusal) -> None:
        dropped = refusal.code == "dropped"
        self.send(gui.smg(refusal.reason) if dropped else requests.encode_refusal(refusal))

    def say_goodbye(self) -> None:
        self.send(gui.smg("the server is shutting down"))

    def send(self, message: bytes) -> None:
        if self._doubt is not None:
            self._doubt.sent(message)
        if message:
            self._connection.send_queue.send_soon(message)

    def stream(self, chunks: Iterator[bytes]) -> None:
        def to_the_end() -> Iterator[bytes]:
            for chunk in chunks:
                if self._doubt is not None:
                    self._doubt.sent(chunk)
                yield chunk
            self._streamed()

        self._streaming = Deferred()
        self._connection.stream(to_the_end())

    def close(self) -> None:
        self._connection.close()

    def _streamed(self) -> None:
        streaming, self._streaming = self._streaming, None
        if streaming is not None:
            streaming.callback(None)

    def _change_freq(self, freq: int) -> None:
        if self._live.setup.lock_freq:
            raise Refusal("freq-locked", "the server was started with --zappy-lock-freq")
        self._live.change_freq(checked_freq(freq))

    def _reply_to(self, request: Request) -> None:
        world = self._live.world
        match request:
            case requests.MapContent():
                self.stream(gui.whole_map(world, self._dialect))
                return
            case requests.MapSize():
                reply = gui.msz(world.grid)
            case requests.TileContent(x, y):
                tile = world.tile_at(x, y)
                reply = gui.bct(world.grid, tile, world.floor.piles[tile])
            case requests.TeamNames():
                reply = gui.tna(world.teams)
            case requests.PlayerPosition(number):
                reply = gui.ppo(world.grid, world.player(number))
            case requests.PlayerLevel(number):
                reply = gui.plv(world.player(number))
            case requests.PlayerInventory(number):
                reply = gui.pin(world.grid, world.player(number))
            case requests.GetFreq():
                reply = gui.sgt(self._live.pace.freq)
            case requests.SetFreq(freq):
                self._change_freq(freq)
                reply = gui.sst(freq) if self._live.setup.variant.echoes_sst else b""
        self.send(self._dialect.spell(reply))
