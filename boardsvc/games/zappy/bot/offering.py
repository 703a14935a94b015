"""What a player does on the tile of a ritual. Each takes that tile's part of a `Look`."""

from random import Random

from boardsvc.games.zappy.bot.body import Body, Steps
from boardsvc.games.zappy.rules.elevation import NEEDS
from boardsvc.games.zappy.rules.listeners import Sight
from boardsvc.games.zappy.rules.resources import Pile, Resource


def players_on(tile: Sight) -> int:
    return tile[0]


def pile_on(tile: Sight) -> Pile:
    return tile[2]


def stones_lacking(body: Body, tile: Sight) -> list[Resource]:
    needs = NEEDS[body.level].stones
    return [stone for stone in Resource if pile_on(tile)[stone] < needs[stone]]


def offer(body: Body, tile: Sight, rng: Random) -> Steps[None]:
    if ours := [stone for stone in stones_lacking(body, tile) if body.inventory[stone]]:
        yield from body.set_down(rng.choice(ours))


def eat_from(body: Body, tile: Sight) -> Steps[None]:
    if pile_on(tile)[Resource.FOOD]:
        yield from body.take(Resource.FOOD)
