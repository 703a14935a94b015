"""What GUIs are told without asking."""

from boardsvc.lab.check.attempt import SETTLE_SECONDS
from boardsvc.lab.check.catalogue import Section
from boardsvc.lab.check.verdicts import Disturbed, Failure, Skipped, quoted
from boardsvc.lab.check.zappy_server.field import Field, Walker
from boardsvc.lab.check.zappy_server.figures import LIFE_TICKS, MEAL_TICKS, RESOURCES
from boardsvc.lab.check.zappy_server.gui import Gui
from boardsvc.lab.check.zappy_server.sections.eggs import lay_egg
from boardsvc.lab.check.zappy_server.sections.eject import push
from boardsvc.lab.check.zappy_server.sections.movement import STEERING
from boardsvc.lab.check.zappy_server.sections.rituals import (
    RITUAL_TICKS,
    cast_on_linemate,
    spoil_a_ritual,
)
from boardsvc.lab.check.zappy_server.stage import Stage
from boardsvc.lab.check.zappy_server.vocabulary import same_words
from boardsvc.lab.gui_lines import FORMS

section = Section("events", needs=["gui.connect", "handshake.join", "events.pnw"])

LINEMATE = RESOURCES.index("linemate")


@section.check(
    "When a player joins, GUIs get `pnw #n X Y O L N`: a new number, its tile, its orientation "
    "from 1 to 4, level 1, and its team."
)
async def pnw(stage: Stage) -> None:
    gui = await stage.gui()
    for team in (0, 1, 0, 1):
        mark = gui.mark
        player = await stage.join(team)
        line = await gui.event(mark, "pnw", after="a player joins")
        if stage.fresh and (line.numbers[4], line.text) != (1, player.team):
            raise Failure(f"level 1 and team {player.team}", quoted(str(line)))
        for flaw in gui.flaws:
            if flaw.name == "pnw":
                raise Failure("a new player", f"{quoted(flaw.text)}: {flaw.reason}", cause="pnw")


@section.check("Every GUI is told of an event, and not only the first or the last.")
async def every_gui(stage: Stage) -> None:
    guis = [await stage.gui() for _ in range(3)]
    marks = [gui.mark for gui in guis]
    await stage.join()
    for gui, mark in zip(guis, marks, strict=True):
        await gui.event(mark, "pnw", after=f"a player joins, for {gui.connection.label}")


@section.check("The references send `ppo` after every step and turn.", needs=["movement.replies"])
async def ppo(stage: Stage) -> None:
    field, walker = await _one_player(stage)
    for command in ("Forward", "Right", "Left"):
        mark = field.gui.mark
        await walker.player.do(command)
        await _is_usual(stage, field.gui, mark, command, "ppo")


@section.check(
    "`Take` is announced with `pgt n i` and `Set` with `pdr n i`, where i is the resource's number "
    "from 0 (food) to 6. The references add `pin` and `bct`.",
    needs=["objects.take", "objects.set"],
)
async def pgt_and_pdr(stage: Stage) -> None:
    field, walker = await _one_player(stage)
    await walker.player.find("linemate")
    for command, name in (("Take linemate", "pgt"), ("Set linemate", "pdr")):
        await field.gui.catch_up()
        mark = field.gui.mark
        await walker.player.do(command)
        await field.gui.event(mark, name, walker.number, LINEMATE, after=f"`{command}`")
        await _is_usual(stage, field.gui, mark, command, "pin", "bct")


@section.check("A broadcast is announced with `pbc n M`.", needs=["sound.delivery"])
async def pbc(stage: Stage) -> None:
    field, walker = await _one_player(stage)
    mark = field.gui.mark
    await walker.player.do("Broadcast Hello-42")
    line = await field.gui.event(mark, "pbc", walker.number, after="a broadcast")
    if line.text.strip('"') != "Hello-42":
        raise Failure(f"`pbc {walker.number} Hello-42`", quoted(str(line)))


@section.check(
    "`Eject` is announced with `pex n`. The references name the pusher, and send `ppo` for each "
    "victim.",
    needs=[*STEERING, "eject.pushes"],
    ticks=200,
    fresh=True,
)
async def pex(stage: Stage) -> None:
    field = await Field.of(stage)
    pusher, victim = await field.walkers(2)
    await victim.go(pusher.position)
    mark = field.gui.mark
    await push(field, pusher, pusher.facing, [victim])
    try:
        line = await field.gui.event(mark, "pex", after="a push")
    except Failure:
        both = ["pex", str(pusher.number), str(victim.number)]
        if not any(flaw.text.split() == both for flaw in field.gui.flaws):
            raise
        got = "the victim's number after it, as Epitech's French server sends"
        stage.warn(f"only `pex {pusher.number}`", got, usual_for=["epitech-french"])
        return
    if line.numbers == (victim.number,):
        stage.warn(f"`pex {pusher.number}`, for the pusher", quoted(str(line)))
    elif line.numbers != (pusher.number,):
        raise Failure(f"`pex {pusher.number}`", quoted(str(line)))
    if field.moves_are_sent:
        await _is_usual(stage, field.gui, mark, "Eject", "ppo")


@section.check(
    "`Fork` is announced with `pfk n`, and its egg with `enw e n X Y`.", needs=["eggs.fork"]
)
async def pfk_and_enw(stage: Stage) -> None:
    field, walker = await _one_player(stage)
    await field.gui.catch_up()
    mark = field.gui.mark
    await walker.player.do("Fork")
    await field.gui.event(mark, "pfk", walker.number, after="a fork")
    line = await field.gui.event(mark, "enw", after="a fork")
    if line.numbers[1:] != (walker.number, *walker.position):
        expected = "`enw e {} {} {}`".format(walker.number, *walker.position)
        raise Failure(expected, quoted(str(line)))


@section.check(
    "When a client hatches an egg, GUIs get `ebo e`. If eggs take time to mature, `eht e` comes "
    "first.",
    needs=["eggs.hatch", "events.pfk-and-enw"],
    ticks=700,
    fresh=True,
)
async def ebo(stage: Stage) -> None:
    field = await Field.of(stage)
    *_, parent = [await field.join() for _ in range(stage.world.slots)]
    await field.gui.catch_up()
    mark = field.gui.mark
    waited = await lay_egg(parent.player)
    egg = (await field.gui.event(mark, "enw", after="a fork")).numbers[0]
    if waited:
        await _is_usual(stage, field.gui, mark, "Fork", "eht")
    await field.join()
    await field.gui.event(mark, "ebo", egg, after="a client takes the team's only egg")


@section.check(
    "An egg that `Eject` breaks is announced with `edi e`.",
    needs=["eggs.broken", "events.pfk-and-enw"],
    ticks=700,
    fresh=True,
)
async def edi(stage: Stage) -> None:
    field, walker = await _one_player(stage)
    await field.gui.catch_up()
    mark = field.gui.mark
    await lay_egg(walker.player)
    egg = (await field.gui.event(mark, "enw", after="a fork")).numbers[0]
    before = await walker.player.free_slots()
    await walker.player.do("Eject", "ok", "ko")
    if await walker.player.free_slots() < before:
        await field.gui.event(mark, "edi", egg, after="an egg is broken")
    else:
        raise Skipped("`Eject` breaks no egg on this server")


@section.check(
    "A ritual begins with `pic X Y L n ...` and ends with `pie X Y R`, where R is 1 for success. "
    "The references add `plv` and `bct`.",
    needs=["rituals.alone"],
    ticks=400,
)
async def pic_and_pie(stage: Stage) -> None:
    field, walker = await _one_player(stage)
    gui, mark = field.gui, field.gui.mark
    await cast_on_linemate(walker.player)
    await walker.player.begins_rising()
    began = await gui.event(mark, "pic", after="a ritual begins")
    x, y, level, *numbers = began.numbers
    # The protocol does not say whether L is the level that is left, or the one to be reached.
    if level not in (1, 2) or numbers != [walker.number]:
        raise Failure(f"`pic X Y 1 {walker.number}`", quoted(str(began)))
    await walker.player.reaches(2)
    ended = await gui.event(mark, "pie", x, y, after="a ritual ends")
    if not ended.numbers[2]:
        stage.warn(f"`pie {x} {y} 1` for a success", quoted(str(ended)))
    await _is_usual(stage, gui, mark, "Incantation", "plv", "bct")
    if (risen := gui.since(mark, "plv")) and risen[-1].numbers != (walker.number, 2):
        raise Failure(f"`plv {walker.number} 2`", quoted(str(risen[-1])))


@section.check(
    "A ritual that fails ends with `pie X Y 0`.",
    needs=["rituals.spoiled", "events.pic-and-pie"],
    ticks=600,
)
async def pie_after_failure(stage: Stage) -> None:
    field = await Field.of(stage)
    mark = field.gui.mark
    caster, _ = await spoil_a_ritual(field)
    if not same_words(await caster.player.reply("the ritual's result", RITUAL_TICKS), "ko"):
        raise Disturbed("the ritual could not be spoiled")
    ended = await field.gui.event(mark, "pie", *caster.position, after="a ritual fails")
    if ended.numbers[2]:
        stage.warn("`pie {} {} 0` for a failure".format(*caster.position), quoted(str(ended)))


@section.check("When a player's client hangs up, GUIs get `pdi n`.")
async def pdi(stage: Stage) -> None:
    field, walker = await _one_player(stage)
    mark = field.gui.mark
    walker.player.connection.hang_up()
    await field.gui.event(mark, "pdi", walker.number, after="a player hangs up")


@section.check(
    "When a player starves, GUIs get `pdi n`. The references send `pin` at each meal before that.",
    needs=["hunger.starvation", "events.pdi"],
    ticks=1400,
)
async def starvation(stage: Stage) -> None:
    field, walker = await _one_player(stage)
    gui, stage.starves = field.gui, True
    await gui.catch_up()
    mark, due_in = gui.mark, (LIFE_TICKS + MEAL_TICKS) / stage.world.freq
    await walker.player.connection.line(f"`{stage.words['dead']}`", due_in, walker.player.is_reply)
    await gui.event(mark, "pdi", walker.number, after="a player starves")
    if not gui.since(mark, "pin"):
        stage.warn("`pin` when a player eats", "none in a whole life")


@section.check(
    "A GUI that applies each line stays in step: every line has its form, and speaks only of "
    "tiles on the map and of players and eggs that were announced.",
    needs=["events.pgt-and-pdr", "events.pbc", "events.pfk-and-enw", "events.pdi"],
    ticks=200,
)
async def consistent(stage: Stage) -> None:
    field, walker = await _one_player(stage)
    for command in ("Forward", "Left", "Set food", "Take food", "Broadcast hi", "Fork", "Look"):
        walker.player.send(command)
        await walker.player.reply(f"a reply to `{stage.words.command(command)}`", 42)
    walker.player.connection.hang_up()
    await stage.sleep(SETTLE_SECONDS)
    await field.gui.catch_up()
    for flaw in field.gui.flaws:
        got = f"{quoted(flaw.text)}: {flaw.reason}"
        if flaw.name not in FORMS:
            stage.warn("only the protocol's lines, which every GUI knows", got)
        elif "never announced with `enw`" in flaw.reason:
            stage.warn("`enw` for a team's first eggs too", got)
        else:
            raise Failure("a stream that agrees with itself", got, cause=flaw.name)


async def _one_player(stage: Stage) -> tuple[Field, Walker]:
    field = await Field.of(stage)
    return field, await field.join()


async def _is_usual(stage: Stage, gui: Gui, mark: int, command: str, *names: str) -> None:
    """The protocol has these lines only as replies, so a GUI may be left to ask for them."""
    await gui.catch_up()
    await gui.connection.within(
        SETTLE_SECONDS, lambda: all(gui.since(mark, name) for name in names) or None
    )
    await gui.catch_up()
    for name in names:
        if not gui.since(mark, name):
            stage.warn(f"`{name}` after `{stage.words.command(command)}`", "none; a GUI must ask")
