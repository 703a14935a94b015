"""The state of one room, and how each event changes it."""

from collections.abc import Iterable
from functools import reduce
from typing import TypeAlias, TypeVar

from attrs import evolve, field, frozen

from boardsvc.core.lifecycle import Phase
from boardsvc.games.okey.rules.events import (
    BotSeated,
    Dealt,
    Drew,
    Ending,
    Event,
    Left,
    Opened,
    Seated,
    Threw,
    TimedOut,
    Took,
)
from boardsvc.games.okey.rules.rack import Rack, arrange, tiles_in
from boardsvc.games.okey.rules.tiles import Tile, okey_for

SEATS = (1, 2, 3, 4)

_T = TypeVar("_T")


@frozen
class Person:
    token: str = field(repr=False)
    address: str = field(repr=False)
    left: bool = False


@frozen
class Bot:
    pass


Player: TypeAlias = Person | Bot


@frozen
class Deal:
    """Where the 106 tiles are, and whose turn it is."""

    indicator: Tile
    racks: tuple[Rack, ...]
    stock: tuple[Tile, ...]
    piles: tuple[tuple[Tile, ...], ...] = ((),) * len(SEATS)
    turn: int = 1
    pickup: Drew | Took | None = None  # the fifteenth tile, until the throw
    timed_out: bool = False

    @property
    def okey(self) -> Tile:
        return okey_for(self.indicator)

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


@frozen
class Table:
    number: int = field(default=0, repr=False)
    public: bool = False
    players: tuple[Player | None, ...] = (None,) * len(SEATS)
    deal: Deal | None = None
    ending: Ending | None = None

    @property
    def phase(self) -> Phase:
        if self.ending is not None:
            return Phase.FINISHED
        return Phase.WAITING if self.deal is None else Phase.PLAYING

    @property
    def dealt(self) -> Deal:
        """The deal, for callers that know that there has been one."""
        if self.deal is None:
            raise ValueError("the tiles have not been dealt")
        return self.deal

    @property
    def people(self) -> dict[int, Person]:
        return {
            seat: player
            for seat, player in zip(SEATS, self.players, strict=True)
            if isinstance(player, Person)
        }

    @property
    def bots(self) -> frozenset[int]:
        return frozenset(seat for seat in SEATS if isinstance(self.players[seat - 1], Bot))


def seat_before(seat: int) -> int:
    return (seat - 2) % len(SEATS) + 1


def seat_after(seat: int) -> int:
    return seat % len(SEATS) + 1


def apply(table: Table, event: Event) -> Table:
    match event:
        case Opened(number, public):
            return evolve(table, number=number, public=public)
        case Seated(seat, token, address):
            return evolve(table, players=_put(table.players, seat, Person(token, address)))
        case BotSeated(seat):
            return evolve(table, players=_put(table.players, seat, Bot()))
        case Left(seat):
            person = evolve(table.people[seat], left=True)
            return evolve(table, players=_put(table.players, seat, person))
        case Dealt(indicator, hands, stock):
            return evolve(table, deal=Deal(indicator, tuple(map(arrange, hands)), stock))
        case TimedOut() | Drew() | Took() | Threw():
            return evolve(table, deal=_apply_to_deal(table.dealt, event))
        case _:
            return evolve(table, ending=event)


def after(table: Table, events: Iterable[Event]) -> Table:
    return reduce(apply, events, table)


def _apply_to_deal(deal: Deal, event: TimedOut | Drew | Took | Threw) -> Deal:
    match event:
        case TimedOut():
            return evolve(deal, timed_out=True)
        case Drew():
            return evolve(deal, stock=deal.stock[1:], pickup=event)
        case Took(seat):
            giver = seat_before(seat)
            piles = _put(deal.piles, giver, deal.piles[giver - 1][:-1])
            return evolve(deal, piles=piles, pickup=event)
        case Threw(seat, tile, rack):
            return evolve(
                deal,
                racks=_put(deal.racks, seat, rack),
                piles=_put(deal.piles, seat, (*deal.piles[seat - 1], tile)),
                turn=seat_after(seat),
                pickup=None,
                timed_out=False,
            )


def _put(by_seat: tuple[_T, ...], seat: int, value: _T) -> tuple[_T, ...]:
    return (*by_seat[: seat - 1], value, *by_seat[seat:])
