"""A bot's decisions. They depend on nothing but a seat's view, so they can run in a worker."""

from collections.abc import Sequence
from random import Random

from boardsvc.core.strategy import BotLevel, Strategy
from boardsvc.games.okey.bot.greedy import melded, neighbours
from boardsvc.games.okey.bot.okey_finish import throw_to_play_on
from boardsvc.games.okey.bot.prospects import prospects
from boardsvc.games.okey.rules.melds import judge, points, winning_throws
from boardsvc.games.okey.rules.seat_view import DealView, SeatView
from boardsvc.games.okey.rules.seats import seat_after
from boardsvc.games.okey.rules.tiles import Tile
from boardsvc.games.okey.rules.turns import Draw, Move, Show, Take, throwing

# Taking gives up a draw, so it must better the hand by more than a draw tends to.
WORTH_TAKING = 2.5
# It only decides among throws that cost the hand about the same. More loses games.
SAFE_THROW = 1.02


def choose(view: SeatView, moves: Sequence[Move], level: BotLevel, seed: int) -> Move:
    deal = view.dealt
    if deal.pickup is None:
        return Take() if wants_offer(deal, level) else Draw()
    wins = winning_throws(deal.hand, deal.okey)
    # A person who declares their own wins keeps that say when their time runs out.
    if not (wins and view.declares) or deal.timed_out:
        return throwing(deal, choose_throw(deal, level))
    if level is not BotLevel.EASY and (tile := throw_to_play_on(view, wins)):
        return throwing(deal, tile)
    return throwing(deal, max(wins, key=wins.__getitem__), finish=True)


def obvious(view: SeatView, moves: Sequence[Move]) -> Move | None:
    deal = view.dealt
    if deal.may_show and not deal.timed_out:
        return Show()
    return Draw() if deal.pickup is None and deal.offered is None else None


def fallback(view: SeatView, moves: Sequence[Move]) -> Move:
    """Draw, and throw what was drawn."""
    deal = view.dealt
    return throwing(deal, deal.pickup.tile) if deal.pickup else Draw()


STRATEGY = Strategy(choose, fallback, obvious)


def wants_offer(deal: DealView, level: BotLevel) -> bool:
    offered, okey = deal.offered, deal.okey
    if offered is None:
        return False
    hand = (*deal.hand, offered)
    if offered == okey:
        return True
    if wins := winning_throws(hand, okey):
        # With a hand that wins already, a draw may make it worth more.
        layout = judge(deal.hand, okey)
        return not (layout and deal.stock) or max(wins.values()) > points(layout, offered, okey)
    if level is BotLevel.HARD:
        face_up = deal.face_up
        face_up.remove(offered)
        chances = prospects(hand, okey, face_up)
        return max(chances.values()) > WORTH_TAKING * chances[offered]
    counts = melded(hand, okey)
    return max(counts.values()) > counts[offered]


def choose_throw(deal: DealView, level: BotLevel) -> Tile:
    hand, okey = deal.hand, deal.okey
    if wins := winning_throws(hand, okey):
        return max(wins, key=wins.__getitem__)
    if level is BotLevel.HARD:
        chances, safe = prospects(hand, okey, deal.face_up), _unwanted_by_next_player(deal)
        return max(chances, key=lambda tile: chances[tile] * (SAFE_THROW if tile in safe else 1))
    counts = melded(hand, okey)
    spare = [tile for tile, count in counts.items() if count == max(counts.values())]
    Random(str(hand)).shuffle(spare)
    if level is BotLevel.NORMAL:
        safe = _unwanted_by_next_player(deal)
        return min(spare, key=lambda tile: (neighbours(tile, hand, okey), tile not in safe))
    return spare[0]


def _unwanted_by_next_player(deal: DealView) -> set[Tile]:
    """What that player, who is never a partner, has thrown or left lying."""
    seat = deal.turn or 1
    return {*deal.piles[seat - 1], *deal.piles[seat_after(seat) - 1]}
