"""A record as frames to be played, and the world that the frames played so far describe."""

from collections.abc import Iterable, Iterator
from itertools import islice

from attrs import frozen

from boardsvc.core.refusal import Refusal
from boardsvc.games.zappy.record import CUT_NOTICE, Began, Cut, Event, Streamed, Won
from boardsvc.games.zappy.rules import refusals
from boardsvc.games.zappy.rules.grid import Grid
from boardsvc.games.zappy.wire import gui


@frozen
class RecordedWorld:
    began: Began
    freq: int
    #: Ticks, each with lines of the `table` dialect. The first is `msz` and `sgt`.
    frames: list[tuple[int, bytes]]

    @classmethod
    def of(cls, events: Iterable[Event]) -> "RecordedWorld":
        """Raises a Refusal if the record is too short to show anything."""
        began, frames, cut, won = None, [], False, False
        for event in events:
            match event:
                case Began():
                    began = event
                case Streamed():
                    frames += [(tick, text.encode("latin-1")) for tick, text in event.frames]
                case Cut(tick):
                    frames.append((tick, CUT_NOTICE))
                    cut = True
                case Won(team=team):
                    frames += [(frames[-1][0], gui.seg(team))] if cut else []
                    won = True
        if began is None or not frames:
            raise Refusal("empty-record", "nothing of this world was recorded")
        if not won:
            frames.append((frames[-1][0], gui.smg("the recording ends here")))
        return cls(began, int(frames[0][1].split()[-1]), frames)


class ReplayState:
    """Enough of the world to answer a GUI's requests."""

    def __init__(self, began: Began) -> None:
        self.grid = Grid(began.width, began.height)
        self._tiles: dict[tuple[int, int], bytes] = {}
        self._players: dict[int, dict[bytes, bytes]] = {}

    def apply(self, lines: bytes) -> None:
        for line in lines.split(b"\n"):
            match line.split(b" ", 6):
                case b"bct", x, y, *_:
                    self._tiles[int(x), int(y)] = line + b"\n"
                case b"pnw", number, x, y, facing, level, _:
                    self._players[int(number[1:])] = {
                        b"ppo": b"ppo %s %s %s %s" % (number[1:], x, y, facing),
                        b"plv": b"plv %s %s" % (number[1:], level),
                    }
                case (b"ppo" | b"plv" | b"pin") as name, number, *_:
                    self._players[int(number)][name] = line
                case b"pdi", number:
                    del self._players[int(number)]

    def tile(self, x: int, y: int) -> bytes:
        if (x, y) not in self._tiles:
            raise refusals.no_such_tile(x, y, self.grid)
        return self._tiles[x, y]

    def whole_map(self) -> Iterator[bytes]:
        tiles = iter(list(self._tiles.values()))
        return iter(lambda: b"".join(islice(tiles, gui.TILES_PER_CHUNK)), b"")

    def player(self, name: bytes, number: int) -> bytes:
        """A player's `ppo`, `plv` or `pin`."""
        if number not in self._players:
            raise refusals.no_such_player(number)
        lines = self._players[number]
        if name != b"pin":
            return lines[name] + b"\n"
        # It has moved since its inventory last changed.
        return b" ".join([b"pin", *lines[b"ppo"].split()[1:4], *lines[name].split()[4:]]) + b"\n"
