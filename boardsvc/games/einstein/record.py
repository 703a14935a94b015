"""An EinStein match in the journal and before spectators. It has no secrets."""

from functools import cache

from attrs import asdict

from boardsvc.core.jsontext import JSONObject
from boardsvc.core.lifecycle import NO_WINNER, Phase, Stopped
from boardsvc.core.record import Summary
from boardsvc.core.seating import Bot, Person, Seating
from boardsvc.core.turnrecord import TurnRecord
from boardsvc.games.einstein import rules
from boardsvc.games.einstein.rules import Aborted, Dropped, Event, Game, Side, Victory, Won

VICTORIES = {
    Victory.GOAL: "by reaching its goal",
    Victory.CAPTURE: "by capturing every piece",
    Victory.TIMEOUT: "on time",
    Victory.ILLEGAL_MOVES: "by forfeit",
}


class EinsteinRecord(TurnRecord[Game, Event]):
    kind = "einstein"
    events = {
        "started": rules.Started,
        "rolled": rules.Rolled,
        "moved": rules.Moved,
        "won": rules.Won,
        "aborted": rules.Aborted,
        "dropped": rules.Dropped,
    }
    rules = rules.EinsteinRules()

    def seating(self, state: Game) -> Seating:
        return _seating(state.bots) if state.started else _NOBODY

    def phase(self, state: Game) -> Phase:
        return state.phase

    def summary(self, state: Game) -> Summary:
        match state.ending:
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
            case None if not state.started:
                return Summary("Waiting for a second board")
            case None:
                return Summary(f"Move {state.move_count + 1}")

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
def _seating(bots: tuple[Side, ...]) -> Seating:
    return Seating({side: Bot() if side in bots else Person() for side in Side})


_NOBODY = Seating.empty(Side)

RECORD = EinsteinRecord()
