"""Join any Zappy server as a GUI, show its world in the console, and record it for replay."""

from argparse import Namespace
from contextlib import suppress
from functools import partial
from typing import Any

from attrs import evolve

from boardsvc.cli.common.address import host_and_port
from boardsvc.cli.common.arguments import Parser, checked, settings_from
from boardsvc.cli.common.run_reactor import run_reactor
from boardsvc.core.flags import Flag
from boardsvc.core.flags.server import DATA, HTTP_PORT, INTERFACE
from boardsvc.lab.watch.serve import watch

FLAGS: list[Flag[Any]] = [HTTP_PORT, evolve(INTERFACE, default="127.0.0.1"), DATA]


def configure(parser: Parser) -> None:
    parser.add_argument("server", type=checked(host_and_port), metavar="HOST:PORT")
    parser.add_argument(
        "--poll",
        action="store_true",
        help="keep asking for players and tiles, for a server that does not announce changes",
    )
    for flag in FLAGS:
        parser.add_flag(flag)


def run(arguments: Namespace) -> None:
    host, port = arguments.server
    settings = settings_from(arguments, FLAGS)
    run_reactor(
        partial(watch, host=host, port=port, poll=arguments.poll, settings=settings, tell=_tell)
    )


def _tell(text: str) -> None:
    with suppress(OSError):  # nobody reads the output; the recording still counts
        print(text, flush=True)
