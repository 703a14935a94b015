"""Points, tie-breaks and ranks, from results."""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import Generic

from attrs import define

from boardsvc.core.turnrules import DRAW, WIN
from boardsvc.tournaments.schedule import P


class Format(StrEnum):
    ROUND_ROBIN = "round-robin"
    SWISS = "swiss"


@define
class Standing(Generic[P]):
    player: P
    rank: int = 0  # shared by those whom no tie-break separates
    played: int = 0
    points: float = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    #: Points from games against those with as many points.
    head_to_head: float = 0
    #: The sum of the opponents' points.
    buchholz: float = 0
    #: The same, with each opponent's points times the score against it.
    sonneborn_berger: float = 0

    def order(self, format: Format) -> tuple[float, ...]:
        first = self.buchholz if format is Format.SWISS else self.head_to_head
        return self.points, first, self.sonneborn_berger, self.wins


def standings(
    players: Sequence[P],
    results: Sequence[Mapping[P, float]],
    format: Format = Format.ROUND_ROBIN,
    byes: Iterable[tuple[P, float]] = (),
) -> list[Standing[P]]:
    """Best first. Each result has the score of every player of one game."""
    table = {player: Standing(player) for player in players}
    for player, points in byes:
        table[player].points += points
    for result in results:
        for player, score in result.items():
            row = table[player]
            row.played += 1
            row.points += score
            row.wins += score == WIN
            row.draws += score == DRAW
            row.losses += score < DRAW
    for result in results:
        for player, score in result.items():
            row = table[player]
            opponents = [table[other].points for other in result if other != player]
            row.head_to_head += score * opponents.count(row.points)
            row.buchholz += sum(opponents)
            row.sonneborn_berger += score * sum(opponents)
    ranked = sorted(table.values(), key=lambda row: row.order(format), reverse=True)
    orders = [row.order(format) for row in ranked]
    for row, order in zip(ranked, orders, strict=True):
        row.rank = orders.index(order) + 1
    return ranked
