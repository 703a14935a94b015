"""`Broadcast`, and the direction from which it is heard."""

from collections.abc import Sequence
from itertools import count

from boardsvc.lab.check.catalogue import Section
from boardsvc.lab.check.verdicts import Failure, Skipped
from boardsvc.lab.check.zappy_server.field import Field, Walker
from boardsvc.lab.check.zappy_server.figures import DIRECTIONS, FACINGS, LIFE_TICKS, NORTH
from boardsvc.lab.check.zappy_server.sections.movement import STEERING
from boardsvc.lab.check.zappy_server.stage import Stage
from boardsvc.lab.check.zappy_server.vocabulary import NEWER, OLDER
from boardsvc.lab.common.waiting import together
from boardsvc.lab.gui_world import Position

section = Section("sound", needs=["handshake.join", "sound.delivery"])

# Steps ahead and to the right of a player who faces north.
AROUND = [(0, 0), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1)]
FAR = [(3, 0), (3, 3), (0, 3), (-2, 2), (-2, -2)]


@section.check("`Broadcast text` gets `ok`, and every other player gets `message K, text`.")
async def delivery(stage: Stage) -> None:
    speaker, *hearers = await stage.join(), await stage.join(), await stage.join(team=1)
    await speaker.do("Broadcast Hello-42")
    for hearer in hearers:
        await hearer.hear("Hello-42")
    await speaker.do("Right")
    if speaker.connection.take(lambda line: "Hello-42" in line):
        stage.warn("no message for the speaker, as on the references", "it heard itself")


@section.check("A broadcast's text is the rest of the line, spaces included.")
async def spaces(stage: Stage) -> None:
    speaker, hearer = await stage.join(), await stage.join()
    if await speaker.do("Broadcast three little words", "ok", "ko") == "ko":
        stage.warn("`ok` for a text with spaces", "`ko`", usual_for=[OLDER, NEWER])
    else:
        await hearer.hear("three little words")


@section.check(
    "K is the neighbouring tile through which the sound arrives: 1 is ahead of the hearer, and 2 "
    "to 8 go round by its left. 0 is its own tile.",
    needs=STEERING,
    ticks=700,
)
async def directions(stage: Stage) -> None:
    field = await _roomy_field(stage)
    await _listen(field, (field.map.width // 2, field.map.height // 2), [*AROUND, *FAR])


@section.check(
    "Sound takes the shortest way, which may be over an edge of the map.",
    needs=[*STEERING, "sound.directions"],
    ticks=400,
)
async def wrap(stage: Stage) -> None:
    await _listen(await _roomy_field(stage), (0, 0), [(2, 0), (2, -2), (0, -2), (-2, -2), (-2, 0)])


async def _roomy_field(stage: Stage) -> Field:
    field = await Field.of(stage)
    if min(field.map.width, field.map.height) < 7:
        raise Skipped("the map must be at least 7 by 7")
    return field


async def _listen(field: Field, tile: Position, offsets: Sequence[tuple[int, int]]) -> None:
    """Four hearers share a tile and face four ways, and a speaker calls from around them."""
    speaker, *hearers = await field.walkers(5, teams=2)

    async def settle(hearer: Walker, facing: int) -> None:
        await hearer.eat(LIFE_TICKS)
        await hearer.go(tile, facing)

    await together(speaker.eat(LIFE_TICKS), *map(settle, hearers, FACINGS))
    for number, (ahead, right) in zip(count(1), offsets):
        await speaker.go(field.map.moved(tile, NORTH, ahead, right))
        await speaker.player.do(f"Broadcast call-{number}-")
        for hearer in hearers:
            way = field.map.offset(tile, hearer.facing, speaker.position)
            wanted = DIRECTIONS[_sign(way[0]), _sign(way[1])]
            if (heard := await hearer.player.hear(f"call-{number}-")) != wanted:
                expected = f"K = {wanted} for {hearer}, the speaker being on {speaker.position}"
                raise Failure(expected, f"K = {heard}")


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)
