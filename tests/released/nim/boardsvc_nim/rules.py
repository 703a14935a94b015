"""What is legal, and the state as a fold of events. No I/O."""

from attrs import evolve, frozen

from boardsvc.core.lifecycle import Phase, Stopped
from boardsvc.core.record import RecordFormat, Summary
from boardsvc.core.refusal import Refusal


@frozen
class Opened:
    room: str


@frozen
class Took:
    sticks: int


@frozen
class Pile:
    room: str = ""
    sticks: int = 15
    turn: int = 1
    stopped: bool = False


def take(pile: Pile, seat: int, sticks: int) -> list[Took]:
    if pile.stopped or not pile.sticks or seat != pile.turn:
        raise Refusal("not-your-turn", "it is not your turn")
    if not 1 <= sticks <= (most := min(3, pile.sticks)):
        raise Refusal("bad-count", f"take from 1 to {most} sticks, not {sticks}")
    return [Took(sticks)]


class NimRecord(RecordFormat[Pile, Opened | Took]):
    kind = "nim"
    events = {"opened": Opened, "took": Took}
    secrets = {"room"}
    resumable = True

    def initial(self) -> Pile:
        return Pile()

    def apply(self, state: Pile, event: Opened | Took | Stopped) -> Pile:
        match event:
            case Opened(room):
                return Pile(room)
            case Took(sticks):
                return evolve(state, sticks=state.sticks - sticks, turn=3 - state.turn)
        return evolve(state, stopped=True)

    def phase(self, state: Pile) -> Phase:
        return Phase.PLAYING if state.sticks and not state.stopped else Phase.FINISHED

    def summary(self, state: Pile) -> Summary:
        if state.sticks:
            return Summary(f"{state.sticks} sticks left, seat {state.turn} to take")
        return Summary(f"seat {3 - state.turn} wins", winner=f"seat {3 - state.turn}")

    def view(self, state: Pile) -> dict[str, int]:
        return {"sticks": state.sticks, "turn": state.turn}

    def key(self, state: Pile) -> str:
        return state.room
