"""What a player does on the tile of a ritual. Each takes that tile's part of a `Look`."""

from random import Random

from boardsvc.games.zappy.bot.body import Body, Steps, pile_on
from boardsvc.games.zappy.rules.elevation import NEEDS
from boardsvc.games.zappy.rules.resources import Resource


def stones_lacking(body: Body, tile: bytes) -> list[int]:
    needs, lying = NEEDS[body.level].stones, pile_on(tile)
    return [stone for stone, count in enumerate(needs) if lying[stone] < count]


def offer(body: Body, tile: bytes, rng: Random) -> Steps[None]:
    if ours := [stone for stone in stones_lacking(body, tile) if body.inventory[stone]]:
        yield from body.set_down(rng.choice(ours))


def eat_from(body: Body, tile: bytes) -> Steps[None]:
    if b"food" in tile:
        yield from body.take(Resource.FOOD)
