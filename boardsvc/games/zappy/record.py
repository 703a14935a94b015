"""A world's record: its GUI stream in the `table` dialect, with the tick of every line."""

from enum import StrEnum
from typing import TypeAlias

from attrs import evolve, frozen

from boardsvc.core.interfaces.rows import MatchRow, Participant
from boardsvc.core.lifecycle import NO_WINNER, Phase, Stopped
from boardsvc.core.record import Entry, RecordFormat, Summary
from boardsvc.core.text.json import JSONObject
from boardsvc.core.turnrules import LOSS, WIN
from boardsvc.games.zappy.wire import gui

CUT_NOTICE = gui.smg("the recording was cut here")


@frozen
class Began:
    """The first AI is about to join. The stream opens with what a new GUI would be told."""

    tick: int
    width: int
    height: int
    teams: tuple[str, ...]
    like: str | None = None  # the variant
    follows: int | None = None  # the match that holds this world up to here
    server: str | None = None  # `HOST:PORT`, if the world was another server's


@frozen
class Streamed:
    """Ticks, each with whole lines. A broadcast may hold any byte, so the text is Latin-1."""

    frames: tuple[tuple[int, str], ...]
    #: Shaped as the frames, but for no GUI: `why N gone FATE` and `why N ritual REASON`.
    reasons: tuple[tuple[int, str], ...] = ()

    @property
    def lines(self) -> bytes:
        return "".join(text for _, text in self.frames).encode("latin-1")


@frozen
class BotsJoined:
    """The built-in bots play a team."""

    team: str


@frozen
class Cut:
    """Too much was waiting for the disk. The world went on, and its stream is missing from here."""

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


@frozen
class Continued:
    """This record is full, or was cut. The world goes on in another match."""

    tick: int
    match: int


class Ending(StrEnum):
    """Why a record ends with no winner, where nothing went wrong and nobody was stopped."""

    CAPPED = "capped"  # an arena's game has had all its ticks
    DIED_OUT = "died-out"  # or has no player left
    FORFEIT = "forfeit"  # or one of its two teams did not join
    UNWATCHED = "unwatched"  # `boardsvc watch` has left a world that goes on
    HUNG_UP = "hung-up"  # or the world's server has left


_ENDINGS = {
    Ending.CAPPED: "No winner in {tick:,} ticks",
    Ending.DIED_OUT: "All died out by tick {tick:,}",
    Ending.FORFEIT: "Forfeited",
    Ending.UNWATCHED: "No longer watched",
    Ending.HUNG_UP: "The server hung up",
}


@frozen
class Ended:
    tick: int
    ending: Ending


End: TypeAlias = Won | Ended | Continued | Stopped
Event: TypeAlias = Began | Streamed | BotsJoined | Cut | Disturbed | End


@frozen
class WorldSummary:
    """What is known of a recorded world without playing its stream."""

    began: Began | None = None
    bots: frozenset[str] = frozenset()
    cut: bool = False
    end: End | None = None

    @property
    def winner(self) -> str | None:
        return self.end.team if isinstance(self.end, Won) else None


class ZappyRecord(RecordFormat[WorldSummary, Event]):
    kind = "zappy"
    events = {
        "began": Began,
        "streamed": Streamed,
        "bots-joined": BotsJoined,
        "cut": Cut,
        "disturbed": Disturbed,
        "won": Won,
        "ended": Ended,
        "continued": Continued,
    }
    bulky = True
    export_suffix = "txt"
    export_type = "text/plain"

    def to_json(self, event: Event) -> JSONObject:
        if isinstance(event, Streamed):  # its thousands of frames are JSON values already
            reasons = {"reasons": event.reasons} if event.reasons else {}
            return {"type": "streamed", "frames": event.frames, **reasons}
        return super().to_json(event)

    def initial(self) -> WorldSummary:
        return WorldSummary()

    def apply(self, state: WorldSummary, event: Event) -> WorldSummary:
        match event:
            case Began():
                return evolve(state, began=event)
            case Streamed() | Disturbed():
                return state
            case BotsJoined(team):
                return evolve(state, bots=state.bots | {team})
            case Cut():
                return evolve(state, cut=True)
            case Won() | Ended() | Continued() | Stopped():
                return evolve(state, end=event)

    def phase(self, state: WorldSummary) -> Phase:
        if state.end:
            return Phase.FINISHED
        return Phase.PLAYING if state.began else Phase.WAITING

    def summary(self, state: WorldSummary) -> Summary:
        if (began := state.began) is None:
            return Summary("an empty world")
        world = f"{' v '.join(began.teams)} on {began.width}×{began.height}"
        world += f" at {began.server}" if began.server else ""
        world += f", continued from match {began.follows}" if began.follows else ""
        match state.end:
            case Won(team=team):
                return Summary(f"{team} won: {world}", team)
            case Ended(tick, ending):
                return Summary(f"{_ENDINGS[ending].format(tick=tick)}: {world}")
            case Continued(match=sequel):
                return Summary(f"Goes on in match {sequel}: {world}")
        return Summary(NO_WINNER if state.end else world)

    def participants(self, state: WorldSummary) -> tuple[Participant, ...]:
        def score(team: str) -> float | None:
            return None if state.winner is None else WIN if team == state.winner else LOSS

        teams = state.began.teams if state.began else ()
        return tuple(Participant(team, team, team in state.bots, score(team)) for team in teams)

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
