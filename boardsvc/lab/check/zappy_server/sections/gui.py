"""A GUI's requests, good and bad."""

from functools import partial

from boardsvc.lab.check.attempt import SETTLE_SECONDS
from boardsvc.lab.check.catalogue import Section
from boardsvc.lab.check.verdicts import Failure, Unconfirmed, quoted
from boardsvc.lab.check.zappy_server.field import Field
from boardsvc.lab.check.zappy_server.figures import MEAL_TICKS, RESOURCES
from boardsvc.lab.check.zappy_server.gui import REFUSALS, Gui
from boardsvc.lab.check.zappy_server.stage import Stage
from boardsvc.lab.check.zappy_server.vocabulary import NEWER, OLDER
from boardsvc.lab.gui_lines import Line, form_of

section = Section("gui", needs=["gui.connect"])

A_PLAYER = ["handshake.join", "events.pnw"]


@section.check(
    "A client that answers `WELCOME` with `GRAPHIC` is a GUI, and may ask `msz`.",
    needs=["handshake.welcome"],
)
async def connect(stage: Stage) -> None:
    await stage.gui()


@section.check(
    "The references tell a new GUI the size, speed, tiles, teams and players without being asked.",
    needs=A_PLAYER,
)
async def first_lines(stage: Stage) -> None:
    await stage.join()
    gui = await stage.gui()
    await gui.connection.within(SETTLE_SECONDS, lambda: None)
    counts = {name: len(gui.since(0, name)) for name in ("msz", "sgt", "bct", "tna", "pnw")}
    counts["msz"] -= 1  # which we asked for
    if missing := [f"`{name}`" for name, count in counts.items() if not count]:
        stage.warn("`msz`, `sgt`, `bct`, `tna` and `pnw`", f"no {', '.join(missing)}")


@section.check("`msz` gives the width, then the height.", fresh=True)
async def msz(stage: Stage) -> None:
    gui = await stage.gui()
    _compare(await gui.answer("msz", "msz"), Line("msz", (stage.world.width, stage.world.height)))


@section.check("`bct X Y` gives that tile's seven counts.")
async def bct(stage: Stage) -> None:
    field = await Field.of(stage)
    for tile in ((0, 0), (field.map.width - 1, 0), (field.map.width - 1, field.map.height - 1)):
        await field.pile(tile)


@section.check("`mct` gives a `bct` line for every tile.")
async def mct(stage: Stage) -> None:
    await (await stage.gui()).whole_map()


@section.check("`tna` gives a line for each team.", fresh=True)
async def tna(stage: Stage) -> None:
    gui = await stage.gui()
    mark = gui.mark
    await gui.answer("tna", "tna")
    await gui.catch_up()
    names = sorted(line.text for line in gui.since(mark, "tna"))
    if names != sorted(stage.world.teams):
        raise Failure(" and ".join(stage.world.teams), quoted(", ".join(names)))


@section.check("`ppo #n` gives a player's position and orientation.", needs=A_PLAYER)
async def ppo(stage: Stage) -> None:
    field = await Field.of(stage)
    for walker in [await field.join(), await field.join()]:
        wanted = Line("ppo", (walker.number, *walker.position, walker.facing))
        _compare(await _about_player(stage, field.gui, "ppo", walker.number), wanted)


@section.check("`plv #n` gives a player's level, which is 1 at first.", needs=A_PLAYER)
async def plv(stage: Stage) -> None:
    field = await Field.of(stage)
    for walker in [await field.join(), await field.join()]:
        wanted = Line("plv", (walker.number, 1))
        _compare(await _about_player(stage, field.gui, "plv", walker.number), wanted)


@section.check(
    "`pin #n` gives a player's position, and what its own `Inventory` says.",
    needs=[*A_PLAYER, "objects.take"],
    ticks=200,
)
async def pin(stage: Stage) -> None:
    field = await Field.of(stage)
    for walker in [await field.join(), await field.join()]:
        line = await _about_player(stage, field.gui, "pin", walker.number)
        _compare(line, Line("pin", (walker.number, *walker.position, *line.numbers[3:])))
    await walker.player.find("linemate")
    await walker.player.do("Take linemate")
    before = await walker.player.inventory()
    line = await field.gui.about_player("pin", walker.number)
    after = await walker.player.inventory()
    food = line.numbers[3]
    # Epitech's French server counts, for the AI alone, the food that is being eaten.
    least = after["food"] - stage.words.is_42
    if not any(least - unit < food * unit < before["food"] + unit for unit in (1, MEAL_TICKS)):
        food = after["food"]
    _compare(line, Line("pin", (*line.numbers[:3], food, *(after[s] for s in RESOURCES[1:]))))


@section.check("`sgt` gives the speed.", fresh=True)
async def sgt(stage: Stage) -> None:
    gui = await stage.gui()
    _compare(await gui.answer("sgt", "sgt"), Line("sgt", (stage.world.freq,)))


@section.check("`sst T` sets the speed.", needs=["gui.sgt", "timing.forward"], fresh=True)
async def sst(stage: Stage) -> None:
    gui = await stage.gui()
    slower = stage.world.freq // 5
    reply = await gui.answer(f"sst {slower}", "sst", "sgt")
    _compare(reply, Line(reply.name, (slower,)))
    _compare(await gui.answer("sgt", "sgt"), Line("sgt", (slower,)))
    player = await stage.join()
    player.freq, began = slower, stage.clock.seconds()
    await player.do("Forward")
    if (seconds := player.connection.came_at - began) < 3.5 / slower:
        raise Unconfirmed(f"a step to take {7 / slower:.2f} s at that speed", f"{seconds:.2f} s")


@section.check("An unknown request is answered with `suc`.")
async def unknown_request(stage: Stage) -> None:
    await _are_refused(stage, await stage.gui(), "suc", "abc")


@section.check("A known request with a missing or unreadable argument is answered with `sbp`.")
async def bad_argument(stage: Stage) -> None:
    requests = ("bct", "bct 1", "bct a b", "plv", "pin", "ppo")
    await _are_refused(stage, await stage.gui(), "sbp", *requests)


@section.check("A request for a tile that is off the map is answered with `sbp`.")
async def off_the_map(stage: Stage) -> None:
    gui = await stage.gui()
    assert gui.world.size is not None
    width, height = gui.world.size
    tiles = ((-1, 0), (width, 0), (0, height), (0, -1), (99999, 99999))
    await _are_refused(stage, gui, "sbp", *(f"bct {x} {y}" for x, y in tiles))


@section.check("A request about a player who does not exist is answered with `sbp`.")
async def unknown_player(stage: Stage) -> None:
    requests = (f"{name} #987654" for name in ("plv", "pin", "ppo"))
    await _are_refused(stage, await stage.gui(), "sbp", *requests)


@section.check("A speed that is no positive number is answered with `sbp`.", fresh=True)
async def bad_speed(stage: Stage) -> None:
    await _are_refused(stage, await stage.gui(), "sbp", "sst", "sst fast", "sst 0", "sst -5")


@section.check("A GUI's requests may be split and joined too.", needs=["lines.split", "gui.bct"])
async def split_and_joined(stage: Stage) -> None:
    gui = await stage.gui()
    mark = gui.mark
    gui.connection.send_raw("sg", "`sg` with no line feed (in nc, Ctrl-D)")
    await stage.sleep(SETTLE_SECONDS)
    gui.connection.send("t", "msz")
    await gui.event(mark, "sgt", after="`sg` and then `t`")
    await gui.event(mark, "msz", after="`msz`, sent in one write with the line before")


async def _about_player(stage: Stage, gui: Gui, name: str, number: int) -> Line:
    """The older reference reads every number with a `#` as 0."""
    try:
        if (line := await _asked(gui, name, f"#{number}")).name == name:
            return line
        got = quoted(str(line))
    except Unconfirmed as about_another:
        got = about_another.got
    if (bare := await _asked(gui, name, str(number))).name != name:
        raise Failure(f"`{form_of(name)}` in reply to `{name} #{number}`", got, cause=name)
    stage.warn(f"`{name} #n` to work too, as the protocol writes it", got, usual_for=[OLDER])
    return bare


async def _asked(gui: Gui, name: str, player: str) -> Line:
    request, number = f"{name} {player}", int(player.removeprefix("#"))
    line = await gui.ask(request, name)
    # What it took for the reply may have been sent unasked, as `pin` is at each meal.
    mark = gui.mark
    gui.connection.send(request)
    await gui.catch_up()
    if (told := gui.since(mark, name)) and all(each.numbers[0] != number for each in told):
        gui.note(told[0])
        got = f"{quoted(str(told[0]))}, which is about another player"
        raise Unconfirmed(f"`{name} {number} ...` in reply to `{request}`", got)
    return line


async def _are_refused(stage: Stage, gui: Gui, refusal: str, *requests: str) -> None:
    for request in requests:
        name, expected = request.split()[0], f"`{refusal}` in reply to `{request}`"
        # A server may repeat the map at any time, so a `bct` is not taken for the reply.
        accepting = {"sst": ["sst", "sgt"], "bct": []}.get(name, [name])
        await gui.catch_up()
        mark = gui.mark
        gui.connection.send(request)
        await gui.connection.within(SETTLE_SECONDS, partial(_first, gui, mark, *REFUSALS))
        try:
            await gui.catch_up()
        except Failure as failure:
            failure.expected = expected
            raise
        if (line := _first(gui, mark, *REFUSALS, *accepting)) is None:
            stage.warn(expected, "neither `suc` nor `sbp`", usual_for=[OLDER, NEWER])
            continue
        gui.note(line)
        is_unchanged = line == Line("sgt", (stage.world.freq,))  # as the French server refuses
        if line.name not in REFUSALS and not is_unchanged:
            raise Failure(expected, quoted(str(line)))
        if line.name != refusal:  # which still says more than silence does
            stage.warn(expected, quoted(str(line)))


def _first(gui: Gui, mark: int, *names: str) -> Line | None:
    return next(iter(gui.since(mark, *names)), None)


def _compare(got: Line, wanted: Line) -> None:
    if got != wanted:
        raise Failure(quoted(str(wanted)), quoted(str(got)), cause=wanted.name)
