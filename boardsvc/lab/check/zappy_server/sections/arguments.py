"""The command line."""

from contextlib import suppress

from boardsvc.lab.check.catalogue import Section
from boardsvc.lab.check.verdicts import Disturbed, Failure, shown
from boardsvc.lab.check.zappy_server.stage import NotListening, Stage

section = Section("arguments", needs=["arguments.start"])

ERROR_STATUS = 84
HIGH_SPEED = 1000


@section.check("The server takes `-p -x -y -n -c -f`, and listens on that port.")
async def start(stage: Stage) -> None:
    await stage.connect()


@section.check(
    f"The subject sets no limit to the speed, and tests use {HIGH_SPEED}. A player lives for "
    "1,260 ticks at any speed, so work `126 / f` out as a fraction.",
    needs=["movement.replies"],
    fresh=True,
)
async def high_speed(stage: Stage) -> None:
    await stage.connect()
    stage.start(freq=HIGH_SPEED)
    try:
        await stage.connect()
    except NotListening as refusal:
        stage.warn(f"a server that takes `{stage.setup.speed_flag} {HIGH_SPEED}`", refusal.got)
    else:
        with suppress(Disturbed):  # a busy machine lets it starve
            await (await stage.join()).do("Right")


@section.check(
    "A bad argument ends the server at once, with a status other than 0. Epitech's English "
    f"subject asks for {ERROR_STATUS}.",
    fresh=True,
)
async def invalid(stage: Stage) -> None:
    good = stage.world.arguments(stage.setup.speed_flag)

    def changed(flag: str, value: str) -> tuple[str, list[str]]:
        index = good.index(flag) + 1
        return f"`{flag} {value}`", [*good[:index], value, *good[index + 1 :]]

    # The French subjects say nothing of bad arguments.
    is_french = stage.words.is_42
    status = "an error" if is_french else f"status {ERROR_STATUS}"
    await stage.connect()
    for what, arguments in (
        changed("-x", "wide"),
        changed("-y", "-4"),
        (f"`{stage.setup.speed_flag}` with no value", good[:-1]),
    ):
        expected = f"{status} for {what}"
        stage.start(arguments)
        try:
            await stage.connect()
        except NotListening:
            ended = stage.server.exit
        else:
            ended = await stage.exit_within(stage.patience)
        got = shown(f"the server {ended or 'ran'}")
        goes_on = ended is None or ended.status == 0
        if (ended and ended.signal) or (goes_on and not is_french):
            raise Failure(expected, got)
        if goes_on or not (is_french or (ended and ended.status == ERROR_STATUS)):
            stage.warn(expected, got)
