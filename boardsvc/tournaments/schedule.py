"""Who meets whom, and in which seat. Players are anything hashable, and come in seeded order."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations, count
from math import comb
from typing import Generic, TypeAlias, TypeVar

from boardsvc.tournaments.even_tables import evened

P = TypeVar("P", bound=Hashable)

#: Players in the order of their seats.
Table: TypeAlias = tuple[P, ...]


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
            rotations(table, len(table)),
            key=lambda seated: sum(self.seats[each] for each in enumerate(seated)),
        )
        seatings = rotations(first, games)
        for seated in seatings:
            self.add(seated)
        return seatings


def rotations(table: Table[P], games: int) -> list[Table[P]]:
    """That many games of one table, with everyone moving on one seat after each."""
    return [table[by % len(table) :] + table[: by % len(table)] for by in range(games)]


def round_robin(
    players: Sequence[P], seats: int = 2, games: int = 1, earlier: Iterable[Table[P]] = ()
) -> list[list[Table[P]]]:
    """The games of each round. Everyone meets everyone, and plays as often as everyone else.

    With two seats each pair meets in exactly `games` games. Larger tables are as even as a search
    can make them, and count the meetings of any `earlier` tables.
    """
    if seats == 2:
        return [
            [game for a, b in pairs for game in rotations((players[a], players[b]), games)]
            for pairs in _circle(len(players))
        ]
    places = {player: place for place, player in enumerate(players)}
    met = [tuple(places[each] for each in table if each in places) for table in earlier]
    rounds = list(_rotating_tables(len(players), seats, History(met)))
    history: History[P] = History()
    return [
        [
            game
            for table in tables
            for game in history.seat(tuple(players[place] for place in table), games)
        ]
        for tables in evened(rounds, len(players), met)
    ]


def late_pairings(
    player: P, others: Sequence[P], taken: Iterable[tuple[int, Table[P]]], games: int
) -> list[tuple[int, Table[P]]]:
    """A latecomer's games in a round robin for two, each in the first round that has both free."""
    busy = {(round, each) for round, table in taken for each in table}
    found = []
    for place, other in enumerate(others):
        round = next(n for n in count(1) if (n, player) not in busy and (n, other) not in busy)
        busy.add((round, player))
        table = (player, other) if place % 2 else (other, player)
        found += [(round, game) for game in rotations(table, games)]
    return sorted(found, key=lambda each: each[0])


def swiss_tables(
    ranked: Sequence[P], history: History[P], byes: Mapping[P, int], seats: int, games: int
) -> tuple[list[Table[P]], list[P]]:
    """The next round's games for more than two, and its byes. Neighbours in `ranked` meet."""
    lowest_first = ranked[::-1]
    resting = sorted(lowest_first, key=lambda player: byes.get(player, 0))[: len(ranked) % seats]
    tables = _fill_tables([each for each in ranked if each not in resting], seats, history)
    return [seated for table in tables for seated in history.seat(table, games)], resting


def _circle(size: int) -> Iterator[list[tuple[int, int]]]:
    """The circle method. Each player has the first seat in half of its pairs, give or take one."""
    ring = size - 1 + size % 2  # with an even number, the last player stays outside it
    for turn in range(ring):
        pairs = [((turn + step) % ring, (turn - step) % ring) for step in range(1, ring // 2 + 1)]
        pairs = [pair[::-1] if index % 2 else pair for index, pair in enumerate(pairs)]
        if ring < size:
            pairs.append((turn, ring) if turn % 2 else (ring, turn))
        yield pairs


def _rotating_tables(size: int, seats: int, history: History[int]) -> Iterator[list[Table[int]]]:
    players = range(size)
    rounds = Counter(dict.fromkeys(players, 0))
    while len(history.pairs) < comb(size, 2) or len(set(rounds.values())) > 1:
        # Those with the most strangers left choose first, which makes for few rounds.
        known = Counter(player for pair in history.pairs for player in pair)
        order = sorted(players, key=lambda player: (rounds[player], known[player]))
        playing = order[: size - size % seats]
        rounds.update(playing)
        tables = _fill_tables(sorted(playing, key=known.__getitem__), seats, history)
        for table in tables:
            history.add(table)
        yield tables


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
