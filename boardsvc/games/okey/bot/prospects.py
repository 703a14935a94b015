"""The hard bot's measure of a hand: how likely it is to grow into a winning one.

A plan lays some of the held tiles into melds with 14 places in all, and waits for the rest. Its
weight is the product of the chances of the tiles that it waits for, and a hand's prospect is the
summed weight of its plans. There are far too many plans to list, but they share their endings,
so they are summed as paths through a small graph.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb, prod
from typing import TypeAlias

from boardsvc.games.okey.bot.bag import MELD_UNITS, UNIT, Bag, bag_of, lowest, present
from boardsvc.games.okey.rules.rack import HAND_SIZE
from boardsvc.games.okey.rules.tiles import COPIES, NUMBERED, Tile, face

# Tuned by play. They are below the true chances, which keeps far-off plans from drowning near ones.
CHANCE_OF_A_COPY = 0.015
CHANCE_OF_AN_OKEY = 0.003

_FEWEST_HELD = {3: 1, 4: 3, 5: 4}  # by a meld's size; emptier melds add time and no strength
_FILLABLE = frozenset({0, *range(3, HAND_SIZE + 1)})

_Node: TypeAlias = tuple[Bag, int, int]  # tiles not yet laid, places left, okeys left
_Step: TypeAlias = tuple[Bag, int, int, float]  # tiles, places and okeys used, and the weight


def prospects(hand: Sequence[Tile], okey: Tile, face_up: Sequence[Tile]) -> dict[Tile, float]:
    """For each of 15 tiles other than an okey, the prospect of the 14 that throwing it leaves."""
    units = {tile: UNIT[face(tile, okey)] for tile in hand if tile != okey}
    held = bag_of(hand, okey)
    wilds = hand.count(okey)
    chances = _chances([*hand, *face_up], okey)
    in_melds = _Plans(held, chances).weights_without_each((held, HAND_SIZE, wilds))
    copies = Counter(units[tile] for tile in hand if tile != okey)
    return {
        tile: in_melds[unit] + _in_pairs(copies - Counter([unit]), wilds, chances)
        for tile, unit in units.items()
    }


def _chances(seen: Sequence[Tile], okey: Tile) -> dict[Bag, float]:
    gone = Counter(face(tile, okey) for tile in seen if tile != okey)
    by_okey = CHANCE_OF_AN_OKEY * max(COPIES - seen.count(okey), 0.1)
    return {
        UNIT[tile]: CHANCE_OF_A_COPY * max(COPIES - gone[tile], 0) + by_okey for tile in NUMBERED
    }


class _Plans:
    """Every plan for one hand. Each step lays the lowest tile in a meld, or leaves it out."""

    def __init__(self, held: Bag, chances: dict[Bag, float]) -> None:
        self._steps = _steps_by_lowest_tile(held, chances)
        self._onward: dict[_Node, float] = {}  # filled in with each node after all that follow it
        self._edges: dict[_Node, list[tuple[_Node, float]]] = {}

    def weights_without_each(self, start: _Node) -> dict[Bag, float]:
        """For each tile, the summed weight of the plans that leave a copy of it out."""
        self._weigh(start)
        arriving: dict[_Node, float] = defaultdict(float, {start: 1.0})
        without: dict[Bag, float] = defaultdict(float)
        for node in reversed(self._onward):
            if edges := self._edges.get(node):
                so_far = arriving[node]
                left_out, _ = edges[0]
                without[lowest(node[0])] += so_far * self._onward[left_out]
                for following, weight in edges:
                    arriving[following] += so_far * weight
        return without

    def _weigh(self, node: _Node) -> float:
        tiles, places, wilds = node
        if not tiles:
            total = CHANCE_OF_A_COPY ** (places - wilds) if places >= wilds else 0.0
        else:
            unit, available = lowest(tiles), present(tiles)
            edges = self._edges[node] = [((tiles & ~(3 * unit), places, wilds), 1.0)]
            edges += [
                ((tiles - laid, places - size, wilds - okeys), weight)
                for laid, size, okeys, weight in self._steps[unit]
                if okeys <= wilds and laid & available == laid and places - size in _FILLABLE
            ]
            total, known = 0.0, self._onward
            for following, weight in edges:
                total += weight * (
                    known[following] if following in known else self._weigh(following)
                )
        self._onward[node] = total
        return total


def _steps_by_lowest_tile(held: Bag, chances: dict[Bag, float]) -> dict[Bag, list[_Step]]:
    weights: dict[tuple[Bag, int, int], float] = defaultdict(float)
    for laid, missing in _partial_melds(present(held)):
        size = laid.bit_count() + len(missing)
        for okeys in range(min(len(missing), COPIES) + 1):
            for awaited in combinations(missing, len(missing) - okeys):
                weights[laid, size, okeys] += prod(chances[unit] for unit in awaited)
    steps = defaultdict(list)
    for (laid, size, okeys), weight in weights.items():
        steps[lowest(laid)].append((laid, size, okeys, weight))
    return steps


def _partial_melds(available: Bag) -> Iterator[tuple[Bag, list[Bag]]]:
    for meld in MELD_UNITS:
        held = [unit for unit in meld if unit & available]
        for count in range(_FEWEST_HELD[len(meld)], len(held) + 1):
            for laid in combinations(held, count):
                yield sum(laid), [unit for unit in meld if unit not in laid]


def _in_pairs(copies: Counter[Bag], wilds: int, chances: dict[Bag, float]) -> float:
    """The weight of the plans for seven pairs, in which each okey takes a single tile."""
    singles = [chances[unit] for unit, count in copies.items() if count == 1]
    wanted = HAND_SIZE // 2 - (len(copies) - len(singles)) - wilds
    if wanted <= 0:
        return 1.0
    return comb(len(singles), wanted) * (sum(singles) / len(singles)) ** wanted
