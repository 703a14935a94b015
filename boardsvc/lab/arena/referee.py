"""The program that plays one game: a pickled Plan and folder in, an Outcome or LabError out."""

import pickle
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
from boardsvc.lab.arena.plan import Outcome, Plan
from boardsvc.lab.common.errors import LabError
from boardsvc.lab.common.zappy_server import serving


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
        return Outcome(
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


async def _report(reactor: Any, plan: Plan, data: Path) -> None:
    result: Outcome | LabError
    try:
        result = await _play(reactor, plan, data)
    except LabError as error:
        result = error
    pickle.dump(result, sys.stdout.buffer)


def main() -> None:
    plan, data = pickle.load(sys.stdin.buffer)

    def start(reactor: Any) -> Deferred[None]:
        # Only once the reactor runs does it reap child processes.
        running: Deferred[None] = task.deferLater(reactor, 0)
        return running.addCallback(lambda _: Deferred.fromCoroutine(_report(reactor, plan, data)))

    with leaving_no_process():
        task.react(start)


if __name__ == "__main__":
    main()
