"""The program that plays one game: a pickled Plan in, a pickled Outcome or CommandError out."""

import pickle
import sys
from functools import partial
from typing import Any

from twisted.logger import LogLevel

from boardsvc.cli.common.arguments import CommandError
from boardsvc.cli.common.run_reactor import run_reactor
from boardsvc.cli.common.zappy_server import serving
from boardsvc.core.flags import Settings
from boardsvc.core.flags.server import DATA, HTTP_PORT, INTERFACE, SEED
from boardsvc.core.interfaces.rows import StoredEvent
from boardsvc.core.system.children import leaving_no_process
from boardsvc.games.zappy.match.setup import Keep, Lab
from boardsvc.games.zappy.options import LIKE, PORT, STRICT_SLOTS
from boardsvc.games.zappy.record import RECORD
from boardsvc.games.zappy.variants import variant_named
from boardsvc.lab.arena.game import HOST, Game
from boardsvc.lab.arena.plan import Outcome, Plan


async def _play(plan: Plan, results: list[Outcome | CommandError], reactor: Any) -> None:
    given = {
        **plan.world.given,
        INTERFACE.name: HOST,
        PORT.name: 0,
        HTTP_PORT.name: None,
        DATA.name: None,
        SEED.name: plan.seed,
        STRICT_SLOTS.name: not variant_named(plan.world[LIKE]).rules.get("returns_slots"),
    }
    game = Game(reactor, plan)
    lab = Lab(keep=Keep.ALL, paused=True, observer=game)
    async with serving(reactor, Settings(given), lab) as (server, worlds):
        live = worlds.current
        ending = await game.play(live, server.listeners[RECORD.kind].port_number or 0)
        events: list[StoredEvent] = []
        while page := await server.journal.events(live.id, len(events)):
            events += page
        outcome = Outcome(
            number=plan.number,
            seed=plan.seed,
            ending=ending,
            winner=live.row.winner,
            ticks=live.world.tick,
            not_repeatable_because=live.clock.disturbance,
            speedup=game.speedup,
            teams=game.teams,
            row=live.row,
            events=events,
            client_output=game.log.as_text(),
        )
        results.append(outcome)


def main() -> None:
    plan = pickle.load(sys.stdin.buffer)
    results: list[Outcome | CommandError] = []
    try:
        with leaving_no_process():
            run_reactor(partial(_play, plan, results), LogLevel.error)
    except CommandError as error:
        results.append(error)
    except SystemExit:
        if not results:
            raise
    pickle.dump(results[0], sys.stdout.buffer)


if __name__ == "__main__":
    main()
