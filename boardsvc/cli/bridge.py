"""Join an EinStein board on a serial port to the server, game after game."""

from argparse import Namespace
from functools import partial
from typing import Any

from twisted.internet.endpoints import HostnameEndpoint

from boardsvc.cli.common.arguments import CommandError, Parser, checked, settings_from
from boardsvc.cli.common.run_reactor import run_reactor
from boardsvc.core.flags import whole_number
from boardsvc.core.system.serial_port import EXAMPLE_DEVICE
from boardsvc.games.einstein.bridge import Bridge
from boardsvc.games.einstein.bridge.device import Device, UnusableDevice
from boardsvc.games.einstein.client import KEY, NAME, introduction
from boardsvc.games.einstein.options import DEFAULT_PORT


def configure(parser: Parser) -> None:
    parser.add_argument("device", metavar="DEVICE", help=f"such as {EXAMPLE_DEVICE}")
    parser.add_argument("--host", default="localhost", help="the server (default: localhost)")
    for name, default, low, high, text in (
        ("--port", DEFAULT_PORT, 1, 65535, "the server's Arduino port"),
        ("--baud", 9600, 50, 12_000_000, "as in the sketch's Serial.begin"),
    ):
        number = checked(whole_number(low, high))
        text = f"{text} (default: {default})"
        parser.add_argument(name, type=number, default=default, metavar="N", help=text)
    for flag in (NAME, KEY):
        parser.add_flag(flag)
    parser.add_argument("--trace", action="store_true", help="print all that passes, both ways")


def run(arguments: Namespace) -> None:
    run_reactor(partial(_bridge, arguments))


async def _bridge(arguments: Namespace, reactor: Any) -> None:
    bridge = Bridge(
        Device(reactor, arguments.device, arguments.baud),
        HostnameEndpoint(reactor, arguments.host, arguments.port, timeout=10),
        f"{arguments.host}:{arguments.port}",
        reactor,
        partial(print, flush=True),
        introduction(settings_from(arguments, (NAME, KEY))),
        trace=arguments.trace,
    )
    try:
        await bridge.run()
    except UnusableDevice as error:
        raise CommandError(str(error)) from None
