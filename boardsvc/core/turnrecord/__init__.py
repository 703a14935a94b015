"""The record of a game on TurnRules: its own events, and who sat where. It imports no Twisted."""

from abc import abstractmethod
from collections.abc import Collection, Mapping
from typing import Any, ClassVar, TypeVar

from attrs import evolve, field, frozen

from boardsvc.core.interfaces.rows import Participant
from boardsvc.core.lifecycle import NO_WINNER, Phase, Stopped
from boardsvc.core.record import Event, RecordFormat, State, Summary
from boardsvc.core.text.json import JSONObject
from boardsvc.core.turnrecord.seating import (
    Absent,
    AnySeat,
    BotSeated,
    Erred,
    Keyed,
    Left,
    Named,
    Seated,
    Seating,
    SeatingEvent,
    TimedOut,
    seat_name,
)
from boardsvc.core.turnrules import DRAW, LOSS, WIN, Score, TurnRules

ABANDONED_AFTER = 24 * 3600.0


class TurnRecord(RecordFormat[State, Event]):
    """What TurnMatch needs of a record. RoomRecord is one that is ready to use."""

    rules: ClassVar[TurnRules[Any, Any, Any, Any, Any]]

    @abstractmethod
    def seating(self, state: State) -> Seating: ...

    def initial(self) -> State:
        state: State = self.rules.initial()
        return state

    def apply(self, state: State, event: Event | Stopped) -> State:
        after: State = self.rules.apply(state, event)
        return after

    def tournament(self, state: State) -> bool:
        return False

    def admits_players(self, state: State) -> bool:
        """Whether a registered player takes its seat back by being who it is, with no token."""
        return self.tournament(state)

    def key_of(self, player: int) -> str | None:
        """The `key` of such a match of that player, if it may be outside a tournament."""
        return None

    def result(self, state: State) -> Mapping[AnySeat, Score] | None:
        """Each seat's win, draw or loss."""
        if (scores := self._scores(state)) is None:
            return None
        absent = {seat for seat, person in self.seating(state).people.items() if person.absent}
        return {seat: LOSS if seat in absent else score for seat, score in scores.items()}

    def _scores(self, state: State) -> Mapping[AnySeat, Score] | None:
        return self.rules.result(state)

    def participants(self, state: State) -> tuple[Participant, ...]:
        return self.seating(state).scored(self.result(state))

    def to_move(self, state: State) -> str | None:
        seat = self.rules.to_move(state) if self.phase(state) is Phase.PLAYING else None
        return None if seat is None else str(seat)

    def illegal_moves(self, state: State) -> Mapping[str, int]:
        return {str(seat): each.illegal_moves for seat, each in self.seating(state).people.items()}

    def rated(self, state: State) -> bool:
        """Outside a tournament a bot plays for whoever is slow, and no rating gains by that."""
        result, people = self.result(state) or {}, self.seating(state).people
        gained = (each.player and each.helped and result.get(seat) for seat, each in people.items())
        return self.tournament(state) or not any(gained)

    def tokens(self, state: State) -> Collection[str]:
        tokens = [each.token for each in self.seating(state).people.values() if each.token]
        return [*tokens, room] if tokens and (room := self.key(state)) else tokens


def ranked(scores: Mapping[AnySeat, float]) -> Mapping[AnySeat, Score]:
    """Rules may give a game's own points. The most win, and if all have the same it is a draw."""
    values, best = set(scores.values()), max(scores.values())
    if len(values) == 1 and len(scores) > 1:
        return dict.fromkeys(scores, DRAW)
    if values <= {WIN, DRAW, LOSS} and (best == WIN or len(scores) == 1):
        return scores
    return {seat: WIN if score == best else LOSS for seat, score in scores.items()}


@frozen
class Opened:
    room: str = field(repr=False)


@frozen
class Started:
    tournament: bool = False


@frozen
class Forfeited:
    """In a tournament's game for two, that seat's time ran out."""

    seat: AnySeat


@frozen(kw_only=True)
class RoomState:
    """The base of a state whose record is a RoomRecord. The rules leave these fields alone."""

    room: str = field(default="", repr=False)
    seating: Seating = field(factory=lambda: Seating({}))
    started: bool = False
    stopped: bool = False
    tournament: bool = False
    forfeited: AnySeat | None = None


Room = TypeVar("Room", bound=RoomState)


class RoomRecord(TurnRecord[Room, Any]):
    """A game in rooms that are found by a secret name, and rejoined with a token.

    A subclass gives `kind` and `rules`, and adds its own `events` to these.
    """

    resumable = True
    events: ClassVar[dict[str, type]] = {
        "opened": Opened,
        "seated": Seated,
        "bot-seated": BotSeated,
        "left": Left,
        "named": Named,
        "started": Started,
        "forfeited": Forfeited,
        "seat-keyed": Keyed,
        "seat-timed-out": TimedOut,
        "seat-erred": Erred,
        "seat-absent": Absent,
    }
    secrets = frozenset({"room", "token", "address"})

    def seating(self, state: Room) -> Seating:
        return state.seating

    def tournament(self, state: Room) -> bool:
        return state.tournament

    def initial(self) -> Room:
        return evolve(super().initial(), seating=Seating.empty(self.rules.seats))

    def apply(self, state: Room, event: Any) -> Room:
        if isinstance(event, SeatingEvent):
            return evolve(state, seating=state.seating.after(event))
        match event:
            case Opened(room):
                return evolve(state, room=room)
            case Started(tournament):
                return evolve(state, started=True, tournament=tournament)
            case Forfeited(seat):
                return evolve(state, forfeited=seat)
            case Stopped():
                return evolve(state, stopped=True)
        return super().apply(state, event)

    def _scores(self, state: Room) -> Mapping[AnySeat, Score] | None:
        if state.forfeited is None:
            scores = self.rules.result(state)
            return None if scores is None else ranked(scores)
        return {seat: LOSS if seat == state.forfeited else WIN for seat in self.rules.seats}

    def cause(self, state: Room) -> str:
        return "timeout" if state.forfeited is not None else "" if state.stopped else "played out"

    def phase(self, state: Room) -> Phase:
        if state.stopped or self.result(state) is not None:
            return Phase.FINISHED
        return Phase.PLAYING if state.started else Phase.WAITING

    def summary(self, state: Room) -> Summary:
        if (result := self.result(state)) is not None:
            winners = " and ".join(seat_name(seat) for seat in result if result[seat] == WIN)
            if winners:
                return Summary(f"{winners} won", winners.lower())
            return Summary("A draw" if DRAW in result.values() else "Nobody won")
        if state.stopped:
            return Summary(NO_WINNER)
        if state.started:
            return Summary(f"{seat_name(self.rules.to_move(state))} to move")
        return Summary(f"{len(state.seating.participants)} of {len(self.rules.seats)} seats taken")

    def view(self, state: Room) -> JSONObject:
        view: JSONObject = self.converter.unstructure(self.rules.view_for(state, None))
        return view

    def key(self, state: Room) -> str | None:
        return state.room or None

    def idle_limit(self, state: Room) -> float:
        return ABANDONED_AFTER
