"""A watched world as a match of ours, which is recorded and shown to the console's viewers."""

from collections.abc import Iterator
from itertools import chain, islice, product

from twisted.internet.defer import Deferred

from boardsvc.core.lifecycle import StopReason
from boardsvc.core.refusal import Refusal
from boardsvc.core.roster import Roster
from boardsvc.core.scheduling.tasks import Timer
from boardsvc.core.text.json import JSONObject
from boardsvc.games.zappy.match.pace import MAX_FREQ
from boardsvc.games.zappy.match.recording import RecordedGame, Recording, WorldMatch
from boardsvc.games.zappy.protocol.gui import GUI
from boardsvc.games.zappy.record import Began, Ended, Ending, Won
from boardsvc.games.zappy.rules.commands import Incantation
from boardsvc.games.zappy.wire.gui import sgt
from boardsvc.lab.gui_lines import Line
from boardsvc.lab.gui_scene import SeenScene, as_text, encode, in_chunks
from boardsvc.lab.gui_world import MAX_TEAMS, NOTHING
from boardsvc.lab.watch.stream import FilteredStream

USUAL_FREQ = 100
# No command takes longer, so a world that is silent for longer is paused, or has nothing to show.
LONGEST_SILENCE = Incantation.ticks


class WatchedMatch(RecordedGame, SeenScene):
    """The wire has no ticks. They are reckoned as each line comes, from the server's speed."""

    def __init__(self, roster: Roster[WorldMatch], stream: FilteredStream, server: str) -> None:
        """It begins with what the stream has told by now, which must include the map's size."""
        RecordedGame.__init__(self, roster, Recording(roster.open()))
        SeenScene.__init__(self, seen := stream.world)
        self.ended: Deferred[Won | Ended] = Deferred()
        self._stream = stream
        self._server = server
        self._guis: dict[GUI, None] = {}
        # All the lines of one read go out in one write.
        self._unsent: list[bytes] = []
        self._after_read = Timer(self.recording.match.clock, self.catch_up)
        self._now = self.recording.match.clock.seconds
        self._ticks, self._heard_at, self._heard_freq = 0.0, self._now(), self.freq
        tiles = product(range(self.grid.width), range(self.grid.height))
        seen.tiles = {tile: seen.tiles.get(tile, NOTHING) for tile in tiles}
        playing = dict.fromkeys(player.team for player in seen.players.values())
        seen.teams = seen.teams or list(islice(playing, MAX_TEAMS))
        self._begin_recording()
        roster.attach(self)
        stream.on_line = self._follow

    @property
    def match_id(self) -> int:
        return self.id

    @property
    def freq(self) -> int:
        return min(self.seen.freq or USUAL_FREQ, MAX_FREQ)

    def view(self) -> JSONObject:
        return super().view() | {
            "foreign": True,
            "server": self._server,
            "tick": self._tick,
            "freq": self.seen.freq,
            "flagged": self._stream.flagged,
        }

    def stop(self, reason: StopReason) -> Deferred[None]:
        """Whatever the reason, it is only the watching that stops."""
        return self.end(Ending.UNWATCHED)

    def end(self, ending: Ending) -> Deferred[None]:
        self._end(Ended(self._tick, ending))
        return self.recording.settled()

    def fill_with_bots(self) -> None:
        raise Refusal("no-bots", "this world is on another server; see `boardsvc bot zappy`")

    def add(self, gui: GUI) -> None:
        self.catch_up()
        self._guis[gui] = None
        gui.stream(map(gui.dialect.spell, self._snapshot()))

    def remove(self, gui: GUI) -> None:
        self._guis.pop(gui, None)

    def catch_up(self) -> None:
        self._after_read.cancel()
        data, self._unsent = b"".join(self._unsent), []
        for gui in list(self._guis):
            gui.send(gui.dialect.spell(data))

    def set_freq(self, gui: GUI, freq: int) -> None:
        """Nothing is passed on to the watched server."""
        gui.send(sgt(self.freq))

    @property
    def _tick(self) -> int:
        return round(self._ticks)

    def _snapshot(self) -> Iterator[bytes]:
        head = encode([Line("msz", self.seen.size or ()), Line("sgt", (self.freq,))])
        return chain([head], in_chunks(chain(self.seen.contents(), self._stream.notices.copy())))

    def _begin_recording(self, follows: int | None = None) -> None:
        size = self.grid.width, self.grid.height
        began = Began(self._tick, *size, self.teams, follows=follows, server=self._server)
        self.recording.begin(began, self._snapshot())

    def _follow(self, line: Line) -> None:
        if self.ended.called:
            return
        now = self._now()
        self._ticks += min((now - self._heard_at) * self._heard_freq, LONGEST_SILENCE)
        self._heard_at, self._heard_freq = now, self.freq
        self._stream.knows_every_ritual = self._ticks > Incantation.ticks + LONGEST_SILENCE
        data = sgt(self.freq) if line.name in ("sgt", "sst") else encode([line])
        self.recording.add(self._tick, data)
        self._unsent.append(data)
        if not self._after_read.running:
            self._after_read.start(0)
        if line.name == "seg":
            self._end(Won(self._tick, as_text(line.text)))
        elif self.recording.needs_sequel:
            self._begin_recording(follows=self._go_on_in_new_match(self._tick))

    def _end(self, event: Won | Ended) -> None:
        if not self.ended.called:
            self.recording.end(event)
            self.catch_up()
            self._after_read.close()
            for gui in list(self._guis):
                gui.close()
            self.ended.callback(event)
