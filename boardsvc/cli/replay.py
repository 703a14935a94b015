"""Serve a stored Zappy world. Each GUI sees it from the start; `sst` sets its speed."""

from argparse import Namespace
from contextlib import suppress
from functools import partial
from typing import Any

from attrs import evolve
from twisted.internet.defer import CancelledError, Deferred

from boardsvc.cli.common.arguments import CommandError, Parser, settings_from
from boardsvc.cli.common.open_journal import add_source, entries, find_match, source
from boardsvc.cli.common.run_reactor import run_reactor
from boardsvc.core.flags.server import INTERFACE, PUBLIC
from boardsvc.core.record.reader import RecordReader
from boardsvc.core.refusal import Refusal
from boardsvc.games.zappy import options
from boardsvc.games.zappy.record import RECORD
from boardsvc.lab.replay.frames import RecordedWorld
from boardsvc.lab.replay.serve import listen

PORT = evolve(options.PORT, name="port", default=4243, help="where GUIs connect")
DIALECT = evolve(
    options.DIALECT, name="dialect", help="where `#` stands (default: bare, or its variant's)"
)
FREQ = evolve(options.FREQ, name="freq", help="ticks a second (default: as recorded)")


def configure(parser: Parser) -> None:
    parser.add_argument("id", type=int, metavar="ID")
    parser.add_flag(PORT, "-p", "--port")
    parser.add_flag(FREQ, "-f", "--freq")
    for flag in (DIALECT, INTERFACE, PUBLIC):
        parser.add_flag(flag)
    add_source(parser)


def run(arguments: Namespace) -> None:
    if arguments.port is None:
        raise CommandError(f"{PORT} cannot be off")
    with source(arguments) as store:
        row, _ = find_match(store, arguments.id)
        if row.kind != RECORD.kind:
            raise CommandError(f"match {row.id} is of {row.kind}; only Zappy has GUIs")
        try:
            recorded = RecordedWorld.of(
                entry.event for entry in entries(store, RecordReader(RECORD, row.id))
            )
        except Refusal as refusal:
            raise CommandError(refusal.reason) from None
    run_reactor(partial(_serve, arguments, recorded))


async def _serve(arguments: Namespace, recorded: RecordedWorld, reactor: Any) -> None:
    settings = settings_from(arguments, [PORT, INTERFACE, PUBLIC])
    listener = listen(reactor, PORT, settings, recorded, arguments.dialect, arguments.freq)
    ticks = recorded.frames[-1][0] - recorded.began.tick
    print(f"Match {arguments.id}, {ticks:,} ticks, is on {listener.address}.", flush=True)
    with suppress(CancelledError):
        await Deferred()
