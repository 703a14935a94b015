"""One deal: where the 106 tiles are, and whose turn it is."""

from typing import NamedTuple

from boardsvc.games.okey.rules.events import (
    Dealt,
    Drew,
    Ending,
    Threw,
    TimedOut,
    Took,
    TurnEvent,
)
from boardsvc.games.okey.rules.rack import Rack, arrange, tiles_in
from boardsvc.games.okey.rules.seats import SEATS, put, seat_after, seat_before
from boardsvc.games.okey.rules.tiles import Tile, okey_for


class Deal(NamedTuple):
    # A tuple rather than an attrs class: every move makes one, and this takes a third of the time.
    indicator: Tile
    okey: Tile
    racks: tuple[Rack, ...]
    stock: tuple[Tile, ...]
    turn: int
    piles: tuple[tuple[Tile, ...], ...] = ((),) * len(SEATS)
    pickup: Drew | Took | None = None  # the fifteenth tile, until the throw
    timed_out: bool = False
    turns_played: int = 0
    last_turns: int = 0  # how many have begun since the stock was emptied
    shown_by: int | None = None
    ending: Ending | None = None

    @property
    def offered(self) -> Tile | None:
        """The tile that the seat whose turn it is may take."""
        pile = self.piles[seat_before(self.turn) - 1]
        return pile[-1] if pile and self.pickup is None else None

    def rack(self, seat: int) -> Rack:
        return self.racks[seat - 1]

    def hand(self, seat: int) -> tuple[Tile, ...]:
        extra = (self.pickup.tile,) if self.pickup and seat == self.turn else ()
        return tiles_in(self.rack(seat)) + extra

    def has_picked_up(self, seat: int) -> bool:
        """Whether this seat has drawn or taken yet, in this deal."""
        if seat == self.turn and self.pickup is not None:
            return True
        return self.turns_played + (seat - self.turn) % len(SEATS) >= len(SEATS)


def begin(dealt: Dealt, first: int) -> Deal:
    racks = tuple(map(arrange, dealt.hands))
    return Deal(dealt.indicator, okey_for(dealt.indicator), racks, dealt.stock, first)


def advance(deal: Deal, event: TurnEvent) -> Deal:
    match event:
        case Drew():
            return deal._replace(stock=deal.stock[1:], pickup=event)
        case Threw():
            seat = event.seat
            return deal._replace(
                racks=put(deal.racks, seat, event.rack),
                piles=put(deal.piles, seat, (*deal.piles[seat - 1], event.tile)),
                turn=seat_after(seat),
                pickup=None,
                timed_out=False,
                turns_played=deal.turns_played + 1,
            )
        case Took():
            giver = seat_before(event.seat)
            return deal._replace(
                piles=put(deal.piles, giver, deal.piles[giver - 1][:-1]),
                pickup=event,
                last_turns=deal.last_turns + (not deal.stock),
            )
        case TimedOut():
            return deal._replace(timed_out=True)
