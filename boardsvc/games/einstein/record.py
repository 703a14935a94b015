"""An EinStein match in the journal and before spectators. It has no secrets."""

from attrs import asdict

from boardsvc.core.jsontext import JSONObject
from boardsvc.core.lifecycle import Phase, Stopped
from boardsvc.core.record import RecordFormat, Summary
from boardsvc.games.einstein import rules
from boardsvc.games.einstein.rules import Aborted, Event, Game, Victory, Won

VICTORIES = {
    Victory.GOAL: "by reaching its goal",
    Victory.CAPTURE: "by capturing every piece",
    Victory.TIMEOUT: "on time",
    Victory.ILLEGAL_MOVES: "by forfeit",
}


class EinsteinRecord(RecordFormat[Game, Event]):
    kind = "einstein"
    events = {
        "started": rules.Started,
        "rolled": rules.Rolled,
        "moved": rules.Moved,
        "won": rules.Won,
        "aborted": rules.Aborted,
    }

    def initial(self) -> Game:
        return Game()

    def apply(self, state: Game, event: Event) -> Game:
        return rules.apply(state, event)

    def phase(self, state: Game) -> Phase:
        return state.phase

    def summary(self, state: Game) -> Summary:
        match state.ending:
            case Won(side, by):
                return Summary(f"{side.title()} won {VICTORIES[by]}", winner=side.value)
            case Aborted(side):
                return Summary(f"{side.title()} left the game")
            case None if not state.started:
                return Summary("Waiting for a second board")
            case Stopped() | None:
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


RECORD = EinsteinRecord()
