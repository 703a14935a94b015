"""The easy and normal bots' measure of a hand: how many of its tiles lie in finished melds."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import combinations

from boardsvc.games.okey.bot.bag import MELD_UNITS, UNIT, Bag, bag_of, lowest, present
from boardsvc.games.okey.rules.melds import NEIGHBOURS
from boardsvc.games.okey.rules.tiles import Tile, face


def melded(hand: Sequence[Tile], okey: Tile) -> dict[Tile, int]:
    """For each of 15 tiles other than an okey, the most that can be melded after throwing it."""
    held, wilds = bag_of(hand, okey), hand.count(okey)
    melds = _melds_by_lowest_tile(present(held), wilds)

    @cache
    def most(tiles: Bag, wilds: int) -> int:
        if not tiles:
            return 0
        unit, available = lowest(tiles), present(tiles)
        best = most(tiles - unit, wilds)
        for laid, okeys in melds[unit]:
            if okeys <= wilds and laid & available == laid:
                best = max(best, laid.bit_count() + okeys + most(tiles - laid, wilds - okeys))
        return best

    return {tile: most(held - UNIT[face(tile, okey)], wilds) for tile in hand if tile != okey}


def neighbours(tile: Tile, hand: Sequence[Tile], okey: Tile) -> int:
    """How many held faces could share a meld of three with this tile. A second copy needs none."""
    if hand.count(tile) > 1:
        return 0
    return len(NEIGHBOURS[face(tile, okey)] & {face(held, okey) for held in hand if held != okey})


def _melds_by_lowest_tile(available: Bag, wilds: int) -> dict[Bag, set[tuple[Bag, int]]]:
    melds = defaultdict(set)
    for meld in MELD_UNITS:
        held = [unit for unit in meld if unit & available]
        for count in range(len(meld) - wilds, len(held) + 1):
            for laid in combinations(held, count):
                melds[min(laid)].add((sum(laid), len(meld) - count))
    return melds
