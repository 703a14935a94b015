"""An EinStein match in the journal and before spectators. It has no secrets."""

from functools import cache

from attrs import asdict

from boardsvc.core.interfaces.rows import MatchRow, Participant, StoredEvent
from boardsvc.core.lifecycle import NO_WINNER, Phase, Stopped
from boardsvc.core.record import Summary
from boardsvc.core.text.json import JSONObject
from boardsvc.core.turnrecord import TurnRecord
from boardsvc.core.turnrecord.seating import Erred, Keyed, Named, Seating
from boardsvc.games.einstein import rules
from boardsvc.games.einstein.rules import Aborted, Dropped, Event, Game, Moved, Rolled, Victory, Won

VICTORIES = {
    Victory.GOAL: "by reaching its goal",
    Victory.CAPTURE: "by capturing every piece",
    Victory.TIMEOUT: "on time",
    Victory.ILLEGAL_MOVES: "by forfeit",
    Victory.ABSENCE: "as the other board did not come back",
    Victory.RESIGNATION: "as the other board gave up",
}

# For a match that neither board comes back to, after its node has died.
ABANDONED_AFTER = 3600.0

_WAITING = Summary("Waiting for a second board")


class EinsteinRecord(TurnRecord[Game, Event]):
    kind = "einstein"
    events = {
        "started": rules.Started,
        "named": Named,
        "keyed": Keyed,
        "erred": Erred,
        "terms": rules.Terms,
        "rolled": rules.Rolled,
        "moved": rules.Moved,
        "won": rules.Won,
        "aborted": rules.Aborted,
        "dropped": rules.Dropped,
    }
    secrets = frozenset({"token"})  # the wire has none, so it is always empty
    apply = staticmethod(rules.apply)  # type: ignore[assignment]
    rules = rules.EinsteinRules()

    def __init__(self) -> None:
        self._bodies: dict[Event, bytes] = {}

    def store(self, number: int, at: float, event: Event) -> StoredEvent:
        """There are only so many rolls and moves, so each is written out once."""
        if type(event) is not Rolled and type(event) is not Moved:
            return super().store(number, at, event)
        if (body := self._bodies.get(event)) is None:
            body = self._bodies[event] = super().store(number, at, event).body
        return StoredEvent(number, at, self.version, body)

    def participants(self, state: Game) -> tuple[Participant, ...]:
        return super().participants(state) if state.ending else state.seating.participants

    def seating(self, state: Game) -> Seating:
        return state.seating

    def tournament(self, state: Game) -> bool:
        return state.terms.tournament

    def admits_players(self, state: Game) -> bool:
        return state.terms != rules.Terms()

    def key_of(self, player: int) -> str:
        return _key_of(player)

    def cause(self, state: Game) -> str:
        match state.ending:
            case Won(_, by):
                return by.value
            case Aborted() | Dropped():
                return type(state.ending).__name__.lower()
        return ""

    def key(self, state: Game) -> str | None:
        return _keys(state)[0] if state.terms.grace else None

    def second_key(self, state: Game) -> str | None:
        return _keys(state)[1] if state.terms.grace else None

    def can_resume(self, row: MatchRow) -> bool:
        return row.key is not None

    def idle_limit(self, state: Game) -> float | None:
        grace = state.terms.grace
        return ABANDONED_AFTER + grace if grace and self.key(state) else None

    def phase(self, state: Game) -> Phase:
        return state.phase

    def summary(self, state: Game) -> Summary:
        match state.ending:
            case None:
                return _under_way(state.move_count) if state.started else _WAITING
            case Won(side, by):
                return Summary(f"{side.title()} won {VICTORIES[by]}", winner=side.value)
            case Aborted(side):
                return Summary(f"{side.title()} left the game")
            case Dropped(side, "dropped"):
                return Summary(f"{side.title()} was dropped by the operator; nobody won")
            case Dropped(side, cause):
                return Summary(f"{side.title()} was dropped for {cause}; nobody won")
            case Stopped():
                return Summary(NO_WINNER)

    def view(self, state: Game) -> JSONObject:
        return {
            "cells": state.cells,
            "bots": state.bots,
            "turn": state.turn,
            "die": state.roll and state.roll.die,
            "movable": rules.movable(state.cells, state.roll) if state.roll else [],
            "last_move": state.last_step and asdict(state.last_step),
            "winner": self.summary(state).winner,
        }


@cache
def _under_way(move_count: int) -> Summary:
    return Summary(f"Move {move_count + 1}")


def _key_of(player: int) -> str:
    """What finds the match that a player's board may come back to."""
    return f"player {player}"


def _keys(state: Game) -> list[str | None]:
    """None unless both boards could come back after a restart."""
    people = state.seating.people.values()
    keys = [_key_of(person.player) for person in people if person.player]
    return [*keys, None, None] if len(keys) == len(people) else [None, None]


RECORD = EinsteinRecord()
