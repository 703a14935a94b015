"""Classic Okey as a TurnRules. Another variant would stand beside it, on the same tiles."""

from collections.abc import Mapping, Sequence
from random import Random

from boardsvc.core.lifecycle import Stopped
from boardsvc.core.turnrules import LOSS, WIN, Score, TurnRules
from boardsvc.games.okey.rules import seating
from boardsvc.games.okey.rules.events import Event
from boardsvc.games.okey.rules.melds import winning_throws
from boardsvc.games.okey.rules.seat_view import SeatView, may_show, view_for
from boardsvc.games.okey.rules.seats import SEATS
from boardsvc.games.okey.rules.table import Table, apply
from boardsvc.games.okey.rules.turns import Draw, Move, Show, Take, play, throwing


class ClassicOkey(TurnRules[Table, int, Move, Event, SeatView]):
    seats = SEATS

    def initial(self) -> Table:
        return Table()

    def apply(self, state: Table, event: Event) -> Table:
        return apply(state, event)

    def start(self, state: Table, random: Random) -> Sequence[Event]:
        """The first deal, and in a match each one after it."""
        return seating.next_deal(random)

    def to_move(self, state: Table) -> int | None:
        return state.turn

    def legal_moves(self, state: Table, seat: int) -> Sequence[Move]:
        if state.turn is None:
            return []
        deal = state.dealt
        show: list[Move] = [Show()] if may_show(state, seat) else []
        if seat != deal.turn:
            return show
        if deal.pickup is None:
            return [Draw(), Take(), *show] if deal.offered else [Draw(), *show]
        throws = [throwing(deal, tile) for tile in dict.fromkeys(deal.hand(seat))]
        if state.declares(seat):
            wins = winning_throws(deal.hand(seat), deal.okey)
            throws += [throwing(deal, tile, finish=True) for tile in wins]
        return throws

    def play(self, state: Table, seat: int, move: Move, random: Random) -> Sequence[Event]:
        return play(state, seat, move)

    def view_for(self, state: Table, seat: int | None) -> SeatView:
        return view_for(state, seat)

    def result(self, state: Table) -> Mapping[int, Score] | None:
        if state.ending is None or isinstance(state.ending, Stopped):
            return None
        if not state.winners:
            return self.won_by(None)
        return {seat: WIN if seat in state.winners else LOSS for seat in SEATS}


RULES = ClassicOkey()
