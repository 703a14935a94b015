"""A bot's two decisions: whether to take the offered tile, and what to throw.

Both depend on nothing but their arguments, so they can run in a worker process.
"""

from collections.abc import Sequence
from random import Random

from boardsvc.core.strategy import BotLevel
from boardsvc.games.okey.bot.greedy import melded, neighbours
from boardsvc.games.okey.bot.prospects import prospects
from boardsvc.games.okey.bot.sight import Sight
from boardsvc.games.okey.rules.melds import judge, points
from boardsvc.games.okey.rules.tiles import Tile

# Taking gives up a draw, so it must better the hand by more than a draw tends to.
WORTH_TAKING = 3.0


def wants_offer(sight: Sight, level: BotLevel) -> bool:
    offered, okey = sight.offered, sight.okey
    if offered is None:
        return False
    hand = (*sight.hand, offered)
    if offered == okey or _best_win(hand, okey) is not None:
        return True
    if level is BotLevel.HARD:
        chances = prospects(hand, okey, sight.face_up)
        return max(chances.values()) > WORTH_TAKING * chances[offered]
    counts = melded(hand, okey)
    return max(counts.values()) > counts[offered]


def choose_throw(sight: Sight, level: BotLevel) -> Tile:
    hand, okey = sight.hand, sight.okey
    if (winner := _best_win(hand, okey)) is not None:
        return winner
    if level is BotLevel.HARD:
        chances = prospects(hand, okey, sight.face_up)
        return max(chances, key=chances.__getitem__)
    counts = melded(hand, okey)
    spare = [tile for tile, count in counts.items() if count == max(counts.values())]
    Random(str(hand)).shuffle(spare)
    if level is BotLevel.NORMAL:
        return min(spare, key=lambda tile: neighbours(tile, hand, okey))
    return spare[0]


def _best_win(hand: Sequence[Tile], okey: Tile) -> Tile | None:
    """The throw that wins the most points, if any wins."""
    wins = {
        tile: points(layout, tile, okey)
        for at, tile in enumerate(hand)
        if (layout := judge([*hand[:at], *hand[at + 1 :]], okey))
    }
    return max(wins, key=wins.__getitem__, default=None)
