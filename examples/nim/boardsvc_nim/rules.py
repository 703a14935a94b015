"""Take one to three sticks; whoever takes the last one wins. No I/O."""

from collections.abc import Mapping, Sequence
from random import Random

from attrs import evolve, frozen

from boardsvc.core.refusal import Refusal
from boardsvc.core.strategy import BotLevel
from boardsvc.core.turnrecord import RoomRecord, RoomState
from boardsvc.core.turnrules import TurnRules


@frozen
class Took:
    sticks: int


@frozen
class Pile(RoomState):
    sticks: int = 15
    turn: int = 1


class NimRules(TurnRules[Pile, int, int, Took, dict[str, int]]):
    seats = (1, 2)

    def initial(self) -> Pile:
        return Pile()

    def apply(self, state: Pile, event: Took) -> Pile:
        return evolve(state, sticks=state.sticks - event.sticks, turn=3 - state.turn)

    def to_move(self, state: Pile) -> int | None:
        return state.turn if state.sticks else None

    def legal_moves(self, state: Pile, seat: int) -> Sequence[int]:
        return range(1, min(3, state.sticks) + 1)

    def play(self, state: Pile, seat: int, move: int, random: Random) -> list[Took]:
        if move not in (legal := self.legal_moves(state, seat)):
            raise Refusal("bad-count", f"take from 1 to {legal[-1]} sticks, not {move}")
        return [Took(move)]

    def view_for(self, state: Pile, seat: int | None) -> dict[str, int]:
        return {"sticks": state.sticks, "turn": state.turn}

    def result(self, state: Pile) -> Mapping[int, float] | None:
        return None if state.sticks else self.won_by(3 - state.turn)


class NimRecord(RoomRecord[Pile]):
    kind, rules, events = "nim", NimRules(), RoomRecord.events | {"took": Took}


def choose(view: dict[str, int], moves: Sequence[int], level: BotLevel, seed: int) -> int:
    best = 0 if level is BotLevel.EASY else view["sticks"] % 4
    return best or Random(seed).choice(moves)
