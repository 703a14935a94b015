"""The deal, and what a player may do on their turn."""

from random import Random
from typing import TypeAlias

from attrs import frozen

from boardsvc.core.refusal import Refusal
from boardsvc.games.okey.rules.events import Dealt, Drew, Event, Exhausted, Threw, Took, Won
from boardsvc.games.okey.rules.melds import judge, points
from boardsvc.games.okey.rules.rack import HAND_SIZE, Rack, exchange, require_full_hand, tiles_in
from boardsvc.games.okey.rules.table import SEATS, Deal, Table
from boardsvc.games.okey.rules.tiles import ALL_TILES, NUMBERED, Tile


@frozen
class Draw:
    pass


@frozen
class Take:
    pass


@frozen
class Throw:
    kept: Rack


Move: TypeAlias = Draw | Take | Throw


def shuffle_and_deal(rng: Random) -> Dealt:
    indicator = rng.choice(NUMBERED)
    tiles = list(ALL_TILES)
    tiles.remove(indicator)
    rng.shuffle(tiles)
    hands = tuple(tuple(tiles.pop() for _ in range(HAND_SIZE)) for _ in SEATS)
    return Dealt(indicator, hands, tuple(tiles))


def play(table: Table, seat: int, move: Move) -> list[Event]:
    deal = table.deal
    if table.ending is not None:
        raise Refusal("game-over", "this game is over; enter another room")
    if deal is None:
        raise Refusal("not-started", "the game has not started; wait for Game Start")
    if seat != deal.turn:
        raise Refusal(
            "out-of-turn", f"it is player {deal.turn}'s turn, and you are {seat}; wait for your get"
        )
    match move:
        case Throw(kept):
            return _throw(deal, kept)
        case _ if deal.pickup is not None:
            raise Refusal("already-drawn", "you have had your tile for this turn; now throw one")
        case Draw():
            return [Drew(seat, deal.stock[0]) if deal.stock else Exhausted()]
        case Take():
            if deal.offered is None:
                raise Refusal("nothing-to-take", "no tile has been thrown yet; draw instead")
            return [Took(seat, deal.offered)]


def throwing(deal: Deal, tile: Tile) -> Throw:
    """The throw of this tile that disturbs the player's arrangement least."""
    rack = deal.rack(deal.turn)
    return Throw(exchange(rack, deal.pickup.tile, tile) if deal.pickup else rack)


def _throw(deal: Deal, kept: Rack) -> list[Event]:
    if deal.pickup is None:
        raise Refusal("not-drawn", "you have no tile to spare yet; draw or take, then throw")
    tiles = tiles_in(kept)
    require_full_hand(tiles)
    thrown = _left_over(deal.hand(deal.turn), tiles)
    layout = judge(tiles, deal.okey)
    threw = Threw(deal.turn, thrown, kept, wins=layout is not None)
    if layout is None:
        return [threw]
    return [threw, Won(deal.turn, points(layout, thrown, deal.okey), layout.melds)]


def _left_over(held: tuple[Tile, ...], kept: tuple[Tile, ...]) -> Tile:
    left = list(held)
    for tile in kept:
        try:
            left.remove(tile)
        except ValueError:
            raise Refusal(
                "not-held",
                f"the rack has {kept.count(tile)} of {tile}, and you hold {held.count(tile)}; "
                "send the tiles that you hold, without the one that you throw",
            ) from None
    return left[0]
