"""The hard bot's guess at whether the next player could use a tile that it throws."""

from collections import Counter
from math import prod

from boardsvc.games.okey.bot.sight import Sight
from boardsvc.games.okey.rules.melds import MELDS
from boardsvc.games.okey.rules.tiles import COPIES, NUMBERED, Tile, face

# That one given unseen tile is in the next player's hand: 14 of about 80.
CHANCE_HELD = 0.17
# A face that the next player has thrown or left lying is seldom wanted later.
CHANGE_OF_MIND = 0.3

_PARTNERS = {
    tile: [set(meld) - {tile} for meld in MELDS if len(meld) == 3 and tile in meld]
    for tile in NUMBERED
}


def chances_of_feeding(sight: Sight) -> dict[Tile, float]:
    """For each tile in hand, the chance that it completes a meld for the next player."""
    okey = sight.okey
    gone = Counter(face(tile, okey) for tile in (*sight.hand, *sight.face_up) if tile != okey)
    unwanted = {face(tile, okey) for tile in sight.passed_over}

    def chance(thrown: Tile) -> float:
        melds = sum(
            prod(CHANCE_HELD * max(COPIES - gone[partner], 0) for partner in partners)
            for partners in _PARTNERS[thrown]
        )
        return melds * (CHANGE_OF_MIND if thrown in unwanted else 1)

    return {tile: chance(face(tile, okey)) for tile in sight.hand}
