"""`Inventory`, `Take` and `Set`."""

from boardsvc.lab.check.catalogue import Section
from boardsvc.lab.check.verdicts import Failure, Unconfirmed
from boardsvc.lab.check.zappy_server.figures import STONES
from boardsvc.lab.check.zappy_server.player import Player
from boardsvc.lab.check.zappy_server.stage import Stage

section = Section("objects", needs=["handshake.join", "objects.inventory"])

WANDERING = ["sight.form", "movement.replies"]


@section.check("`Inventory` gives a count of each resource. A new player has no stones.")
async def inventory(stage: Stage) -> None:
    await _carries(await stage.join())


@section.check("`Take` moves one object from the tile to the inventory.", needs=WANDERING)
async def take(stage: Stage) -> None:
    player = await stage.join()
    before = (await player.find("linemate"))["linemate"]
    await player.do("Take linemate")
    after = (await player.look())[0]["linemate"]
    await _carries(player, linemate=1)
    if after != before - 1:
        raise Unconfirmed(f"{before - 1} linemate left on the tile", str(after))


@section.check(
    "`Set` moves one object from the inventory to the tile.", needs=[*WANDERING, "objects.take"]
)
async def set_(stage: Stage) -> None:
    player = await stage.join()
    await player.find("linemate")
    await player.do("Take linemate")
    before = (await player.look())[0]["linemate"]
    await player.do("Set linemate")
    after = (await player.look())[0]["linemate"]
    await _carries(player)
    if after != before + 1:
        raise Unconfirmed(f"{before + 1} linemate on the tile", str(after))


@section.check("`Take` of what is not on the tile is answered with `ko`.", needs=WANDERING)
async def take_absent(stage: Stage) -> None:
    player = await stage.join()
    await player.find("thystame", present=False)
    if await player.do("Take thystame", "ko", "ok") == "ok":
        raise Unconfirmed("`ko`, as `Look` showed no thystame", "`ok`")
    await _carries(player)


@section.check("`Set` of what the player does not carry is answered with `ko`.")
async def set_absent(stage: Stage) -> None:
    player = await stage.join()
    await player.do("Set phiras", "ko")
    await _carries(player)


async def _carries(player: Player, **stones: int) -> None:
    counts = await player.inventory()
    for stone in STONES:
        if counts[stone] != stones.get(stone, 0):
            expected = f"`{stone} {stones.get(stone, 0)}` in the inventory"
            raise Failure(expected, f"`{stone} {counts[stone]}`")
