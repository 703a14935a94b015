"""`Eject`."""

from collections.abc import Sequence

from boardsvc.lab.check.catalogue import Section
from boardsvc.lab.check.verdicts import Failure
from boardsvc.lab.check.zappy_server.field import Field, Walker
from boardsvc.lab.check.zappy_server.figures import DIRECTIONS, EAST, FACINGS, NORTH, SOUTH, WEST
from boardsvc.lab.check.zappy_server.sections.movement import STEERING
from boardsvc.lab.check.zappy_server.stage import Stage
from boardsvc.lab.check.zappy_server.vocabulary import NEWER, OLDER
from boardsvc.lab.common.waiting import together

section = Section("eject", needs=["handshake.join"])

ROUND_THE_CORNER = (NORTH, WEST, SOUTH, EAST)


@section.check("`Eject` with nobody else on the tile gets `ko`.", needs=["sight.form"], fresh=True)
async def nobody(stage: Stage) -> None:
    player = await stage.join()
    # An egg on the tile makes it succeed, but only once.
    if [await player.do("Eject", "ko", "ok") for _ in range(2)][-1] == "ok":
        stage.warn("`ko`", "`ok`", usual_for=[OLDER, NEWER])


@section.check(
    "`Eject` gets `ok`, and moves every other player on the tile one step the way that the pusher "
    "faces. The pusher stays.",
    needs=STEERING,
    ticks=400,
    fresh=True,
)
async def pushes(stage: Stage) -> None:
    field = await Field.of(stage)
    pusher, *victims = await field.walkers(3, teams=2)
    await together(*(walker.go_to_north_west_corner() for walker in (pusher, *victims)))
    for facing in ROUND_THE_CORNER:
        await push(field, pusher, facing, victims)
        for walker in (pusher, *victims):
            await walker.turn(1)  # in case GUIs are not told of a push
            await walker.confirm(cause="")
        await pusher.go(victims[0].position)


@section.check(
    "A pushed player gets `eject: K`, where K is the direction of the tile that it came from, "
    "numbered as for a sound.",
    needs=[*STEERING, "eject.pushes"],
    ticks=400,
    fresh=True,
)
async def direction(stage: Stage) -> None:
    field = await Field.of(stage)
    pusher, *victims = await field.walkers(5, teams=2)
    middle = field.map.width // 2, field.map.height // 2
    await together(*(victim.go(middle, way) for victim, way in zip(victims, FACINGS, strict=True)))
    for facing in ROUND_THE_CORNER:
        await pusher.go(victims[0].position)
        await push(field, pusher, facing, victims)
        for victim in victims:
            wanted = DIRECTIONS[field.map.offset(victim.position, victim.facing, pusher.position)]
            if (told := await victim.player.pushed()) != wanted:
                expected = f"K = {wanted} for {victim}, which came from {pusher.position}"
                raise Failure(expected, f"K = {told}")


async def push(field: Field, pusher: Walker, facing: int, victims: Sequence[Walker]) -> None:
    await pusher.face(facing)
    await pusher.player.do("Eject")
    for victim in victims:
        victim.position = field.map.moved(pusher.position, facing)
