"""Tiles and tables for tests, written as they are spoken: "red5 blue5 joker"."""

from collections import Counter
from random import Random

from boardsvc.games.okey.rules.events import Dealt
from boardsvc.games.okey.rules.rack import arrange
from boardsvc.games.okey.rules.table import Table, after, apply
from boardsvc.games.okey.rules.tiles import ALL_TILES, BY_NAME
from boardsvc.games.okey.rules.turns import Throw, play

# With yellow12 as the indicator, yellow13 is the okey.
ONE_SHORT = (
    "red1 red2 red3 blue4 blue5 blue6 black7 black8 black9 black10 red11 blue11 black11 red7"
)
WINNING = ONE_SHORT.replace("red7", "yellow11")


def tile(name):
    return BY_NAME[name]


def tiles(names):
    return tuple(map(tile, names.split()))


def stacked(first_hand=ONE_SHORT, top="yellow2", indicator="yellow12"):
    """A deal with this hand for seat 1 and these tiles on top of the stock."""
    rest = list((Counter(ALL_TILES) - Counter(tiles(f"{first_hand} {top} {indicator}"))).elements())
    Random(1).shuffle(rest)
    others = [tuple(rest[at : at + 14]) for at in (0, 14, 28)]
    return Dealt(tile(indicator), (tiles(first_hand), *others), (*tiles(top), *rest[42:]))


def dealt(*args, **kwargs):
    return apply(Table(), stacked(*args, **kwargs))


def keeping(names):
    return Throw(arrange(tiles(names)))


def played(table, *moves):
    for move in moves:
        table = after(table, play(table, table.deal.turn, move))
    return table
