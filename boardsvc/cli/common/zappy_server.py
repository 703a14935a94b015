"""What `zappy` and `arena` share: the reference's spellings of flags, and a server of one game."""

from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from typing import Any, TextIO, cast

from attrs import evolve

from boardsvc.cli.common.arguments import CommandError, Parser
from boardsvc.core.clock import keep_steady
from boardsvc.core.flags import Flag, Settings, StartupError
from boardsvc.games.zappy import options
from boardsvc.games.zappy.match.setup import Lab
from boardsvc.games.zappy.match.worlds import Worlds
from boardsvc.games.zappy.plugin import GAME, ZappyService
from boardsvc.service import Server
from boardsvc.tap import tune_interpreter

LETTERS: Mapping[str, str] = {
    options.PORT.name: "-p",
    options.WIDTH.name: "-x",
    options.HEIGHT.name: "-y",
    options.TEAMS.name: "-n",
    options.SLOTS.name: "-c",
    options.FREQ.name: "-f",
}


def add_flags(parser: Parser, *flags: Flag[Any]) -> None:
    """Each is offered by the reference's letter or without its prefix, and as the server has it."""
    for flag in flags:
        french = ["-t"] if flag.name == options.FREQ.name else []
        parser.add_flag(flag, *dict.fromkeys([_spelling(flag.name), *french, str(flag)]))


@contextmanager
def explaining() -> Iterator[None]:
    """Turn a StartupError into a CommandError that names flags as they are typed here."""
    try:
        yield
    except StartupError as error:
        message = str(error)
        for flag in (options.PORT, *options.OPTIONS):
            message = message.replace(str(flag), _spelling(flag.name))
        raise CommandError(message) from None


@asynccontextmanager
async def serving(
    reactor: Any, settings: Settings, lab: Lab, terminal: TextIO | None = None
) -> AsyncIterator[tuple[Server, Worlds]]:
    game = evolve(GAME, serve=partial(ZappyService, lab=lab))
    with explaining():
        keep_steady(reactor)
        server = Server(reactor, [game], settings, terminal)
        if server.folder is not None:
            server.folder.claim()
        tune_interpreter()
        server.startService()
    try:
        await server.ready
        yield server, cast(ZappyService, server.games[game]).worlds
    finally:
        await server.stopService()


def _spelling(name: str) -> str:
    return LETTERS.get(name) or f"--{name.removeprefix('zappy-')}"
