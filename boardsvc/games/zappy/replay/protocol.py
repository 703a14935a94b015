"""One GUI's own replay of a recorded world, from its first frame."""

import re
from collections.abc import Iterator
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IAddress
from twisted.internet.protocol import Factory
from twisted.internet.task import deferLater

from boardsvc.core.commands import CommandConnection
from boardsvc.core.connection import Connections
from boardsvc.core.refusal import Refusal
from boardsvc.core.scheduling.tasks import Timer
from boardsvc.games.zappy.match.audience import MapRepeater
from boardsvc.games.zappy.match.pace import Pace, checked_freq
from boardsvc.games.zappy.replay.frames import RecordedWorld, ReplayState
from boardsvc.games.zappy.variants import variant_named
from boardsvc.games.zappy.wire import gui, requests
from boardsvc.games.zappy.wire.ai import KO
from boardsvc.games.zappy.wire.dialect import Dialect
from boardsvc.games.zappy.wire.parser import GRAPHIC, ClientParser, Hello, Message, greeting

CHUNK = 64 * 1024

_FREQ = re.compile(rb"^sgt \d+\n", re.MULTILINE)


class ReplayConnection(CommandConnection[Message]):
    """Frames are streamed, so a GUI that reads slowly sees a slower game and misses nothing."""

    kind = "zappy"
    parser: ClientParser

    def __init__(
        self, connections: Connections, recorded: RecordedWorld, dialect: Dialect, freq: int
    ) -> None:
        super().__init__(connections, ClientParser())
        self._recorded = recorded
        self._dialect = dialect
        self._state = ReplayState(recorded.began)
        self._pace = Pace(freq, self.clock.seconds())
        self._repeater = MapRepeater(self._state.grid, dialect, self.clock.seconds)
        self._next_frame = 0
        self._timer = Timer(self.clock, self._play)
        self._playing = False
        self._answered: Deferred[None] | None = None

    def opened(self) -> None:
        self.send(greeting(self._dialect))

    async def handle(self, command: Any) -> None:
        if isinstance(command, Hello):
            self._greet(command)
            return
        answered = self._answered = Deferred()
        self.stream(self._answer(command))
        await answered
        await deferLater(self.clock, 0)  # not from inside the send queue

    def explain(self, refusal: Refusal) -> None:
        self.send(requests.encode_refusal(refusal) if self._next_frame else KO)

    def closed(self) -> None:
        super().closed()
        self._timer.cancel()
        self._stop_waiting()

    def _greet(self, hello: Hello) -> None:
        if not hello.is_gui(self._dialect):
            raise Refusal("replay", f"this is a replay, for GUIs alone; send {GRAPHIC}")
        self.parser.parse_line = requests.parse_request
        self.engage("GUI")
        self._pace.skip_to(self._recorded.began.tick, self.clock.seconds())
        self._next_frame = 1
        self.send(gui.msz(self._state.grid) + gui.sgt(self._pace.freq))
        self._play()

    def _answer(self, request: requests.Request) -> Iterator[bytes]:
        """Worked out only when the frames before it have gone, so that it is true of them."""
        try:
            if isinstance(request, requests.MapContent):
                yield from self._state.whole_map()
            else:
                yield self._dialect.spell(self._reply_to(request))
        except Refusal as refusal:
            self.trace.refused(refusal)
            yield requests.encode_refusal(refusal)
        self._stop_waiting()

    def _reply_to(self, request: requests.Request) -> bytes:
        match request:
            case requests.TileContent(x, y):
                return self._state.tile(x, y)
            case requests.TeamNames():
                return gui.tna(self._recorded.began.teams)
            case requests.PlayerPosition(number):
                return self._state.player(b"ppo", number)
            case requests.PlayerLevel(number):
                return self._state.player(b"plv", number)
            case requests.PlayerInventory(number):
                return self._state.player(b"pin", number)
            case requests.GetFreq():
                return gui.sgt(self._pace.freq)
            case requests.SetFreq(freq):
                self._pace.change_freq(checked_freq(freq), self.clock.seconds())
                self._set_timer()
                echoes = variant_named(self._recorded.began.like).echoes_sst
                return gui.sst(freq) * echoes + gui.sgt(freq)
        return gui.msz(self._state.grid)

    def _play(self) -> None:
        self._playing = True
        self.stream(self._due_chunks(self._pace.tick_at(self.clock.seconds())))

    def _due_chunks(self, present: int) -> Iterator[bytes]:
        while lines := self._take_frames(present):
            self._state.apply(lines)
            # The speed is this GUI's own, whatever it was changed to during the game.
            yield self._dialect.spell(_FREQ.sub(b"", lines))
            began = self._recorded.frames[self._next_frame - 1][0] > self._recorded.began.tick
            if began and b"bct" in lines and b"\nseg " not in lines and self._repeater.is_due():
                yield from self._state.whole_map()
        self._playing = False
        self._set_timer()

    def _take_frames(self, present: int) -> bytes:
        frames, lines = self._recorded.frames, bytearray()
        while self._next_frame < len(frames) and len(lines) < CHUNK:
            tick, frame = frames[self._next_frame]
            if tick > present:
                break
            lines += frame
            self._next_frame += 1
        return bytes(lines)

    def _set_timer(self) -> None:
        if self._next_frame < len(self._recorded.frames) and not self._playing:
            due = self._pace.time_of(self._recorded.frames[self._next_frame][0])
            self._timer.start(max(0, due - self.clock.seconds()))

    def _stop_waiting(self) -> None:
        answered, self._answered = self._answered, None
        if answered is not None:
            answered.callback(None)


class ReplayFactory(Factory[ReplayConnection]):
    def __init__(
        self, connections: Connections, recorded: RecordedWorld, dialect: Dialect, freq: int
    ) -> None:
        self._parts = connections, recorded, dialect, freq

    def buildProtocol(self, addr: IAddress | None) -> ReplayConnection:
        return ReplayConnection(*self._parts)
