"""Who meets whom, and in which seat. Players are anything hashable, and come in seeded order."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import combinations
from math import comb
from typing import Generic, TypeAlias, TypeVar

P = TypeVar("P", bound=Hashable)

#: Players in the order of their seats.
Table: TypeAlias = tuple[P, ...]

MAX_SWISS_STEPS = 5_000


class History(Generic[P]):
    """How often each pair has met, and each player has had each seat."""

    def __init__(self, games: Iterable[Table[P]] = ()) -> None:
        self.pairs: Counter[frozenset[P]] = Counter()
        self.seats: Counter[tuple[int, P]] = Counter()
        for table in games:
            self.add(table)

    def add(self, table: Table[P]) -> None:
        self.pairs.update(map(frozenset, combinations(table, 2)))
        self.seats.update(enumerate(table))

    def meetings(self, player: P, others: Iterable[P]) -> int:
        return sum(self.pairs[frozenset((player, other))] for other in others)

    def seat(self, table: Table[P], games: int) -> list[Table[P]]:
        """That many games of one table, which begins where it evens out the seats the most."""
        first = min(
            (_rotated(table, by) for by in range(len(table))),
            key=lambda seated: sum(self.seats[each] for each in enumerate(seated)),
        )
        seatings = [_rotated(first, by) for by in range(games)]
        for seated in seatings:
            self.add(seated)
        return seatings


def round_robin(players: Sequence[P], seats: int = 2, games: int = 1) -> list[list[Table[P]]]:
    """The games of each round. Everyone meets everyone, and plays as often as everyone else.

    With two seats each pair meets in exactly `games` games. Larger tables cannot be that even.
    """
    if seats > 2:
        return list(_rotating_tables(players, seats, games))
    return [
        [
            _rotated((players[one], players[other]), by)
            for one, other in pairs
            for by in range(games)
        ]
        for pairs in _circle(len(players))
    ]


def swiss_round(
    ranked: Sequence[P], history: History[P], had_bye: Sequence[P], seats: int, games: int
) -> tuple[list[Table[P]], list[P]]:
    """The next round's games and byes. Neighbours in `ranked` meet, unless they have before."""
    lowest_first = ranked[::-1]
    byes = sorted(lowest_first, key=had_bye.count)[: len(ranked) % seats]
    playing = [player for player in ranked if player not in byes]
    tables = _new_pairs(playing, history) if seats == 2 else None
    tables = tables or _fill_tables(playing, seats, history)
    return [seated for table in tables for seated in history.seat(table, games)], byes


def _rotated(table: Table[P], by: int) -> Table[P]:
    by %= len(table)
    return table[by:] + table[:by]


def _circle(count: int) -> Iterator[list[tuple[int, int]]]:
    """The circle method. Each player has the first seat in half of its pairs, give or take one."""
    ring = count - 1 + count % 2  # with an even count, the last player stays outside it
    for turn in range(ring):
        pairs = [((turn + step) % ring, (turn - step) % ring) for step in range(1, ring // 2 + 1)]
        pairs = [pair[::-1] if index % 2 else pair for index, pair in enumerate(pairs)]
        if ring < count:
            pairs.append((turn, ring) if turn % 2 else (ring, turn))
        yield pairs


def _rotating_tables(players: Sequence[P], seats: int, games: int) -> Iterator[list[Table[P]]]:
    history: History[P] = History()
    rounds: Counter[P] = Counter(dict.fromkeys(players, 0))
    while len(history.pairs) < comb(len(players), 2) or len(set(rounds.values())) > 1:
        # Those with the most strangers left choose first, which makes for few rounds.
        strangers = {one: sum(not history.meetings(one, [o]) for o in players) for one in players}
        order = sorted(players, key=lambda player: (rounds[player], -strangers[player]))
        playing = order[: len(order) - len(order) % seats]
        rounds.update(playing)
        playing.sort(key=lambda player: -strangers[player])
        tables = _fill_tables(playing, seats, history)
        yield [seated for table in tables for seated in history.seat(table, games)]


def _fill_tables(players: Sequence[P], seats: int, history: History[P]) -> list[Table[P]]:
    """The first who is left opens a table, and is joined by those who have met it least."""
    left, tables = list(players), []
    while left:
        table = [left.pop(0)]
        while len(table) < seats:
            table.append(min(left, key=lambda player: history.meetings(player, table)))
            left.remove(table[-1])
        tables.append(tuple(table))
    return tables


def _new_pairs(ranked: Sequence[P], history: History[P]) -> list[Table[P]] | None:
    """Pairs that have not met, found from the top down; None if a short search finds none."""
    steps = iter(range(MAX_SWISS_STEPS))

    def pair(left: Sequence[P]) -> list[Table[P]] | None:
        if not left:
            return []
        for other in left[1:]:
            if history.meetings(left[0], [other]):
                continue
            if next(steps, None) is None:
                return None
            if (rest := pair([each for each in left[1:] if each != other])) is not None:
                return [(left[0], other), *rest]
        return None

    return pair(ranked)
