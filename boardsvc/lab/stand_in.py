"""The server behind `boardsvc zappy`, which stands in for the reference."""

import sys
from collections.abc import Callable
from contextlib import suppress
from socket import socket
from threading import Thread
from typing import Any

from twisted.internet.defer import CancelledError, Deferred

from boardsvc.core.flags import Settings
from boardsvc.core.system.adopt import AdoptedEndpoint
from boardsvc.core.system.terminal import open_terminal
from boardsvc.games.zappy import options
from boardsvc.games.zappy.match.setup import Lab
from boardsvc.games.zappy.terminal import Terminal
from boardsvc.lab.common.zappy_server import prepare_to_serve, serving


async def stand_in(
    settings: Settings,
    lab: Lab,
    listening: socket | None,
    attend: Callable[[Any, Terminal], None],
    reactor: Any,
) -> None:
    """Until `/quit`. `attend` is given the reactor and the console, on a thread of its own."""
    if listening is not None:
        endpoint = AdoptedEndpoint(reactor, listening)
        settings = Settings({**settings.given, options.PORT.name: endpoint})
    prepare_to_serve(reactor)
    async with serving(reactor, settings, lab, open_terminal()) as (_, worlds):
        quit: Deferred[None] = Deferred()
        terminal = Terminal(lambda: worlds.current, lambda: reactor.callLater(0, quit.cancel))
        # A thread, since input may be a file and output may block; a daemon, since it may wait.
        if sys.stdin is not None:  # else it was closed, and its descriptor is now another file's
            Thread(target=attend, args=(reactor, terminal), daemon=True).start()
        with suppress(CancelledError):
            await quit
