"""The twistd plugins. twistd loads these for every command, so the real imports come late."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from twisted.application.service import IServiceMaker
from twisted.plugin import IPlugin
from twisted.python import log as legacy_log
from zope.interface import implementer

if TYPE_CHECKING:
    from boardsvc.options import ServerOptions
    from boardsvc.service import Server


@implementer(IPlugin, IServiceMaker)
class ServerPlugin:
    """`twistd TAPNAME`, which serves the game of that `kind`, or every installed game."""

    def __init__(self, tapname: str, description: str, kind: str | None = None) -> None:
        self.tapname = tapname
        self.description = description
        self._kind = kind

    def options(self) -> ServerOptions:
        from boardsvc.core.game import find_games
        from boardsvc.options import ServerOptions, without_clashes

        installed = without_clashes(find_games())
        games = [game for game in installed if self._kind in (None, game.record.kind)]
        return ServerOptions(games, installed)

    def makeService(self, options: ServerOptions) -> Server:
        from twisted.internet import reactor

        from boardsvc.core.clock import keep_steady
        from boardsvc.core.flags import StartupError
        from boardsvc.core.system.terminal import open_terminal
        from boardsvc.service import Server

        keep_steady(reactor)
        # Whatever can fail is tried before twistd forks, while there is a terminal to tell.
        try:
            server = Server(
                reactor,
                options.games,
                options.settings,
                open_terminal(),
                announce=_announces(options),
                on_recovered=gc.freeze,  # no collection need walk a school's results again
            )
            if server.folder and not _changes_user(options):
                server.folder.claim()
            if server.node:
                server.node.check()
            server.privilegedStartService()
        except StartupError as error:
            raise SystemExit(f"boardsvc: {error}") from None
        tune_interpreter()
        return server


def tune_interpreter() -> None:
    # A commit takes the GIL dozens of times, and would wait 5 ms for a busy reactor each time.
    sys.setswitchinterval(0.0001)
    # A full collection would walk every imported module, and hold all games up for 0.1 s.
    gc.freeze()
    # At the default of 700, walking the commands that wait for a commit takes a quarter of the CPU.
    # Much higher, and each collection is a pause that other games notice.
    gc.set_threshold(20_000, 2)
    # Around each read the reactor sets a prefix for Twisted's old log, which we do not write to.
    # Left in, it makes a Zappy command cost a fifth more CPU.
    legacy_log.callWithLogger = _call_without_prefix


def _call_without_prefix(logger: object, func: Callable[..., object], *args: object) -> object:
    try:
        return func(*args)
    except Exception:
        legacy_log.err()
        return None


def _announces(options: ServerOptions) -> bool:
    from boardsvc.core.flags.server import NO_MDNS

    return not (options.settings[NO_MDNS] or os.environ.get("BOARDSVC_NO_MDNS"))


def _changes_user(options: ServerOptions) -> bool:
    """With `twistd --uid`, the data folder must be made later, by that user."""
    return options.parent is not None and options.parent.get("uid") is not None
