"""Whether a bot that could declare a win should play on, to double it by throwing the okey."""

from collections import Counter
from collections.abc import Mapping

from boardsvc.games.okey.rules.melds import judge
from boardsvc.games.okey.rules.scoring import side_of
from boardsvc.games.okey.rules.seat_view import SeatView
from boardsvc.games.okey.rules.seats import SEATS
from boardsvc.games.okey.rules.tiles import ALL_TILES, Tile

# That another player wins within one round, for each turn that the deal has had. Between bots it
# is about one in ten after 20 turns, and one in three after 40.
RISK_A_TURN = 0.008
# Their win of 2 costs two of the three opponents as much as it costs this seat.
COST_OF_LOSING = 2 / 3


def throw_to_play_on(view: SeatView, wins: Mapping[Tile, int]) -> Tile | None:
    """`wins` has the points of each winning throw. The hand still wins a round later."""
    deal, value = view.dealt, max(wins.values())
    own_side = side_of(view.seat or 0, view.choices)
    scores = zip(SEATS, view.sheet.scores, strict=False)
    ends_match = any(score <= value for seat, score in scores if seat not in own_side)
    if deal.okey not in deal.hand or deal.okey in wins or ends_match or deal.stock < len(SEATS):
        return None
    unseen = Counter(ALL_TILES) - Counter((*deal.hand, *deal.face_up))
    risk = min(RISK_A_TURN * deal.turns_played, 1)

    def worth(thrown: Tile) -> float:
        rest = list(deal.hand)
        rest.remove(thrown)
        rest.remove(deal.okey)
        outs = sum(count for tile, count in unseen.items() if judge([*rest, tile], deal.okey))
        doubled = 1 - (1 - outs / unseen.total()) ** 2  # by the offered tile, or else the drawn one
        return (1 - risk) * wins[thrown] * (1 + doubled) - risk * COST_OF_LOSING

    best = max(wins, key=worth)
    return best if worth(best) > value else None
