"""A world's record: its GUI stream in the `table` dialect, with the tick of every line."""

from typing import TypeAlias

from attrs import evolve, frozen

from boardsvc.core.interfaces.rows import MatchRow
from boardsvc.core.jsontext import JSONObject
from boardsvc.core.lifecycle import Phase, Stopped, StopReason
from boardsvc.core.record import Entry, RecordFormat, Summary
from boardsvc.games.zappy.wire import gui

CUT_NOTICE = gui.smg("the recording was cut here")


@frozen
class Began:
    """The first AI is about to join. The stream opens with what a new GUI would be told."""

    tick: int
    width: int
    height: int
    teams: tuple[str, ...]


@frozen
class Streamed:
    """Ticks, each with whole lines. A broadcast may hold any byte, so the text is Latin-1."""

    frames: tuple[tuple[int, str], ...]

    @property
    def lines(self) -> bytes:
        return "".join(text for _, text in self.frames).encode("latin-1")


@frozen
class Cut:
    """The recording reached a limit. The world went on, and only its end is recorded."""

    tick: int


@frozen
class Disturbed:
    """A `lockstep` world can no longer be counted on to repeat."""

    tick: int
    cause: str


@frozen
class Won:
    tick: int
    team: str


Event: TypeAlias = Began | Streamed | Cut | Disturbed | Won | Stopped


@frozen
class WorldSummary:
    """What is known of a recorded world without playing its stream."""

    began: Began | None = None
    cut: bool = False
    winner: str | None = None
    stopped: StopReason | None = None


class ZappyRecord(RecordFormat[WorldSummary, Event]):
    kind = "zappy"
    events = {
        "began": Began,
        "streamed": Streamed,
        "cut": Cut,
        "disturbed": Disturbed,
        "won": Won,
    }
    bulky = True
    export_suffix = "txt"
    export_type = "text/plain"

    def to_json(self, event: Event) -> JSONObject:
        if isinstance(event, Streamed):  # its thousands of frames are JSON values already
            return {"type": "streamed", "frames": event.frames}
        return super().to_json(event)

    def initial(self) -> WorldSummary:
        return WorldSummary()

    def apply(self, state: WorldSummary, event: Event) -> WorldSummary:
        match event:
            case Began():
                return evolve(state, began=event)
            case Streamed() | Disturbed():
                return state
            case Cut():
                return evolve(state, cut=True)
            case Won(team=team):
                return evolve(state, winner=team)
            case Stopped(reason):
                return evolve(state, stopped=reason)

    def phase(self, state: WorldSummary) -> Phase:
        if state.winner or state.stopped:
            return Phase.FINISHED
        return Phase.PLAYING if state.began else Phase.WAITING

    def summary(self, state: WorldSummary) -> Summary:
        if (began := state.began) is None:
            return Summary("an empty world")
        return Summary(f"{' v '.join(began.teams)} on {began.width}×{began.height}", state.winner)

    def view(self, state: WorldSummary) -> JSONObject:
        return {"recording_cut": state.cut}

    def export_entry(self, row: MatchRow, entry: Entry[WorldSummary, Event]) -> bytes:
        match entry.event:
            case Streamed() as streamed:
                return streamed.lines
            case Cut():
                return CUT_NOTICE
            case Won(team=team) if entry.state.cut:
                return gui.seg(team)
            case _:
                return b""


RECORD = ZappyRecord()
