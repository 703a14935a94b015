"""A watched world as a match of ours: recorded, and shown to viewers, in the `table` dialect."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, product
from typing import Protocol

from twisted.internet.defer import Deferred

from boardsvc.core.interfaces.rows import MatchRow
from boardsvc.core.lifecycle import Phase, Stopped, StopReason
from boardsvc.core.match import Match
from boardsvc.core.refusal import Refusal
from boardsvc.core.text.json import JSONObject
from boardsvc.games.zappy.match.pace import MAX_FREQ, Pace
from boardsvc.games.zappy.match.recording import Recording
from boardsvc.games.zappy.record import Began, Event, Won, WorldSummary
from boardsvc.lab.gui_lines import Line
from boardsvc.lab.gui_world import NOTHING
from boardsvc.lab.watch.stream import FilteredStream

USUAL_FREQ = 100
RITUAL_TICKS = 300
LINES_PER_CHUNK = 2500


class Viewer(Protocol):
    def send(self, message: bytes) -> None: ...
    def close(self) -> None: ...


class WatchedMatch:
    """The wire has no ticks, so they are counted here from the time and the server's speed."""

    recorded = True

    def __init__(self, match: Match[WorldSummary, Event], stream: FilteredStream) -> None:
        """It begins with what the stream has told by now, which must include the map's size."""
        world = self._world = stream.world
        assert world.size is not None
        self.viewers: dict[Viewer, None] = {}
        #: Fires with the winner, if there is one.
        self.ended: Deferred[str | None] = Deferred()
        self._match = match
        self._stream = stream
        self._size = world.size
        self._recording = Recording(match)
        self._pace = Pace(self._freq, match.clock.seconds())
        tiles = product(range(world.size[0]), range(world.size[1]))
        world.tiles = {tile: world.tiles.get(tile, NOTHING) for tile in tiles}
        world.teams = world.teams or list(dict.fromkeys(p.team for p in world.players.values()))
        began = Began(0, *world.size, tuple(map(_as_text, world.teams)))
        self._recording.begin(began, self.snapshot())
        stream.on_line = self._follow

    @property
    def id(self) -> int:
        return self._match.id

    @property
    def row(self) -> MatchRow:
        return self._match.row

    @property
    def phase(self) -> Phase:
        return self._match.phase

    def view(self) -> JSONObject:
        own = {"tick": self._tick, "freq": self._freq, "flagged": self._stream.flagged}
        return self._match.view() | own | {"foreign": True}

    def stop(self, reason: StopReason) -> Deferred[None]:
        self._end(Stopped(reason))
        return self._recording.settled()

    def fill_with_bots(self) -> None:
        raise Refusal("no-bots", "this world is on another server; see `boardsvc bot zappy`")

    def snapshot(self) -> Iterator[bytes]:
        head = _encode([Line("msz", self._size), Line("sgt", (self._freq,))])
        contents = chain(self._world.contents(), self._stream.notices.copy())
        return chain([head], iter(lambda: _encode(islice(contents, LINES_PER_CHUNK)), b""))

    @property
    def _freq(self) -> int:
        return min(self._world.freq or USUAL_FREQ, MAX_FREQ)

    @property
    def _tick(self) -> int:
        return self._pace.tick_at(self._match.clock.seconds())

    def _follow(self, line: Line) -> None:
        self._stream.knows_every_ritual = self._tick > RITUAL_TICKS
        if line.name in ("sgt", "sst"):
            self._pace.change_freq(self._freq, self._match.clock.seconds())
            line = Line("sgt", (self._freq,))
        # A replay answers `pin` from the record, so each player needs one.
        added = [self._world.player_line("pin", line.numbers[0])] if line.name == "pnw" else []
        self._pass_on([line, *added])
        if line.name == "seg":
            self._end(Won(self._tick, _as_text(line.text)))

    def _pass_on(self, lines: Iterable[Line]) -> None:
        if not self.ended.called and (data := _encode(lines)):
            self._recording.add(self._tick, data)
            for viewer in list(self.viewers):
                viewer.send(data)

    def _end(self, event: Won | Stopped) -> None:
        if not self.ended.called:
            self._recording.end(event)
            for viewer in list(self.viewers):
                viewer.close()
            self.ended.callback(event.team if isinstance(event, Won) else None)


def _encode(lines: Iterable[Line]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode("latin-1")


def _as_text(name: str) -> str:
    return name.encode("latin-1").decode(errors="replace")
