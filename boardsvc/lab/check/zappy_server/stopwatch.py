"""Measures of time that a busy machine cannot turn into a false failure.

Load only ever delays a line. So the wall clock can prove that something came too soon, and a count
of the server's own 7-tick commands can prove that something came too late.
"""

from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from twisted.internet.defer import Deferred

from boardsvc.lab.check.attempt import POLL_SECONDS
from boardsvc.lab.check.zappy_server.figures import COSTS
from boardsvc.lab.check.zappy_server.player import Player
from boardsvc.lab.check.zappy_server.stage import Stage
from boardsvc.lab.common.waiting import together

T = TypeVar("T")

IN_FLIGHT = 3


async def count_ticks(player: Player, until: Callable[[int], object]) -> int:
    """Keep a player turning until `until(ticks)`. At least that many ticks had passed before."""
    turn, answered = COSTS["Right"], 0
    player.send(*["Right"] * IN_FLIGHT)
    # Those in flight may have been answered after the awaited line, and yet be read before it.
    while not until(ticks := max(0, answered - IN_FLIGHT - 1) * turn):
        await player.expect("Right", "ok")
        answered += 1
        player.send("Right")
    for _ in range(IN_FLIGHT):
        await player.expect("Right", "ok")
    return ticks


async def with_lag(
    stage: Stage, bystander: Player, work: Coroutine[Deferred[Any], Any, T]
) -> tuple[T, float]:
    """The result of `work`, and the longest delay in seconds that anything suffered meanwhile."""
    results: list[T] = []
    lag = 0.0

    async def run() -> None:
        results.append(await work)

    async def probe() -> None:
        nonlocal lag
        while not results:
            began = stage.clock.seconds()
            bystander.connection.write(f"{stage.words['Connect_nbr']}\n")
            await bystander.connection.until(
                lambda: (
                    any(bystander.is_reply(line) for line, _ in bystander.connection.unread) or None
                ),
                f"a reply to `{stage.words['Connect_nbr']}`",
            )
            bystander.connection.unread.clear()
            await stage.sleep(POLL_SECONDS)
            lag = max(lag, stage.clock.seconds() - began - POLL_SECONDS)

    await together(probe(), run())
    return results[0], lag
