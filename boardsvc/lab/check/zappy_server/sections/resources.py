"""What lies on the map, and its refills."""

from collections import Counter

from boardsvc.lab.check.catalogue import Section
from boardsvc.lab.check.verdicts import Failure, Skipped, Unconfirmed
from boardsvc.lab.check.zappy_server.figures import DENSITIES, REFILL_TICKS, RESOURCES
from boardsvc.lab.check.zappy_server.gui import Gui
from boardsvc.lab.check.zappy_server.stage import Stage
from boardsvc.lab.check.zappy_server.stopwatch import count_ticks

section = Section("resources", needs=["gui.connect", "gui.mct"])

_FIGURES = ", ".join(f"{name} {density}" for name, density in DENSITIES.items())
COUNTING = ["handshake.join", "lines.joined", "timing.forward"]


@section.check(
    f"A new map holds width × height × density of each resource: {_FIGURES}.", fresh=True
)
async def density(stage: Stage) -> None:
    _needs_epitech(stage)
    totals = await _totals(await stage.gui())
    tiles = stage.world.width * stage.world.height
    for name, share in DENSITIES.items():
        if abs(totals[name] - tiles * share) >= 1:
            raise Failure(f"{int(tiles * share)} {name} on {tiles} tiles", str(totals[name]))


@section.check("Resources are spread evenly over the map.", fresh=True)
async def spread(stage: Stage) -> None:
    tiles = await (await stage.gui()).whole_map()
    total = sum(map(sum, tiles.values()))
    for axis, side in enumerate((stage.world.width, stage.world.height)):
        near = sum(sum(pile) for tile, pile in tiles.items() if tile[axis] < side / 2)
        if not total / 5 < near < total * 4 / 5:
            got = f"{near} of {total} where {'xy'[axis]} is under {side / 2}"
            raise Unconfirmed("about half of all things in each half of the map", got)
    if (used := sum(map(any, tiles.values()))) < len(tiles) / 4:
        raise Unconfirmed("something on most tiles", f"all on {used} of {len(tiles)} tiles")


@section.check(
    f"Every {REFILL_TICKS} ticks, what players have taken is replaced somewhere on the map.",
    needs=[*COUNTING, "objects.take", "resources.density"],
    ticks=200,
    fresh=True,
)
async def refill(stage: Stage) -> None:
    _needs_epitech(stage)
    gui, player = await stage.gui(), await stage.join()
    full = (await _totals(gui))["linemate"]
    for _ in range(2):
        await player.find("linemate")
        await player.do("Take linemate")
        await count_ticks(player, until=lambda ticks: ticks > REFILL_TICKS)
        if (left := (await _totals(gui))["linemate"]) < full:
            raise Unconfirmed(f"{full} linemate again, two refills after one was taken", str(left))


@section.check(
    "A refill tops the map up to its densities, and no further.",
    needs=[*COUNTING, "resources.density"],
    fresh=True,
)
async def no_surplus(stage: Stage) -> None:
    _needs_epitech(stage)
    gui, player = await stage.gui(), await stage.join()
    before = await _totals(gui)
    ticks = await count_ticks(player, until=lambda ticks: ticks > 3 * REFILL_TICKS)
    after = await _totals(gui)
    for name in RESOURCES:
        if after[name] > before[name] + 1:
            expected = f"still {before[name]} {name} after {ticks} ticks, as none was taken"
            raise Failure(expected, str(after[name]))


def _needs_epitech(stage: Stage) -> None:
    if stage.words.is_42:
        raise Skipped("the 42 school's subject gives no densities")


async def _totals(gui: Gui) -> Counter[str]:
    columns = zip(*(await gui.whole_map()).values(), strict=True)
    return Counter(dict(zip(RESOURCES, map(sum, columns), strict=True)))
