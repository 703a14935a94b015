"""The program that plays games in turn: a Plan and folder in, an Outcome or LabError out."""

import sys
from pathlib import Path
from typing import Any

from twisted.internet import task
from twisted.internet.defer import Deferred

from boardsvc.core.flags import Settings
from boardsvc.core.flags.server import DATA, HTTP_PORT, INTERFACE, SEED
from boardsvc.core.system.children import leaving_no_process
from boardsvc.games.zappy.match.setup import Keep, Lab
from boardsvc.games.zappy.options import LIKE, PORT, STRICT_SLOTS
from boardsvc.games.zappy.record import RECORD
from boardsvc.games.zappy.variants import variant_named
from boardsvc.lab.arena.game import HOST, Game
from boardsvc.lab.arena.plan import Outcome, Plan, from_line, to_line
from boardsvc.lab.common.errors import LabError
from boardsvc.lab.common.zappy_server import prepare_to_serve, serving


async def _play(reactor: Any, plan: Plan, data: Path) -> Outcome:
    given = {
        **plan.world.given,
        INTERFACE.name: HOST,
        PORT.name: 0,
        HTTP_PORT.name: None,
        DATA.name: data,
        SEED.name: plan.seed,
        STRICT_SLOTS.name: not variant_named(plan.world[LIKE]).rules.get("returns_slots"),
    }
    game = Game(reactor, plan)
    lab = Lab(keep=Keep.ALL, paused=True, observer=game)
    async with serving(reactor, Settings(given), lab) as (server, worlds):
        live = worlds.current
        ending = await game.play(live, server.listeners[RECORD.kind].port_number or 0)
        outcome = Outcome(
            number=plan.number,
            seed=plan.seed,
            ending=ending,
            winner=live.row.winner,
            ticks=live.world.tick,
            not_repeatable_because=live.clock.disturbance,
            speedup=game.speedup,
            teams=game.teams,
            matches=range(live.first_id, live.id + 1),
            client_output=game.log.as_text(),
        )
    await game.stop_clients()
    return outcome


async def _play_each(reactor: Any) -> None:
    prepare_to_serve(reactor)
    for line in sys.stdin.buffer:  # between two games, the reactor has nothing else to do
        result: Outcome | LabError
        try:
            with leaving_no_process():
                result = await _play(reactor, *from_line(line))
        except LabError as error:
            result = error
        sys.stdout.buffer.write(to_line(result))
        sys.stdout.buffer.flush()


def main() -> None:
    def start(reactor: Any) -> Deferred[None]:
        # Only once the reactor runs does it reap child processes.
        running: Deferred[None] = task.deferLater(reactor, 0)
        return running.addCallback(lambda _: Deferred.fromCoroutine(_play_each(reactor)))

    with leaving_no_process():
        task.react(start)


if __name__ == "__main__":
    main()
