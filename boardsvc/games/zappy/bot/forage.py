"""Looking about, and fetching what is most worth the walk."""

from collections.abc import Sequence
from random import Random

from boardsvc.games.zappy.bot.body import Body, Steps
from boardsvc.games.zappy.rules.commands import Command, Forward, Left, Right
from boardsvc.games.zappy.rules.resources import Resource

_ROWS = 4  # what lies further off is not worth reading
# Each tile of a `Look`: steps ahead, steps to the right, and the commands to get there.
_TILES = [
    (row, side, row + abs(side) + bool(side))
    for row in range(_ROWS + 1)
    for side in range(-row, row + 1)
]
_MAX_TAKEN = 4  # of one resource at a time, so that a heap does not keep a player silent
_RESOURCES = tuple(Resource)
_SIDESTEPS: tuple[Command, ...] = (Left(), Right(), Forward())


def forage(body: Body, wanted: Sequence[int], worth: Sequence[float], rng: Random) -> Steps[None]:
    """One outing, for at most so many of each resource, each of which is worth so much."""
    sought = [
        (resource, min(count, _MAX_TAKEN))
        for resource, count in zip(_RESOURCES, wanted, strict=False)
        if count > 0
    ]
    best, way, finds = 0.0, (0, 0), []
    for (ahead, right, cost), (_, _, pile) in zip(_TILES, (yield from body.look()), strict=False):
        found = [
            resource
            for resource, most in sought
            if pile[resource]
            for _ in range(min(pile[resource], most))
        ]
        if found:
            rate = sum([worth[resource] for resource in found]) / (1 + cost + len(found))
            if rate > best:
                best, way, finds = rate, (ahead, right), found
    if not finds:
        # Turning now and then keeps it off its own track round the map.
        way = min(body.level, _ROWS), rng.choice((-1, 0, 0, 0, 1))
    yield from body.walk(*way)
    for resource in finds:
        if not (yield from body.take(resource)):
            # Somebody was quicker. Two that went on alike would race for every find.
            yield rng.choice(_SIDESTEPS)
            return
