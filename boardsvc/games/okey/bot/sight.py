"""All that a bot is told: what a person in its seat could see."""

from attrs import frozen

from boardsvc.games.okey.rules.table import Deal
from boardsvc.games.okey.rules.tiles import Tile


@frozen
class Sight:
    okey: Tile
    hand: tuple[Tile, ...]  # 14 tiles; before a throw, the new one follows them
    offered: Tile | None  # the previous seat's throw, while it may be taken
    face_up: tuple[Tile, ...]  # the indicator and every pile, without the offered tile


def sight_of(deal: Deal) -> Sight:
    """What the seat whose turn it is can see."""
    face_up = [deal.indicator, *(tile for pile in deal.piles for tile in pile)]
    if deal.offered is not None:
        face_up.remove(deal.offered)
    return Sight(deal.okey, deal.hand(deal.turn), deal.offered, tuple(face_up))
