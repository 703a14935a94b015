"""What `zappy` and `arena` share: the reference's spellings of flags, and a server of one game."""

from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from typing import Any, TextIO, cast

from attrs import evolve

from boardsvc.core.clock import keep_steady
from boardsvc.core.flags import Settings, StartupError
from boardsvc.games.zappy import options
from boardsvc.games.zappy.match.setup import Lab
from boardsvc.games.zappy.match.worlds import Worlds
from boardsvc.games.zappy.plugin import GAME, ZappyService
from boardsvc.lab.common.errors import LabError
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


@contextmanager
def explaining() -> Iterator[None]:
    """Turn a StartupError into a LabError that names flags as they are typed here."""
    try:
        yield
    except StartupError as error:
        message = str(error)
        for flag in (options.PORT, *options.OPTIONS):
            message = message.replace(str(flag), spelling(flag.name))
        raise LabError(message) from None


def prepare_to_serve(reactor: Any) -> None:
    """Once in a process, however many servers follow one another in it."""
    keep_steady(reactor)
    tune_interpreter()


@asynccontextmanager
async def serving(
    reactor: Any, settings: Settings, lab: Lab, terminal: TextIO | None = None
) -> AsyncIterator[tuple[Server, Worlds]]:
    game = evolve(GAME, serve=partial(ZappyService, lab=lab))
    with explaining():
        server = Server(reactor, [game], settings, terminal)
        if server.folder is not None:
            server.folder.claim()
        server.startService()
    try:
        await server.ready
        yield server, cast(ZappyService, server.games[game]).worlds
    finally:
        await server.stopService()


def spelling(name: str) -> str:
    return LETTERS.get(name) or f"--{name.removeprefix('zappy-')}"
