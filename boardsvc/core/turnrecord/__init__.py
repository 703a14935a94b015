"""The record of a game on TurnRules: its own events, and who sat where. It imports no Twisted."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, TypeVar

from attrs import evolve, field, frozen

from boardsvc.core.interfaces.rows import Participant
from boardsvc.core.lifecycle import NO_WINNER, Phase, Stopped
from boardsvc.core.record import Event, RecordFormat, State, Summary
from boardsvc.core.text.json import JSONObject
from boardsvc.core.turnrecord.seating import (
    AnySeat,
    BotSeated,
    Left,
    Named,
    Seated,
    Seating,
    seat_name,
)
from boardsvc.core.turnrules import LOSS, WIN, TurnRules

ABANDONED_AFTER = 24 * 3600.0
SEATING_EVENTS = (Seated, BotSeated, Left, Named)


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

    def participants(self, state: State) -> tuple[Participant, ...]:
        return self.seating(state).scored(self.rules.result(state))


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
    }
    secrets = frozenset({"room", "token", "address"})

    def seating(self, state: Room) -> Seating:
        return state.seating

    def initial(self) -> Room:
        return evolve(super().initial(), seating=Seating.empty(self.rules.seats))

    def apply(self, state: Room, event: Any) -> Room:
        match event:
            case Opened(room):
                return evolve(state, room=room)
            case Seated() | BotSeated() | Left() | Named():
                return evolve(state, seating=state.seating.after(event))
            case Started(tournament):
                return evolve(state, started=True, tournament=tournament)
            case Forfeited(seat):
                return evolve(state, forfeited=seat)
            case Stopped():
                return evolve(state, stopped=True)
        return super().apply(state, event)

    def result(self, state: Room) -> Mapping[AnySeat, float] | None:
        if state.forfeited is None:
            return self.rules.result(state)
        return {seat: LOSS if seat == state.forfeited else WIN for seat in self.rules.seats}

    def participants(self, state: Room) -> tuple[Participant, ...]:
        return state.seating.scored(self.result(state))

    def phase(self, state: Room) -> Phase:
        if state.stopped or self.result(state) is not None:
            return Phase.FINISHED
        return Phase.PLAYING if state.started else Phase.WAITING

    def summary(self, state: Room) -> Summary:
        if (result := self.result(state)) is not None:
            winners = " and ".join(seat_name(seat) for seat in result if result[seat] == WIN)
            return Summary(f"{winners} won", winners.lower()) if winners else Summary("A draw")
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
