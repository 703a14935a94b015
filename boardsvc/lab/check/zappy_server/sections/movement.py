"""Turning, walking, and the edges of the map."""

from boardsvc.lab.check.catalogue import Section
from boardsvc.lab.check.zappy_server.field import Field
from boardsvc.lab.check.zappy_server.figures import EAST, FACINGS, NORTH, SOUTH, WEST
from boardsvc.lab.check.zappy_server.stage import Stage
from boardsvc.lab.check.zappy_server.vocabulary import OLDER

section = Section("movement", needs=["handshake.join", "movement.replies"])

SEEING = ["gui.connect", "events.pnw"]
#: What a check needs if it steers players.
STEERING = [*SEEING, "movement.turn", "movement.forward", "movement.wrap"]


@section.check("`Forward`, `Right` and `Left` are answered with `ok`.")
async def replies(stage: Stage) -> None:
    player = await stage.join()
    for command in ("Forward", "Right", "Left"):
        await player.do(command)


@section.check(
    "`Right` turns a player from north (1) to east (2), south (3) and west (4), and `Left` turns "
    "it back. It stays on its tile.",
    needs=SEEING,
)
async def turn(stage: Stage) -> None:
    field = await Field.of(stage)
    walker = await field.join()
    await field.learn_whether_moves_are_sent(walker)
    for rights in [1] * 4 + [-1] * 4:
        await walker.turn(rights)
        await walker.confirm()


@section.check(
    "`Forward` moves a player one tile the way that it faces. x grows to the east.",
    needs=[*SEEING, "movement.turn"],
)
async def forward(stage: Stage) -> None:
    field = await Field.of(stage)
    [walker] = await field.walkers(1)
    for facing in FACINGS:
        await walker.face(facing)
        await walker.step()
        await walker.confirm()
    if field.map.north > 0:
        stage.warn("y to fall as a player walks north", "it grows", usual_for=[OLDER])


@section.check(
    "A player that walks off one edge of the map comes back on the opposite one.",
    needs=[*SEEING, "movement.turn", "movement.forward"],
    ticks=200,
)
async def wrap(stage: Stage) -> None:
    [walker] = await (await Field.of(stage)).walkers(1)
    await walker.go_to_north_west_corner()
    for facing in (NORTH, WEST, SOUTH, EAST):
        await walker.face(facing)
        await walker.step()
        await walker.confirm()
