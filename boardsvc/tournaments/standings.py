"""Points, tie-breaks and ranks, from results."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import StrEnum
from typing import Generic, TypeAlias

from attrs import define, frozen
from msgspec import msgpack

from boardsvc.core.turnrules import DRAW, WIN
from boardsvc.tournaments.schedule import P


class Format(StrEnum):
    ROUND_ROBIN = "round-robin"
    SWISS = "swiss"


#: A game's round, its players and their scores by seat, and whether it was forfeited. It is a
#: plain tuple, as thousands are sent to a worker at once.
Line: TypeAlias = tuple[int, tuple[int, ...], tuple[float, ...] | None, bool]


@frozen(kw_only=True)
class ScoreSheet:
    """All that ranking and pairing need to know of a tournament."""

    format: Format
    seats: int
    games_a_pairing: int
    rounds: int
    players: Sequence[int]  # in the order of seeding
    games: Sequence[Line] = ()
    byes: Mapping[int, Sequence[int]] = {}  # by round
    withdrawn: Collection[int] = ()
    finished: bool = False

    def __reduce__(self) -> tuple[object, ...]:
        """It goes to a worker after each result, and pickle itself is slow with many tuples."""
        return _unpack, (msgpack.encode(self),)

    @property
    def active(self) -> list[int]:
        return [player for player in self.players if player not in self.withdrawn]

    def tally(self) -> list["Standing[int]"]:
        """With plain tie-breaks, which suit tables of any size."""
        results = [dict(zip(who, how, strict=True)) for _, who, how, _ in self.games if how]
        score = bye_score(self.seats)
        byes = [(player, score) for players in self.byes.values() for player in players]
        return standings(self.players, results, self.format, byes * self.games_a_pairing)


def _unpack(packed: bytes) -> ScoreSheet:
    return msgpack.decode(packed, type=ScoreSheet)


def bye_score(seats: int) -> float:
    """A win at a table of four is worth too much to give away, so a bye gets a fair share."""
    return WIN if seats == 2 else WIN / seats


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
        table[player].wins += points == WIN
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
    return ranked(table.values(), {row.player: row.order(format) for row in table.values()})


def ranked(rows: Iterable[Standing[P]], merits: Mapping[P, tuple[float, ...]]) -> list[Standing[P]]:
    best_first = sorted(rows, key=lambda row: merits[row.player], reverse=True)
    order = [merits[row.player] for row in best_first]
    for row in best_first:
        row.rank = order.index(merits[row.player]) + 1
    return best_first
