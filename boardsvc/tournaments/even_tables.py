"""Evens out who meets whom at tables for more than two, by simulated annealing."""

from collections.abc import Sequence
from itertools import permutations
from math import exp
from random import Random
from typing import TypeAlias

#: The tables of each round. Players are numbered from 0.
Rounds: TypeAlias = Sequence[Sequence[Sequence[int]]]

MAX_TRIES = 100_000
TEMPERATURE = 0.9
#: What a pair that never meets costs, beyond the square of its meetings.
STRANGERS = 4


class _Plan:
    def __init__(self, rounds: Rounds, size: int, earlier: Sequence[Sequence[int]]) -> None:
        self.rounds = [[list(table) for table in tables] for tables in rounds]
        #: For each round, each player's table. Whoever sits out has none.
        self.table_of = [{each: table for table in one for each in table} for one in self.rounds]
        self.met = [[0] * size for _ in range(size)]
        for table in (*earlier, *(table for tables in rounds for table in tables)):
            for one, other in permutations(table, 2):
                self.met[one][other] += 1

    @property
    def meetings(self) -> set[int]:
        return {times for player, row in enumerate(self.met) for times in row[:player]}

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

    def _meet(self, player: int, others: Sequence[int], by: int) -> int:
        added, own = 0, self.met[player]
        for other in others:
            before = own[other]
            own[other] = self.met[other][player] = after = before + by
            added += after**2 - before**2 + STRANGERS * ((not after) - (not before))
        return added


def evened(rounds: Rounds, size: int, earlier: Sequence[Sequence[int]] = ()) -> Rounds:
    """Everyone still plays as often, and meets everyone. The same input gives the same tables."""
    plan, random = _Plan(rounds, size, earlier), Random(size)
    best, excess, least = rounds, 0, 0
    if not rounds or max(plan.meetings) - min(plan.meetings) <= 1:
        return best
    for _ in range(min(MAX_TRIES, size**6)):
        one, other = random.randrange(size), random.randrange(size)
        changed = [random.randrange(len(rounds))]
        tables = plan.table_of[changed[0]]
        if one not in tables or tables[one] is tables.get(other):
            continue
        if other not in tables:  # then they exchange a rest in another round too
            changed += [
                random.choice(
                    [n for n, at in enumerate(plan.table_of) if other in at and one not in at]
                )
            ]
        added = sum(plan.exchange(round, one, other) for round in changed)
        if added > 0 and random.random() > exp(-added / TEMPERATURE):
            for round in changed:
                plan.exchange(round, one, other)
            continue
        excess += added
        if excess < least and all(row.count(0) == 1 for row in plan.met):
            best, least = [[list(table) for table in one] for one in plan.rounds], excess
            if max(plan.meetings) - min(plan.meetings) <= 1:
                break
    return best
