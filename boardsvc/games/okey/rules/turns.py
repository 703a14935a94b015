"""The deal, and what a player may do in it."""

from random import Random
from typing import TypeAlias

from attrs import frozen

from boardsvc.core.lifecycle import Stopped, StopReason
from boardsvc.core.refusal import Refusal
from boardsvc.core.turnrecord.seating import BotSeated
from boardsvc.games.okey.rules.deal import Deal
from boardsvc.games.okey.rules.events import (
    Dealt,
    Drew,
    Event,
    Exhausted,
    OptedIn,
    Showed,
    Threw,
    Took,
    Won,
)
from boardsvc.games.okey.rules.melds import judge, points
from boardsvc.games.okey.rules.rack import HAND_SIZE, Rack, exchange, require_full_hand, tiles_in
from boardsvc.games.okey.rules.seat_view import DealView
from boardsvc.games.okey.rules.seats import SEATS
from boardsvc.games.okey.rules.table import Table, after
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
    finish: bool = False  # declares a win


@frozen
class Show:
    pass


Move: TypeAlias = Draw | Take | Throw | Show


def shuffle_and_deal(rng: Random) -> Dealt:
    indicator = rng.choice(NUMBERED)
    tiles = list(ALL_TILES)
    tiles.remove(indicator)
    rng.shuffle(tiles)
    hands = tuple(tuple(tiles.pop() for _ in range(HAND_SIZE)) for _ in SEATS)
    return Dealt(indicator, hands, tuple(tiles))


def play(table: Table, seat: int, move: Move) -> list[Event]:
    deal = _running_deal(table)
    if isinstance(move, Show):
        return [*opt_in(table, seat), _show(table, seat)]
    if seat != deal.turn:
        raise Refusal(
            "out-of-turn", f"it is player {deal.turn}'s turn, and you are {seat}; wait for your get"
        )
    if isinstance(move, Throw):
        return _throw(table, move)
    if deal.pickup is not None:
        raise Refusal("already-drawn", "you have had your tile for this turn; now throw one")
    if isinstance(move, Draw):
        return [Drew(seat, deal.stock[0])] if deal.stock else _closing(table, Exhausted())
    if deal.offered is None:
        raise Refusal("nothing-to-take", "no tile has been thrown yet; draw instead")
    return [Took(seat, deal.offered)]


def throwing(deal: Deal | DealView, tile: Tile, *, finish: bool = False) -> Throw:
    """The throw of this tile that disturbs the player's arrangement least."""
    rack = deal.rack(deal.turn) if isinstance(deal, Deal) else deal.rack
    return Throw(exchange(rack, deal.pickup.tile, tile) if deal.pickup else rack, finish)


def opt_in(table: Table, seat: int) -> list[Event]:
    """What goes before a request that the original protocol lacks."""
    person = table.people.get(seat)
    return [OptedIn(seat)] if person and not person.extended and table.ending is None else []


def hand_to_bots(table: Table, seats: list[int]) -> list[Event]:
    """Bots take these seats of a running game. They do not play on for nobody."""
    events: list[Event] = [BotSeated(seat) for seat in seats]
    deserted = seats and table.people.keys() <= set(seats)
    return [*events, Stopped(StopReason.ABANDONED)] if deserted else events


def _running_deal(table: Table) -> Deal:
    if table.ending is not None:
        raise Refusal("game-over", "this game is over; enter another room")
    if table.deal is None:
        raise Refusal("not-started", "the game has not started; wait for Game Start")
    if table.deal.ending is not None:
        raise Refusal("deal-over", "this deal is over; wait for the next Game Start")
    return table.deal


def _show(table: Table, seat: int) -> Showed:
    deal = table.dealt
    if not table.is_match:
        raise Refusal("not-a-match", "a gösterge scores only in a room that was given points")
    if deal.has_picked_up(seat):
        raise Refusal("too-late-to-show", "show comes before your first draw or take of a deal")
    if deal.indicator not in deal.rack(seat):
        raise Refusal("not-held", f"you do not hold {deal.indicator}, the indicator's twin")
    if deal.shown_by is not None:
        raise Refusal("already-shown", "you have shown that tile already")
    return Showed(seat)


def _throw(table: Table, throw: Throw) -> list[Event]:
    deal, seat = table.dealt, table.dealt.turn
    if deal.pickup is None:
        raise Refusal("not-drawn", "you have no tile to spare yet; draw or take, then throw")
    tiles = tiles_in(throw.kept)
    require_full_hand(tiles)
    thrown = _left_over(deal.hand(seat), tiles)
    layout = judge(tiles, deal.okey) if throw.finish or not table.declares(seat) else None
    if layout is not None:
        won = Won(seat, points(layout, thrown, deal.okey), layout.melds)
        asked = opt_in(table, seat) if throw.finish else []
        return _closing(table, *asked, Threw(seat, thrown, throw.kept, wins=True), won)
    if throw.finish:
        raise Refusal(
            "not-a-win",
            "those 14 tiles are not all in sets and runs, nor in pairs; throw without finish",
        )
    if deal.last_turns >= len(SEATS):
        return _closing(table, Threw(seat, thrown, throw.kept, wins=False, last=True), Exhausted())
    return [Threw(seat, thrown, throw.kept, wins=False)]


def _closing(table: Table, *events: Event) -> list[Event]:
    """A client of the original protocol takes a deal's end for the game's, and is let go."""
    table = after(table, events)
    if table.ending is not None:
        return list(events)
    done = [seat for seat, person in table.people.items() if not person.extended]
    return [*events, *hand_to_bots(table, done)]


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
