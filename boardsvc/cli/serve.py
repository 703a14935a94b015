"""Serve every installed game and the console, until Ctrl-C. It takes `twistd boardsvc`'s flags."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from twisted.internet.defer import CancelledError, Deferred
from twisted.logger import FileLogObserver, LogEvent, LogLevel, eventAsText, formatTime

from boardsvc.cli.common.arguments import CommandError, Parser
from boardsvc.cli.common.run_reactor import run_reactor
from boardsvc.core.flags import StartupError
from boardsvc.service import Server
from boardsvc.tap import ServerPlugin

PLUGIN = ServerPlugin("boardsvc", __doc__)


def configure(parser: Parser) -> None:
    options = PLUGIN.options()
    options.add_to(parser)
    parser.set_defaults(server_options=options)


def failure_status(argv: Sequence[str]) -> int:
    """A bad flag ends it with the same status as it ends twistd."""
    return 1


def run(arguments: Namespace) -> None:
    try:
        arguments.server_options.take(arguments)
    except StartupError as error:
        raise SystemExit(f"boardsvc: {error}") from None
    server = PLUGIN.makeService(arguments.server_options)
    run_reactor(partial(_serve, server), LogLevel.info, FileLogObserver(sys.stdout, _log_line))


def _log_line(event: LogEvent) -> str:
    """As twistd's, with a shorter beginning, so that the table fits a terminal."""
    level = "" if event["log_level"] is LogLevel.info else f"[{event['log_level'].name}] "
    text = eventAsText(event, includeTimestamp=False, includeSystem=False).replace("\n", "\n\t")
    return f"{formatTime(event['log_time'], '%Y-%m-%d %H:%M:%S')} {level}{text}\n" if text else ""


async def _serve(server: Server, reactor: Any) -> None:
    try:
        server.startService()
    except StartupError as error:
        raise CommandError(str(error)) from None
    try:
        with suppress(CancelledError):  # Ctrl-C is how a server is meant to end
            await Deferred()
    finally:
        await server.stopService()
