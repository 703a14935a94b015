"""What one seat may know. The wire, the bots and spectators see the table only through this."""

from typing import NamedTuple

from attrs import evolve

from boardsvc.core.interfaces.rows import Participant
from boardsvc.games.okey.rules.deal import Deal
from boardsvc.games.okey.rules.events import NO_CHOICES, Choices, Drew, Ending, Took
from boardsvc.games.okey.rules.rack import Rack, tiles_in
from boardsvc.games.okey.rules.scoring import ScoreSheet
from boardsvc.games.okey.rules.seats import SEATS, Person
from boardsvc.games.okey.rules.table import Table
from boardsvc.games.okey.rules.tiles import Tile


class DealView(NamedTuple):
    indicator: Tile | None  # None only to a bot on a server that names none
    okey: Tile
    rack: Rack  # the seat's own
    pickup: Drew | Took | None = None  # its fifteenth tile
    offered: Tile | None = None  # the previous seat's throw, while it may be taken
    piles: tuple[tuple[Tile, ...], ...] = ((),) * len(SEATS)
    stock: int = 0
    turn: int | None = None
    throwing: bool = False  # the seat whose turn it is holds 15
    timed_out: bool = False
    turns_played: int = 0
    may_show: bool = False
    shown_by: int | None = None
    ending: Ending | None = None
    hands: tuple[tuple[Tile, ...], ...] = ()  # everyone's, once the deal is over

    @property
    def hand(self) -> tuple[Tile, ...]:
        """14 tiles; before a throw, the new one follows them."""
        return tiles_in(self.rack) + ((self.pickup.tile,) if self.pickup else ())

    @property
    def face_up(self) -> list[Tile]:
        return list(tiles_in((self.indicator, *(tile for pile in self.piles for tile in pile))))


class SeatView(NamedTuple):
    seat: int | None
    deal: DealView | None
    number: int = 0  # the room's, which a spectator does not get
    person: Person | None = None  # its own
    players: tuple[Participant, ...] = ()
    choices: Choices = NO_CHOICES
    extended: bool = False
    sheet: ScoreSheet = ScoreSheet()
    declares: bool = False
    ending: Ending | None = None
    winners: tuple[int, ...] = ()

    @property
    def dealt(self) -> DealView:
        if self.deal is None:
            raise ValueError("the tiles have not been dealt")
        return self.deal


def view_for(table: Table, seat: int | None) -> SeatView:
    return SeatView(
        seat,
        table.deal and _deal_for(table, table.deal, seat),
        table.room.number if seat else 0,
        table.people.get(seat) if seat else None,
        table.seating.participants,
        table.room.choices,
        table.extended,
        table.sheet,
        seat is not None and table.declares(seat),
        table.ending,
        table.winners if table.ending else (),
    )


def without_names(view: SeatView) -> SeatView:
    players = (
        each if each.bot else evolve(each, name=f"Player {each.seat}") for each in view.players
    )
    return view._replace(players=tuple(players))


def may_show(table: Table, seat: int) -> bool:
    deal = table.dealt
    return (
        table.is_match
        and deal.ending is None
        and deal.shown_by is None
        and not deal.has_picked_up(seat)
        and deal.indicator in deal.rack(seat)
    )


def _deal_for(table: Table, deal: Deal, seat: int | None) -> DealView:
    over = deal.ending is not None
    return DealView(
        deal.indicator,
        deal.okey,
        deal.racks[seat - 1] if seat else (),
        deal.pickup if seat == deal.turn else None,
        deal.offered,
        deal.piles,
        len(deal.stock),
        None if over else deal.turn,
        deal.pickup is not None,
        deal.timed_out,
        deal.turns_played,
        seat is not None and may_show(table, seat),
        deal.shown_by,
        deal.ending,
        tuple(map(deal.hand, SEATS)) if over else (),
    )
