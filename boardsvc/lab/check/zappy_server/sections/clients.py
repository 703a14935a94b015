"""Clients that hang up, stall or flood, and a server with nothing to do."""

from boardsvc.lab.check.catalogue import Section
from boardsvc.lab.check.zappy_server.figures import QUEUE
from boardsvc.lab.check.zappy_server.stage import Stage

section = Section("clients", needs=["handshake.join", "movement.replies"])

CROWD = 60


@section.check("A client may hang up before it has named a team, or in the middle of a line.")
async def hang_up_early(stage: Stage) -> None:
    bystander = await stage.join()
    (await stage.greeted()).hang_up()
    await stage.still_serves(bystander)
    connection = (await stage.join()).connection
    connection.send_raw("Forw", "`Forw` with no line feed")
    connection.hang_up()
    await stage.still_serves(bystander)


@section.check(
    "A player may hang up with replies pending. Drop its commands, and do not die of SIGPIPE.",
    needs=["sight.form", "objects.inventory"],
)
async def hang_up_with_replies_pending(stage: Stage) -> None:
    bystander = await stage.join()
    for commands in (["Forward", "Look", "Inventory", "Right", "Look"], ["Dance"] * QUEUE):
        for wait_for_one in (False, True):
            player = await stage.join(team=int(wait_for_one))
            player.send(*commands)
            if wait_for_one:
                await player.reply("a reply to the first command")
            player.connection.hang_up()
            await stage.sleep(ticks=35)
            await stage.still_serves(bystander)


@section.check(
    "A player may hang up during its ritual.", needs=["rituals.alone", "sight.form"], ticks=400
)
async def hang_up_in_a_ritual(stage: Stage) -> None:
    player = await stage.join()
    await player.find("linemate")
    player.send("Incantation")
    await stage.sleep(ticks=20)
    player.connection.hang_up()
    await stage.sleep(ticks=320)
    await stage.still_serves()


@section.check("A GUI may hang up while it is being sent the map.", needs=["gui.connect"])
async def gui_hangs_up(stage: Stage) -> None:
    bystander, gui = await stage.join(), await stage.gui()
    gui.connection.send("mct", "mct", "mct")
    gui.connection.hang_up()
    await stage.still_serves(bystander)


@section.check(
    "A client that says nothing, or half a line, holds up nobody else.", needs=["lines.split"]
)
async def silent(stage: Stage) -> None:
    bystander = await stage.join()
    (await stage.greeted()).act("says nothing")
    (await stage.join()).connection.send_raw("Forw", "`Forw`, and never the rest")
    await stage.still_serves(bystander)


@section.check(
    "A client that does not read holds up nobody else. Write only when the socket can take it, "
    "and drop a client that falls too far behind.",
    needs=["gui.connect"],
    ticks=400,
    fresh=True,
)
async def not_reading(stage: Stage) -> None:
    gui = await stage.gui()
    gui.connection.transport.pauseProducing()
    gui.connection.act("stops reading, and asks for `mct` 2,000 times")
    for _ in range(40):
        gui.connection.write("mct\n" * 50)
        await stage.sleep(0.02)
    await stage.still_serves()


@section.check("A player that sends thousands of commands at once holds up nobody else.")
async def flood(stage: Stage) -> None:
    bystander, player = await stage.join(), await stage.join()
    player.connection.send_raw(f"{stage.words['Right']}\n" * 3000, "3,000 turns in one write")
    await stage.still_serves(bystander)


@section.check("A very long line overflows no buffer. The client may be dropped.")
async def long_line(stage: Stage) -> None:
    bystander, player = await stage.join(), await stage.join()
    (await stage.greeted()).send_raw("x" * 20_000 + "\n", "a team name of 20,000 x's")
    await stage.still_serves(bystander)
    broadcast = f"{stage.words['Broadcast']} {'x' * 20_000}\n"
    player.connection.send_raw(broadcast, "a broadcast of 20,000 x's")
    await stage.still_serves(bystander)


@section.check("Bytes that are no text do no harm.")
async def binary(stage: Stage) -> None:
    bystander, player = await stage.join(), await stage.join()
    player.connection.send_raw("".join(map(chr, range(256))) + "\n", "each byte from 0 to 255")
    await stage.still_serves(bystander)
    player.connection.send(f"{stage.words['Broadcast']} %s%s%s%s%s%s%s%s")
    await stage.still_serves(bystander)


@section.check(f"The server can hold {CROWD} connections at once.", fresh=True)
async def many(stage: Stage) -> None:
    for _ in range(CROWD):
        await stage.greeted()
    await (await stage.join()).do("Right")


@section.check(
    "The server sleeps in `select` or `poll` until a socket is ready or an event is due. It does "
    "not spin, neither with an idle client nor after one has left.",
    ticks=500,
    timed=True,
    fresh=True,
)
async def idle_cpu(stage: Stage) -> None:
    await stage.join()
    await stage.require_sleep(stage.server.usage, "with one idle player")
    (await stage.greeted()).hang_up()
    await stage.require_sleep(stage.server.usage, "after a client has hung up")
