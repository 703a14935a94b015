"""Cutting a stream of bytes into commands, and queueing them."""

from functools import partial

from boardsvc.lab.check.attempt import SETTLE_SECONDS
from boardsvc.lab.check.catalogue import Section
from boardsvc.lab.check.verdicts import Failure, Silence, quoted
from boardsvc.lab.check.zappy_server.figures import QUEUE
from boardsvc.lab.check.zappy_server.player import Player
from boardsvc.lab.check.zappy_server.stage import Stage
from boardsvc.lab.check.zappy_server.vocabulary import NEWER, OLDER, same_words

section = Section("lines", needs=["handshake.join"])

BURSTS = 3
TURNING = ["movement.replies"]


@section.check(
    "TCP may cut a line anywhere. Keep each client's bytes until their line feed comes.",
    needs=TURNING,
)
async def split(stage: Stage) -> None:
    player, other = await stage.join(), await stage.join()
    start, end = stage.words["Forward"][:4], stage.words["Forward"][4:]
    expected = f"one `ok` for `{start}` followed by `{end}`"
    for before in ("", stage.words["Right"]):
        what = f"the line `{before}` and, in the same write, `{start}`" if before else f"`{start}`"
        text = f"{before}\n{start}".lstrip()
        player.connection.send_raw(text, f"{what} with no line feed: in nc, Ctrl-D")
        await stage.sleep(SETTLE_SECONDS)
        if before:
            await other.do("Left")
            await player.expect("Right", "ok")
        player.connection.send(end)
        if not same_words(reply := await player.reply(expected), "ok"):
            raise Failure(expected, quoted(reply))
    await player.inventory()


@section.check("One read may hold several lines, and each is a command.", needs=TURNING)
async def joined(stage: Stage) -> None:
    player = await stage.join()
    player.connection.act("sends the next three lines in one write")
    player.send("Right", "Left", "Forward")
    for command in ("Right", "Left", "Forward"):
        await player.expect(command, "ok")


@section.check(
    f"A client may send {QUEUE} commands without waiting. They are answered in their order, "
    "however little time a later one takes.",
    needs=["lines.joined", "sight.form", "objects.inventory"],
)
async def pipelined(stage: Stage) -> None:
    player = await stage.join()
    commands = ["Right", "Inventory", "Look", "Left", "Inventory"] * (QUEUE // 5)
    player.send(*commands)
    for number, command in enumerate(commands, 1):
        try:
            if command == "Look":
                await player.sight()
            elif command == "Inventory":
                await player.counts()
            else:
                await player.expect(command, "ok")
        except Failure as failure:
            failure.expected = f"as reply {number} of {QUEUE}, {failure.expected}"
            failure.cause = ""
            raise


@section.check(
    f"Commands beyond {QUEUE} unanswered ones are dropped, and the player plays on.",
    needs=["lines.pipelined"],
    ticks=900,
)
async def overflow(stage: Stage) -> None:
    sent = 3 * QUEUE
    # A server that is held up while it reads a burst has room for a few more.
    for _ in range(BURSTS):
        if (answered := await _replies_to_a_burst(await stage.join(), sent)) == QUEUE:
            return
    stage.warn(f"{QUEUE} replies to {sent} commands", str(answered), usual_for=[OLDER, NEWER])


async def _replies_to_a_burst(player: Player, sent: int) -> int:
    answered = 0
    player.connection.send_raw(f"{player.words['Right']}\n" * sent, f"{sent} turns in one write")
    while answered < QUEUE:
        await player.reply(f"a reply to each of the first {QUEUE}; {answered} came")
        answered += 1
    quiet, next_reply = (
        SETTLE_SECONDS + 21 / player.freq,
        partial(player.connection.take, player.is_reply),
    )
    for _ in range(sent):
        if await player.connection.within(quiet, next_reply) is None:
            break
        answered += 1
    player.send("Inventory")
    expected = "a reply to the next command"
    for _ in range(sent):
        if (await player.reply(expected)).strip() not in ("ok", "ko"):
            break
        answered += 1
    else:
        raise Silence(expected, "only more replies to the turns")
    return answered


@section.check("An unknown command is answered with `ko`, and the player plays on.", needs=TURNING)
async def unknown_command(stage: Stage) -> None:
    player = await stage.join()
    for command in ("Dance", f"{stage.words['Forward']}s", stage.words["Forward"][:-1]):
        if await player.do(command, "ko", "ok") == "ok":
            raise Failure(f"`ko` for `{command}`: compare the whole word", "`ok`")
        if await player.do("Right", "ok", "ko") == "ko":
            raise Failure(f"one `ko` for `{command}`, then `ok` for the turn", "a second `ko`")


@section.check("A command with a missing or unknown object is answered with `ko`.")
async def bad_argument(stage: Stage) -> None:
    player = await stage.join()
    for command in ("Take", "Set", "Take gold", "Set gold"):
        await player.do(command, "ko")


@section.check(
    "An empty line does no harm. The references answer it with `ko`.",
    needs=["lines.unknown-command"],
)
async def empty(stage: Stage) -> None:
    player = await stage.join()
    player.connection.send("")
    await stage.sleep(SETTLE_SECONDS)
    player.send("Right")
    stage.transcript.last_input = "an empty line"
    if await player.expect("Right", "ko", "ok") == "ok":
        stage.warn("`ko` for an empty line", "no reply")
    else:
        await player.expect("Right", "ok")
