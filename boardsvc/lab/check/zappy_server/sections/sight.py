"""`Look`."""

from collections import Counter

from boardsvc.lab.check.catalogue import Section
from boardsvc.lab.check.verdicts import Failure
from boardsvc.lab.check.zappy_server.field import Field, Walker
from boardsvc.lab.check.zappy_server.figures import FACINGS, NORTH, RESOURCES
from boardsvc.lab.check.zappy_server.sections.movement import STEERING
from boardsvc.lab.check.zappy_server.stage import Stage
from boardsvc.lab.gui_lines import Line
from boardsvc.lab.gui_world import Pile

section = Section("sight", needs=["handshake.join", "sight.form"])

COMPARING = [*STEERING, "gui.mct"]


@section.check(
    "At level 1, `Look` lists four tiles between brackets, parted by commas. The first is the "
    "player's own."
)
async def form(stage: Stage) -> None:
    tiles = await (await stage.join()).look()
    if len(tiles) != 4:
        raise Failure("4 tiles", f"{len(tiles)} tiles", cause="Look")
    if not tiles[0]["player"] and not stage.words.is_42:
        raise Failure("`player` on the first tile, for the looker", _items(tiles[0]))


@section.check(
    "After its own tile, a player sees the three tiles in the row ahead, from its left to its "
    "right. Each thing is named once for each copy.",
    needs=COMPARING,
    ticks=300,
)
async def directions(stage: Stage) -> None:
    field = await Field.of(stage)
    [walker] = await field.walkers(1)
    for tile in ((3, 3), (5, 4), (4, 6)):
        await walker.go((tile[0] % field.map.width, tile[1] % field.map.height))
        await _look_round(field, walker, level=1)


@section.check(
    "A player at an edge of the map sees the tiles at the opposite edge.",
    needs=[*COMPARING, "sight.directions"],
    ticks=300,
)
async def wrap(stage: Stage) -> None:
    field = await Field.of(stage)
    [walker] = await field.walkers(1)
    for corner in ((0, 0), (field.map.width - 1, field.map.height - 1)):
        await walker.go(corner)
        await _look_round(field, walker, level=1)


@section.check(
    "Each player in sight is shown as `player`, on its tile.",
    needs=[*STEERING, "sight.directions", "sight.wrap"],
    ticks=300,
)
async def players(stage: Stage) -> None:
    field = await Field.of(stage)
    looker, *others = await field.walkers(3, teams=2)
    await looker.face(NORTH)
    for index, tile in enumerate(field.map.sight(looker.position, NORTH, 1)):
        await field.gather(others, tile)
        seen = [tile["player"] for tile in await looker.player.look()]
        wanted = [2 * (each == index) for each in range(4)]
        itself = [wanted[0] + 1, *wanted[1:]]
        if seen != itself and not (stage.words.is_42 and seen == wanted):
            counts = wanted if stage.words.is_42 else itself
            raise Failure(f"so many players on the four tiles: {counts}", str(seen))


@section.check(
    "Each level adds a row to what a player sees, two tiles wider than the one before.",
    needs=[*COMPARING, "sight.directions", "sight.wrap", "rituals.alone"],
    ticks=600,
)
async def level_2(stage: Stage) -> None:
    field = await Field.of(stage)
    [walker] = await field.walkers(1)
    await walker.rise_alone()
    await _look_round(field, walker, level=2)


async def _look_round(field: Field, walker: Walker, level: int) -> None:
    """Refills only add, so each tile must lie between the map before and the map after."""
    after = await field.gui.whole_map()
    for facing in FACINGS:
        await walker.face(facing)
        before, seen = after, await walker.player.look()
        after = await field.gui.whole_map()
        tiles = field.map.sight(walker.position, facing, level)
        if len(seen) != len(tiles):
            raise Failure(f"{len(tiles)} tiles at level {level}", f"{len(seen)} tiles")
        for index, (tile, items) in enumerate(zip(tiles, seen, strict=True)):
            bounds = zip(RESOURCES, before[tile], after[tile], strict=True)
            if not all(
                min(low, high) <= items[name] <= max(low, high) for name, low, high in bounds
            ):
                for each in dict.fromkeys(tiles):
                    field.gui.note(Line("bct", (*each, *after[each])))
                expected = f"{walker} to see {tile} as tile {index}: {_pile(after[tile])}"
                raise Failure(expected, _items(items))


def _pile(pile: Pile) -> str:
    return _items(Counter(dict(zip(RESOURCES, pile, strict=True))))


def _items(items: Counter[str]) -> str:
    return ", ".join(f"{count} {name}" for name, count in (+items).items()) or "nothing"
