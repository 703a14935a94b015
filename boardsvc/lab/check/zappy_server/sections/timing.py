"""How long each command takes."""

from boardsvc.lab.check.catalogue import Section
from boardsvc.lab.check.verdicts import Disturbed, Failure, Unconfirmed
from boardsvc.lab.check.zappy_server.figures import COSTS
from boardsvc.lab.check.zappy_server.player import Player
from boardsvc.lab.check.zappy_server.stage import Stage
from boardsvc.lab.check.zappy_server.stopwatch import with_lag

section = Section("timing", needs=["handshake.join", "lines.joined", "timing.forward"])

REPEATS = 9
TRIES = 3
TOO_BUSY = "the machine is too busy for a command to be timed"
# A server may count from the start of the present tick, and leave a tick between two commands.
EARLY_TICKS = 1.5
EARLY_FACTOR = 0.95
LATE_TICKS = 1.2
LATE_FACTOR = 1.15


@section.check("A tick lasts 1/f seconds, and `Forward` takes 7 of them.", timed=True)
async def forward(stage: Stage) -> None:
    await _cost(stage, "Forward")


@section.check(
    "`Right`, `Left`, `Look`, `Broadcast`, `Eject`, `Take` and `Set` take 7 ticks, whether they "
    "succeed or not.",
    timed=True,
    ticks=500,
)
async def seven_ticks(stage: Stage) -> None:
    commands = ("Right", "Left", "Look", "Broadcast hello", "Eject", "Take sibur", "Set sibur")
    await _cost(stage, *commands)


@section.check("`Inventory` takes 1 tick, and `Connect_nbr` none.", timed=True)
async def quick(stage: Stage) -> None:
    await _cost(stage, "Inventory", "Connect_nbr")


@section.check("`Fork` takes 42 ticks.", timed=True, ticks=200)
async def fork(stage: Stage) -> None:
    await _cost(stage, "Fork", repeats=3)


@section.check("A command holds up only the player who sent it.", timed=True, ticks=200)
async def in_parallel(stage: Stage) -> None:
    busy, other = await stage.join(), await stage.join()

    async def three_turns() -> float:
        return (await _time(other, "Right", 3))[-1]

    before = await three_turns()
    busy.send("Fork", "Fork", "Fork")
    await stage.sleep(ticks=2)
    if (meanwhile := await three_turns()) <= 2 * COSTS["Fork"]:
        return
    for _ in range(3):
        await busy.expect("Fork", "ok", ticks=COSTS["Fork"])
    if max(before, *[await three_turns() for _ in range(2)]) > COSTS["Fork"]:
        raise Disturbed(TOO_BUSY)  # as they are slow with nobody forking too
    raise Unconfirmed(
        "three turns in about 21 ticks, while another forks", f"{meanwhile:.0f} ticks"
    )


async def _cost(stage: Stage, *commands: str, repeats: int = REPEATS) -> None:
    player, bystander = await stage.join(), await stage.join()
    for command in commands:
        for _ in range(TRIES):
            elapsed, lag = await with_lag(stage, bystander, _time(player, command, repeats))
            if _is_on_time(player, command, elapsed, lag * player.freq):
                break
        else:
            raise Disturbed(TOO_BUSY)


def _is_on_time(player: Player, command: str, elapsed: list[float], lag: float) -> bool:
    """False if the replies were late, but by no more than the machine's lag could explain."""
    cost = COSTS[command.split()[0]]
    expected = f"{cost} tick{'s' * (cost != 1)} for `{player.words.command(command)}`"
    got = f"{elapsed[-1]:.0f} ticks for {len(elapsed)} in a row, at {player.freq} ticks a second"
    numbered = list(enumerate(elapsed, 1))
    early = [n for n, ticks in numbered if ticks < cost * n * EARLY_FACTOR - EARLY_TICKS]
    if early[:1] == [1]:
        first = f"the first reply after {elapsed[0]:.0f} ticks"
        raise Failure(expected, f"{first}, though it is due when the time is up; {got}")
    if early:
        raise Failure(
            expected, f"reply {early[0]} after only {elapsed[early[0] - 1]:.0f} ticks; {got}"
        )
    if min(ticks / number for number, ticks in numbered) <= cost * LATE_FACTOR + LATE_TICKS:
        return True
    if elapsed[-1] - cost * len(elapsed) > 3 * lag:
        raise Unconfirmed(expected, got, attempts=3)
    return False


async def _time(player: Player, command: str, repeats: int) -> list[float]:
    """The ticks that had passed at each reply, all the commands being sent at once."""
    began = player.connection.clock.seconds()
    player.send(*[command] * repeats)
    elapsed = []
    for _ in range(repeats):
        await player.reply(f"a reply to `{player.words.command(command)}`", COSTS["Fork"])
        elapsed.append((player.connection.came_at - began) * player.freq)
    return elapsed
