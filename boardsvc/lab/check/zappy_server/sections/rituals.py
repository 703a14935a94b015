"""`Incantation`."""

from collections import Counter

from boardsvc.lab.check.attempt import SETTLE_SECONDS
from boardsvc.lab.check.catalogue import Section
from boardsvc.lab.check.verdicts import Disturbed, Failure, Unconfirmed, quoted
from boardsvc.lab.check.zappy_server.field import Field, Walker
from boardsvc.lab.check.zappy_server.figures import COSTS, LIFE_TICKS, STONES, stones_to_reach
from boardsvc.lab.check.zappy_server.player import Player
from boardsvc.lab.check.zappy_server.sections.movement import STEERING
from boardsvc.lab.check.zappy_server.stage import Stage
from boardsvc.lab.check.zappy_server.stopwatch import count_ticks
from boardsvc.lab.check.zappy_server.vocabulary import NEWER, OLDER, same_words

section = Section("rituals", needs=["handshake.join", "sight.form", "rituals.alone"])

RITUAL_TICKS = COSTS["Incantation"]
FETCHING = [*STEERING, "gui.mct", "objects.take", "objects.set"]
GATHERING = [*FETCHING, "rituals.all-on-the-tile"]
FED = LIFE_TICKS - RITUAL_TICKS // 2


@section.check(
    "A player of level 1 on a tile with a linemate gets `Elevation underway` for `Incantation`, "
    "and then `Current level: 2`.",
    ticks=400,
)
async def alone(stage: Stage) -> None:
    player = await cast_on_linemate(await stage.join())
    await player.begins_rising()
    await player.reaches(2)


@section.check("`Elevation underway` is sent when the ritual begins.", timed=True)
async def underway(stage: Stage) -> None:
    player = await cast_on_linemate(await stage.join())
    cast_at = stage.clock.seconds()
    await player.begins_rising()
    if (ticks := (player.connection.came_at - cast_at) * player.freq) > RITUAL_TICKS * 0.8:
        raise Unconfirmed("that line at once", f"it came after {ticks:.0f} ticks", attempts=3)


@section.check(
    f"A ritual takes {RITUAL_TICKS} ticks.",
    needs=["rituals.underway", "lines.joined", "timing.forward"],
    ticks=500,
)
async def length(stage: Stage) -> None:
    player = await cast_on_linemate(await stage.join())
    cast_at = stage.clock.seconds()
    await player.begins_rising()
    counter = await stage.join()  # only now, or it might take part
    limit = RITUAL_TICKS * 1.1
    counted = await count_ticks(counter, until=lambda n: n > limit or player.connection.unread)
    if counted > limit:
        raise Unconfirmed(
            f"the result after {RITUAL_TICKS} ticks", f"none after {counted}", attempts=2
        )
    await player.reaches(2)
    if (ticks := (player.connection.came_at - cast_at) * player.freq) < RITUAL_TICKS * 0.9:
        raise Failure(f"the result after {RITUAL_TICKS} ticks", f"it came after {ticks:.0f}")


@section.check("Without the stones, `Incantation` gets `ko` at once.")
async def no_stones(stage: Stage) -> None:
    player = await stage.join()
    await player.find("linemate", present=False)
    await _is_refused(player, "on a tile with no linemate")


@section.check("A ritual that succeeds uses up the stones that it needs, and no others.", ticks=500)
async def stones(stage: Stage) -> None:
    player = await stage.join()
    for _ in range(2):
        await player.find("linemate")
        await player.do("Take linemate")
    for _ in range(2):
        await player.do("Set linemate")
    await player.tidy(2)
    before = (await player.look())[0]
    player.send("Incantation")
    await player.begins_rising()
    await player.reaches(2)
    _compare_stones(stage, 2, before, (await player.look())[0])


@section.check(
    "A player does nothing else during its ritual. Its next command waits for the result.",
    needs=["rituals.underway"],
    ticks=400,
)
async def frozen(stage: Stage) -> None:
    player = await cast_on_linemate(await stage.join())
    await player.begins_rising()
    player.send("Right")
    risen = f"{stage.words['Current level:']} 2"
    line = await player.reply(f"`{risen}`", RITUAL_TICKS)
    if same_words(line, "ko"):
        stage.warn("a command sent during the ritual to wait for its end", "`ko`")
    elif not same_words(line, risen):
        raise Failure(f"`{risen}` before the reply to the turn", quoted(line))


@section.check(
    "Every player of the caster's level on the tile rises with it, whatever its team. The "
    "references send each the same two lines as the caster.",
    needs=FETCHING,
    ticks=600,
)
async def all_on_the_tile(stage: Stage) -> None:
    caster, other = await _cast_beside_another(stage)
    await caster.reaches(2)
    for line in await other.has_risen_too(2):
        stage.warn(f"`{line}` for {other} too, as AIs wait for it", "it rose without that line")


@section.check(
    "The others who take part in a ritual are frozen too.",
    needs=[*GATHERING, "rituals.underway", "rituals.frozen", "rituals.length"],
    ticks=600,
)
async def all_frozen(stage: Stage) -> None:
    caster, other = await _cast_beside_another(stage)
    await other.connection.within(SETTLE_SECONDS, lambda: other.connection.take(other.is_reply))
    _is_in_time(caster)
    began = caster.connection.came_at
    other.send("Right")
    line = await other.reply("the ritual's result", RITUAL_TICKS)
    if (
        same_words(line, "ok")
        and (other.connection.came_at - began) * other.freq < RITUAL_TICKS * 0.7
    ):
        raise Unconfirmed(f"no reply to {other}'s turn before the ritual's end", "`ok`", attempts=2)


@section.check(
    "Level 3 takes two players of level 2, a linemate, a deraumere and a sibur.",
    needs=[*GATHERING, "rituals.stones"],
    ticks=1200,
)
async def together(stage: Stage) -> None:
    field = await Field.of(stage)
    pair = await field.walkers(2, teams=2)
    tile = pair[0].position
    await field.lay_out(pair, tile, stones_to_reach(2), FED)
    await field.rise(pair, 2)
    await field.lay_out(pair, tile, stones_to_reach(3), FED)
    await pair[0].player.tidy(3)
    before = (await pair[0].player.look())[0]
    await field.rise(pair, 3)
    _compare_stones(stage, 3, before, (await pair[0].player.look())[0])


@section.check(
    "With too few players of the caster's level on the tile, `Incantation` gets `ko`.",
    needs=FETCHING,
    ticks=900,
)
async def too_few(stage: Stage) -> None:
    field = await Field.of(stage)
    [caster] = await field.walkers(1)
    await caster.rise_alone()
    novice = await field.join()
    await field.lay_out([caster, novice], caster.position, stones_to_reach(3), FED)
    await _is_refused(caster.player, "at level 2, beside only a player of level 1")


@section.check(
    "The needs are checked again at the end. If the stones are gone by then, the result is `ko`.",
    needs=[*FETCHING, "rituals.underway"],
    ticks=600,
)
async def spoiled(stage: Stage) -> None:
    field = await Field.of(stage)
    caster, _ = await spoil_a_ritual(field)
    await _is_spoiled(caster.player, "its linemate was taken")


@section.check(
    "A player who is pushed off the tile during a ritual does not rise.",
    needs=[*FETCHING, "rituals.underway", "eject.pushes"],
    ticks=600,
    fresh=True,
)
async def pushed_away(stage: Stage) -> None:
    field = await Field.of(stage)
    caster, pusher = await _intrude(field)
    await pusher.player.do("Eject", "ok", "ko")
    _is_in_time(caster.player)
    landing = field.map.moved(pusher.position, pusher.facing)
    try:
        await _is_spoiled(caster.player, "it was pushed away")
    except Unconfirmed:
        # The subject does not say whether a frozen player can be pushed, or rise where it lands.
        await caster.turn(1)
        if (await caster.whereabouts())[0] == landing and not (await field.pile(landing))[
            "linemate"
        ]:
            raise
        stage.warn("`ko` for a player who was pushed during its ritual", "it rose")


@section.check(
    "Each level has its own needs, and six players of one team at level 8 win, which GUIs are "
    "told with `seg`.",
    needs=[*GATHERING, "rituals.together"],
    ticks=3500,
    fresh=True,
)
async def victory(stage: Stage) -> None:
    field = await Field.of(stage)
    team = await field.walkers(6)
    tile, mark = team[0].position, field.gui.mark
    for level in range(2, 9):
        missing = stones_to_reach(level) - await field.pile(tile)
        await field.lay_out(team, tile, missing, FED)
        if level < 8:
            await field.rise(team, level)
    if early := field.gui.since(mark, "seg"):
        raise Failure("no winner before level 8", quoted(str(early[0])))
    await team[0].player.cast(8)
    await team[0].player.begins_rising()
    after = "six players reach level 8"
    won = await field.gui.event(mark, "seg", after=after, due_in=RITUAL_TICKS / stage.world.freq)
    if won.text != team[0].player.team:
        raise Failure(f"`seg {team[0].player.team}`", quoted(str(won)))


async def cast_on_linemate(player: Player) -> Player:
    await player.find("linemate")
    await player.cast(2)
    return player


async def spoil_a_ritual(field: Field) -> tuple[Walker, Walker]:
    """Returns the caster, who has yet to get its result, and the thief."""
    caster, thief = await _intrude(field)
    for _ in range(20):
        if await thief.player.do("Take linemate", "ok", "ko") == "ko":
            break
    _is_in_time(caster.player)
    return caster, thief


async def _cast_beside_another(stage: Stage) -> tuple[Player, Player]:
    field = await Field.of(stage)
    caster, other = pair = await field.walkers(2, teams=2)
    await field.lay_out(pair, caster.position, stones_to_reach(2), FED)
    await caster.player.cast(2)
    await caster.player.begins_rising(crowded=True)
    return caster.player, other.player


async def _intrude(field: Field) -> tuple[Walker, Walker]:
    """A ritual has just begun, and a second player has walked onto its tile since."""
    caster, intruder = await field.walkers(2, teams=2)
    await field.lay_out([caster], caster.position, stones_to_reach(2), FED)
    await intruder.eat(FED)
    await intruder.go(field.map.moved(caster.position, caster.facing, -1), caster.facing)
    await caster.player.cast(2)
    await caster.player.begins_rising()
    await intruder.step()
    return caster, intruder


def _is_in_time(caster: Player) -> None:
    if caster.age - (caster.connection.came_at - caster.born_at) * caster.freq > RITUAL_TICKS / 2:
        raise Disturbed("the machine is too busy to spoil a ritual in time")


async def _is_spoiled(caster: Player, why: str) -> None:
    line = await caster.reply(f"`ko`, as {why}", RITUAL_TICKS)
    if not same_words(line, "ko"):
        raise Unconfirmed(f"`ko`, as {why}", quoted(line))


async def _is_refused(player: Player, where: str) -> None:
    player.send("Incantation")
    expected = f"`ko` for `{player.words['Incantation']}` {where}"
    if not same_words(line := await player.reply(expected, RITUAL_TICKS), "ko"):
        raise Unconfirmed(expected, quoted(line))


def _compare_stones(stage: Stage, level: int, before: Counter[str], after: Counter[str]) -> None:
    needed = stones_to_reach(level)
    for stone in STONES:
        left = before[stone] - needed[stone]
        expected = f"{left} of {before[stone]} {stone} left after the ritual to level {level}"
        if (level, stone, after[stone]) == (3, "sibur", left + 1):
            stage.warn(expected, str(after[stone]), usual_for=[OLDER, NEWER])
        # A refill may have added to a stone that is not needed.
        elif after[stone] < left or (needed[stone] and after[stone] > left):
            raise Unconfirmed(expected, str(after[stone]))
