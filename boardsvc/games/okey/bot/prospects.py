"""The hard bot's measure of a hand: how likely it is to grow into a winning one.

A plan lays some of the held tiles into melds with 14 places in all, and waits for the rest. Its
weight is the product of the chances of the tiles that it waits for, and a hand's prospect is the
summed weight of its plans. There are far too many plans to list, but they share their endings,
so they are summed as paths through a small graph.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import combinations
from math import comb
from typing import TypeAlias

from boardsvc.games.okey.bot.bag import MELD_UNITS, UNIT, Bag, bag_of, lowest, present
from boardsvc.games.okey.rules.rack import HAND_SIZE
from boardsvc.games.okey.rules.tiles import COPIES, NUMBERED, Tile, face

# Tuned by play. These two are below the true chances, so far-off plans do not drown near ones.
CHANCE_OF_A_COPY = 0.02
CHANCE_OF_AN_OKEY = 0.003
# For a place in a meld that no held tile begins. It is high, as any meld at all will do.
CHANCE_OF_ANY_TILE = 0.25

_FEWEST_HELD = {3: 1, 4: 3, 5: 4}  # by a meld's size; emptier melds add time and no strength
_FILLABLE = frozenset({0, *range(3, HAND_SIZE + 1)})
_MELDS = {sum(units): units for units in MELD_UNITS}

# The tiles, okeys and places that are left, packed so that a step is one subtraction.
_Node: TypeAlias = int
_Step: TypeAlias = tuple[_Node, int, int, float]  # all that it uses; its okeys, size and weight


def prospects(hand: Sequence[Tile], okey: Tile, face_up: Sequence[Tile]) -> dict[Tile, float]:
    """For each of 15 tiles other than an okey, the prospect of the 14 that throwing it leaves."""
    units = {tile: UNIT[face(tile, okey)] for tile in hand if tile != okey}
    held = bag_of(hand, okey)
    wilds = hand.count(okey)
    chances = _chances([*hand, *face_up], okey)
    in_melds = _Plans(held, wilds, chances).weights_without_each()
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

    def __init__(self, held: Bag, wilds: int, chances: dict[Bag, float]) -> None:
        self._start = _node(held, wilds, HAND_SIZE)
        self._steps = _steps_by_lowest_tile(held, wilds, chances)
        self._choices: dict[Bag, tuple[Bag, _Node, list[_Step]]] = {}
        self._onward: dict[_Node, float] = {}  # filled in with each node after all that follow it
        self._edges: list[tuple[_Node, Bag, _Node, list[tuple[_Node, float]]]] = []  # likewise

    def weights_without_each(self) -> dict[Bag, float]:
        """For each tile, the summed weight of the plans that leave a copy of it out."""
        self._weigh(self._start)
        arriving = dict.fromkeys(self._onward, 0.0) | {self._start: 1.0}
        without: dict[Bag, float] = defaultdict(float)
        for node, unit, left_out, laid in reversed(self._edges):
            so_far = arriving[node]
            without[unit] += so_far * self._onward[left_out]
            arriving[left_out] += so_far
            for following, weight in laid:
                arriving[following] += so_far * weight
        return without

    def _weigh(self, node: _Node) -> float:
        tiles, wilds, places = node >> 6, node >> 4 & 3, node & 15
        known = self._onward
        if not tiles:
            total = CHANCE_OF_ANY_TILE ** (places - wilds) if places >= wilds else 0.0
        else:
            unit, copies, steps = self._choices.get(tiles) or self._choose(tiles)
            left_out, laid = node - copies, []
            total = known[left_out] if left_out in known else self._weigh(left_out)
            for used, okeys, size, weight in steps:
                if okeys <= wilds and places - size in _FILLABLE:
                    following = node - used
                    laid.append((following, weight))
                    total += weight * (
                        known[following] if following in known else self._weigh(following)
                    )
            self._edges.append((node, unit, left_out, laid))
        known[node] = total
        return total

    def _choose(self, tiles: Bag) -> tuple[Bag, _Node, list[_Step]]:
        """The lowest of these tiles, all its copies, and the ways to lay it."""
        unit, lacking = lowest(tiles), _node(~present(tiles), 0, 0)
        steps = [step for step in self._steps[unit] if not step[0] & lacking]
        choice = self._choices[tiles] = unit, _node(tiles & 3 * unit, 0, 0), steps
        return choice


def _node(tiles: Bag, okeys: int, places: int) -> _Node:
    return tiles << 6 | okeys << 4 | places


def _steps_by_lowest_tile(
    held: Bag, wilds: int, chances: dict[Bag, float]
) -> dict[Bag, list[_Step]]:
    weights: dict[tuple[Bag, int, int], float] = defaultdict(float)
    available = present(held)
    for meld in _MELDS:
        for laid, okeys, size, awaited in _ways_to_lay(meld, meld & available, wilds):
            weight = 1.0
            for unit in awaited:
                weight *= chances[unit]
            weights[laid, okeys, size] += weight
    steps = defaultdict(list)
    for (laid, okeys, size), weight in weights.items():
        steps[lowest(laid)].append((_node(laid, okeys, size), okeys, size, weight))
    return steps


@cache
def _ways_to_lay(meld: Bag, held: Bag, wilds: int) -> list[tuple[Bag, int, int, tuple[Bag, ...]]]:
    """Each way: the tiles laid, the okeys used, the meld's size, and the tiles awaited."""
    units, size = _MELDS[meld], meld.bit_count()
    return [
        (sum(laid), okeys, size, awaited)
        for count in range(_FEWEST_HELD[size], size + 1)
        for laid in combinations([unit for unit in units if unit & held], count)
        for okeys in range(min(size - count, wilds) + 1)
        for awaited in combinations([u for u in units if u not in laid], size - count - okeys)
    ]


def _in_pairs(copies: Counter[Bag], wilds: int, chances: dict[Bag, float]) -> float:
    """The weight of the plans for seven pairs, in which each okey takes a single tile."""
    singles = [chances[unit] for unit, count in copies.items() if count == 1]
    wanted = HAND_SIZE // 2 - (len(copies) - len(singles)) - wilds
    if wanted <= 0:
        return 1.0
    return comb(len(singles), wanted) * (sum(singles) / len(singles)) ** wanted
