"""`Fork`, and what becomes of an egg."""

from boardsvc.lab.check.catalogue import Section
from boardsvc.lab.check.verdicts import Failure
from boardsvc.lab.check.zappy_server.field import Field
from boardsvc.lab.check.zappy_server.figures import COSTS, HATCH_TICKS, MEAL_TICKS
from boardsvc.lab.check.zappy_server.player import Player
from boardsvc.lab.check.zappy_server.sections.movement import SEEING
from boardsvc.lab.check.zappy_server.stage import Stage
from boardsvc.lab.check.zappy_server.vocabulary import OLDER, SCHOOL_42, VARIANTS

section = Section("eggs", needs=["handshake.join", "handshake.connect-nbr", "eggs.fork"])

TURNS_BETWEEN_ASKING = 8


@section.check("`Fork` gets `ok`, and its egg gives the team one more slot.", ticks=700, fresh=True)
async def fork(stage: Stage) -> None:
    player = await stage.join()
    if ticks := await lay_egg(player):
        usual_for = [OLDER, *SCHOOL_42]
        stage.warn("a slot as soon as the egg is laid", f"one after {ticks} ticks", usual_for)


@section.check(
    "A client that joins a team hatches one of its eggs, and stands where that egg lay.",
    needs=SEEING,
    ticks=700,
    fresh=True,
)
async def hatch(stage: Stage) -> None:
    field = await Field.of(stage)
    *_, parent = [await field.join() for _ in range(stage.world.slots)]
    await lay_egg(parent.player)
    child = await field.join()
    if child.position != parent.position:
        raise Failure(f"a player on {parent.position}, by the only egg", f"on {child.position}")


@section.check(
    "`Eject` breaks the eggs on the tile, and their slots go with them.", ticks=700, fresh=True
)
async def broken(stage: Stage) -> None:
    player = await stage.join()
    await lay_egg(player)
    before = await player.free_slots()
    await player.do("Eject", "ok", "ko")
    if (after := await player.free_slots()) >= before:
        # The references' manual ties this to `--display-eggs`, and the 42 school has no such rule.
        stage.warn(f"fewer than {before} free slots", str(after), usual_for=VARIANTS)


async def lay_egg(player: Player) -> int:
    """Fork, and wait for the new slot. Returns about how many ticks that took after the `ok`."""
    before = await player.free_slots()
    await player.do("Fork")
    laid_at, counted = player.age, 0
    while (after := await player.free_slots()) == before:
        if counted > HATCH_TICKS + MEAL_TICKS:
            raise Failure(f"{before + 1} free slots", f"still {before}", cause="no slot")
        for _ in range(TURNS_BETWEEN_ASKING):
            await player.do("Right")
        counted += TURNS_BETWEEN_ASKING * COSTS["Right"]
    if after != before + 1:
        raise Failure(f"{before + 1} free slots", str(after), cause="no slot")
    return round(player.age - laid_at) if counted else 0
