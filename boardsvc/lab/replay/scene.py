"""One GUI's own replay of a recorded world, from its first frame."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from twisted.internet.interfaces import IReactorTime

from boardsvc.core.scheduling.tasks import Timer
from boardsvc.games.zappy.match.audience import MapRepeater
from boardsvc.games.zappy.match.pace import Pace
from boardsvc.games.zappy.protocol.gui import GUI
from boardsvc.games.zappy.variants import variant_named
from boardsvc.games.zappy.wire import gui as lines
from boardsvc.lab.gui_lines import Line, parse_line
from boardsvc.lab.gui_scene import SeenScene
from boardsvc.lab.gui_world import Contradiction, SeenWorld
from boardsvc.lab.replay.frames import RecordedWorld

CHUNK = 64 * 1024

_FREQ = re.compile(rb"^sgt \d+\n", re.MULTILINE)


class Replay(SeenScene):
    """It goes on when its GUI has room, so one that reads slowly sees a slower game, whole."""

    match_id = None

    def __init__(self, clock: IReactorTime, recorded: RecordedWorld, freq: int) -> None:
        seen = SeenWorld()
        seen.apply(Line("msz", (recorded.began.width, recorded.began.height)))
        super().__init__(seen)
        self._clock = clock
        self._began = recorded.began
        self._frames = recorded.frames
        self._next_frame = 1
        self._pace = Pace(freq, clock.seconds())
        self._timer: Timer | None = None  # while it has its GUI
        self._is_sending = False

    @property
    def freq(self) -> int:
        return self._pace.freq

    def add(self, gui: GUI) -> None:
        repeater = MapRepeater(self.grid, gui.dialect, self._clock.seconds)
        self._timer = Timer(self._clock, lambda: self._play(gui, repeater))
        self._pace.skip_to(self._began.tick, self._clock.seconds())
        opening = iter(lambda: self._take_frames(self._began.tick), b"")
        self._send(gui, chain([lines.msz(self.grid) + lines.sgt(self.freq)], opening))

    def remove(self, gui: GUI) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._timer = None

    def set_freq(self, gui: GUI, freq: int) -> None:
        self._pace.change_freq(freq, self._clock.seconds())
        self._set_timer()
        gui.send(lines.sst(freq) * variant_named(self._began.like).echoes_sst + lines.sgt(freq))

    def _play(self, gui: GUI, repeater: MapRepeater) -> None:
        due = self._take_frames(self._pace.tick_at(self._clock.seconds()))
        repeats = b"bct" in due and not self.seen.winner and repeater.is_due()
        self._send(gui, chain([due], self.whole_map(gui.dialect) if repeats else ()))

    def _send(self, gui: GUI, chunks: Iterator[bytes]) -> None:
        self._is_sending = True
        gui.stream(map(gui.dialect.spell, filter(None, chunks))).addCallback(self._sent)

    def _sent(self, _: None) -> None:
        self._is_sending = False
        self._set_timer()

    def _take_frames(self, present: int) -> bytes:
        frames, taken = self._frames, bytearray()
        while self._next_frame < len(frames) and len(taken) < CHUNK:
            tick, frame = frames[self._next_frame]
            if tick > present:
                break
            taken += frame
            self._next_frame += 1
        for line in map(parse_line, taken.decode("latin-1").split("\n")):
            if isinstance(line, Line):
                with suppress(Contradiction):  # as of the eggs past SeenWorld's limit
                    self.seen.apply(line)
        # The speed is this GUI's own, whatever it was changed to during the game.
        return _FREQ.sub(b"", taken)

    def _set_timer(self) -> None:
        if self._timer and self._next_frame < len(self._frames) and not self._is_sending:
            due = self._pace.time_of(self._frames[self._next_frame][0])
            self._timer.start(max(0, due - self._clock.seconds()))
