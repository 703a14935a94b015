"""Evens out who meets whom at tables for more than two, by simulated annealing.

A plan may be cyclic. The players then stand in rings, and each round is played again with all moved
one place on in their rings, until they are back. That leaves far fewer rounds to search.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import ceil, comb, exp, gcd
from random import Random
from typing import TypeAlias

Tables: TypeAlias = Sequence[Sequence[int]]
#: The tables of each round. Players are numbered from 0.
Rounds: TypeAlias = Sequence[Tables]

MAX_TRIES = 100_000
TEMPERATURE, CYCLIC_TEMPERATURE = 0.9, 0.45
#: What a pair that never meets costs, beyond the square of its meetings.
STRANGERS = 4


def evened(rounds: Rounds, size: int, earlier: Tables = ()) -> Rounds:
    """Rounds in place of these, in which everyone meets everyone and plays as often as the others.

    The same input gives the same tables.
    """

    def merit(plan: Rounds) -> tuple[bool, int, int]:
        tables = (*earlier, *(table for tables in plan for table in tables))
        met = Counter(pair for table in tables for pair in combinations(sorted(table), 2))
        return len(met) < comb(size, 2), max(met.values()) - min(met.values()), len(plan)

    best = rounds
    for plan in _plans(rounds, size, earlier) if rounds else ():
        best = min(best, plan, key=merit)
        if merit(best)[1] <= 1:
            break
    return best


def _plans(rounds: Rounds, size: int, earlier: Tables) -> Iterator[Rounds]:
    """Those that are likely to be short come first."""
    seats = len(rounds[0][0])
    # As many of each ring must sit out, so that all play equally often.
    short = size // gcd(size, size % seats or 2)
    long = size if size % seats else size - 1
    yield rounds
    if not earlier:
        yield _cyclic(size, seats, short)
    yield _anneal(_Plan(rounds, size, 1, earlier), TEMPERATURE)
    if not earlier and long != short:
        yield _cyclic(size, seats, long)


def _cyclic(size: int, seats: int, ring: int) -> Rounds:
    resting = size % seats * ring // size
    playing = [each for each in range(size) if each % ring >= resting]
    tables = [playing[first : first + seats] for first in range(0, len(playing), seats)]
    needed = ceil(comb(size, 2) / (ring * len(tables) * comb(seats, 2)))
    plan = _Plan([tables] * needed, size, ring)
    return [
        moved
        for found in _anneal(plan, CYCLIC_TEMPERATURE)
        for moved in zip(*map(plan.moved_on, found), strict=True)
    ]


class _Plan:
    def __init__(self, rounds: Rounds, size: int, ring: int, earlier: Tables = ()) -> None:
        self.size, self.ring = size, ring
        self.rounds = [[list(table) for table in tables] for tables in rounds]
        #: For each round, each player's table. Whoever sits out has none.
        self.table_of = [{each: table for table in one for each in table} for one in self.rounds]
        #: Pairs that moving on turns into each other meet equally often, and share a place here.
        self.met: list[int] = []
        #: For each pair, that place, and the meetings that one table gives it. A pair from opposite
        #: sides of a ring comes round twice.
        self._pairs: list[dict[int, tuple[int, int]]] = [{} for _ in range(size)]
        for one, other in combinations(range(size), 2):
            if other not in self._pairs[one]:
                self._add_pairs(one, other)
        for table in (*earlier, *(table for tables in rounds for table in tables)):
            for seat, player in enumerate(table):
                self._meet(player, table[:seat], 1)

    def moved_on(self, table: Sequence[int]) -> list[list[int]]:
        """The table after each move. A player who is left over from the rings stays."""
        ring, in_rings = self.ring, self.size - self.size % self.ring
        return [
            [each - each % ring + (each + by) % ring if each < in_rings else each for each in table]
            for by in range(ring)
        ]

    def rounds_to_change(self, round: int, one: int, other: int, random: Random) -> list[int]:
        """Where the two must exchange places, if they do in this round. Empty if they cannot."""
        tables = self.table_of[round]
        if one not in tables or tables[one] is tables.get(other):
            return []
        if other in tables or one // self.ring == other // self.ring:
            return [round]
        rests = [n for n, at in enumerate(self.table_of) if other in at and one not in at]
        return [round, random.choice(rests)] if rests else []

    def exchange(self, round: int, one: int, other: int) -> int:
        """Give each the other's place. Returns what that adds to the sum of squared meetings."""
        table_of, added = self.table_of[round], 0
        first, second = table_of.pop(one, None), table_of.pop(other, None)
        for table, leaving, joining in ((first, one, other), (second, other, one)):
            if table is not None:
                table.remove(leaving)
                added += self._meet(leaving, table, -1) + self._meet(joining, table, 1)
                table.append(joining)
                table_of[joining] = table
        return added

    def _add_pairs(self, one: int, other: int) -> None:
        pairs = {frozenset(pair) for pair in self.moved_on((one, other))}
        for a, b in pairs:
            self._pairs[a][b] = self._pairs[b][a] = len(self.met), self.ring // len(pairs)
        self.met.append(0)

    def _meet(self, player: int, others: Sequence[int], by: int) -> int:
        added, pairs, met = 0, self._pairs[player], self.met
        for other in others:
            place, times = pairs[other]
            before = met[place]
            met[place] = after = before + by * times
            added += (after**2 - before**2 + STRANGERS * ((not after) - (not before))) // times
        return added


def _anneal(plan: _Plan, temperature: float) -> Rounds:
    """The evenest rounds that it finds in which all meet, or else those that it began with."""
    size, random = plan.size, Random(plan.size)
    best, excess, least = [[list(table) for table in one] for one in plan.rounds], 0, 0
    for _ in range(min(MAX_TRIES, size**6)):
        one, other = random.randrange(size), random.randrange(size)
        changed = plan.rounds_to_change(random.randrange(len(best)), one, other, random)
        added = sum(plan.exchange(round, one, other) for round in changed)
        if added > 0 and random.random() > exp(-added / temperature):
            for round in changed:
                plan.exchange(round, one, other)
            continue
        excess += added
        if excess < least and all(plan.met):
            best, least = [[list(table) for table in one] for one in plan.rounds], excess
            if max(plan.met) - min(plan.met) <= 1:
                break
    return best
