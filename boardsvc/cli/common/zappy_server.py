"""The flags of a Zappy world, as `zappy` and `arena` spell them."""

from typing import Any

from boardsvc.cli.common.arguments import Parser
from boardsvc.core.flags import Flag
from boardsvc.games.zappy import options
from boardsvc.lab.common.zappy_server import spelling


def add_flags(parser: Parser, *flags: Flag[Any]) -> None:
    """Each is offered by the reference's letter or without its prefix, and as the server has it."""
    for flag in flags:
        french = ["-t"] if flag.name == options.FREQ.name else []
        parser.add_flag(flag, *dict.fromkeys([spelling(flag.name), *french, str(flag)]))
