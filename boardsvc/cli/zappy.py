"""Serve Zappy with the reference server's command line, and its console on standard input."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from attrs import evolve
from twisted.internet.threads import blockingCallFromThread
from twisted.logger import ILogObserver, LogEvent, LogLevel, formatEvent, globalLogPublisher
from zope.interface import provider

from boardsvc.cli.common.arguments import CommandError, Parser, checked, settings_from
from boardsvc.cli.common.run_reactor import run_reactor
from boardsvc.cli.common.zappy_server import add_flags
from boardsvc.core.flags import Flag, Settings, on_or_off
from boardsvc.core.flags.server import DATA, HTTP_PORT, INTERFACE, PUBLIC, SEED
from boardsvc.core.refusal import Refusal
from boardsvc.core.system.terminal import keep_running_in_background
from boardsvc.games.zappy import options
from boardsvc.games.zappy.match.narrator import Narrator
from boardsvc.games.zappy.match.setup import Keep, Lab
from boardsvc.games.zappy.terminal import Terminal, typed_lines
from boardsvc.games.zappy.variants import DEFAULT, VARIANTS
from boardsvc.lab.stand_in import stand_in

FLAGS: list[Flag[Any]] = [
    options.PORT,
    evolve(options.FREQ, default=options.DEFAULT_FREQ, help="ticks a second"),
    *(f for f in options.OPTIONS if f not in (options.FREQ, options.TEAMS, options.LOOK_EGGS)),
    SEED,
    INTERFACE,
    PUBLIC,
    evolve(HTTP_PORT, default=None, help="the web console and the operator's routes"),
    evolve(DATA, default=None, help="store the worlds in this folder"),
]


def failure_status(argv: Sequence[str]) -> int | None:
    """That of the variant, which is looked for here since the rest may not parse."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--like", str(options.LIKE), nargs="?")
    like = parser.parse_known_args(argv)[0].like or ""
    return VARIANTS.get(like.lower(), DEFAULT).failure_status


def configure(parser: Parser) -> None:
    parser.add_argument(
        "-n", nargs="+", default=options.TEAMS.default, metavar="NAME", help="default: red blue"
    )
    for name, default, metavar, text in (
        ("--auto-start", True, "on|off", "off begins each world paused, until /start"),
        ("--display-eggs", False, "true|false", options.LOOK_EGGS.help),
    ):
        switch = checked(on_or_off)
        parser.add_argument(name, type=switch, default=default, metavar=metavar, help=text)
    parser.add_argument(
        "-v", "--verbose", action="store_true", help="log births, levels, failed rituals and deaths"
    )
    add_flags(parser, *FLAGS)


def run(arguments: Namespace) -> None:
    try:
        teams = options.checked_teams(arguments.n)
    except ValueError as error:
        raise CommandError(f"-n {error}") from None
    own = {options.TEAMS.name: teams, options.LOOK_EGGS.name: arguments.display_eggs}
    settings = Settings({**settings_from(arguments, FLAGS).given, **own})
    lab = Lab(
        keep=Keep.NONE if arguments.data is None else Keep.VISITED,
        paused=not arguments.auto_start,
        observer=Narrator() if arguments.verbose else None,
        obeys_any_gui=True,
    )
    keep_running_in_background()
    globalLogPublisher.addObserver(_print_news)
    run_reactor(partial(stand_in, settings, lab, arguments.early_socket, _attend))


def _attend(reactor: Any, terminal: Terminal) -> None:
    for line in typed_lines(0):
        with suppress(OSError):  # nobody reads the output; the commands still count
            try:
                for text in blockingCallFromThread(reactor, terminal.obey, line):
                    print(text)
            except Refusal as refusal:
                print(refusal, file=sys.stderr)
            sys.stdout.flush()


@provider(ILogObserver)
def _print_news(event: LogEvent) -> None:
    """What is ready and who was refused, without Twisted's own remarks."""
    if event["log_level"] is LogLevel.info and event["log_namespace"].startswith("boardsvc."):
        with suppress(OSError):
            print(formatEvent(event), file=sys.stderr)
