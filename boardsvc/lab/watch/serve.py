"""A server whose one game is the watching of another."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, cast

from attrs import evolve
from twisted.internet.defer import CancelledError, Deferred
from twisted.internet.endpoints import HostnameEndpoint
from twisted.internet.error import ConnectError, DNSLookupError

from boardsvc.core.clock import keep_steady
from boardsvc.core.flags import Settings
from boardsvc.core.refusal import Refusal
from boardsvc.games.zappy.plugin import GAME
from boardsvc.lab.common.errors import LabError
from boardsvc.lab.common.zappy_server import explaining
from boardsvc.lab.watch.service import Target, WatchService
from boardsvc.lab.watch.upstream import NotZappy
from boardsvc.service import Server

CONNECT_SECONDS = 10


async def watch(
    reactor: Any,
    *,
    host: str,
    port: int,
    poll: bool,
    settings: Settings,
    tell: Callable[[str], None],
) -> None:
    """Until it is cancelled. Raises LabError."""
    game = evolve(GAME, serve=partial(WatchService, tell=tell), port=None, options=())
    with explaining():
        keep_steady(reactor)
        server = Server(reactor, [game], settings)
        if server.folder is not None:
            server.folder.claim()
        server.startService()
    name = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    target = Target(name, HostnameEndpoint(reactor, host, port, CONNECT_SECONDS), poll)

    def began(match_id: int) -> None:
        http = server.listeners.get("http")
        page = f" at http://{http.address}/#/match/{match_id}" if http and http.host else ""
        tell(f"Watching {name} as match {match_id}{page}")

    try:
        with suppress(CancelledError):
            await server.ready
            await cast(WatchService, server.games[game]).watch(target, began)
            tell("The console stays open for the replay, until Ctrl-C.")
            await Deferred()
    except (ConnectError, DNSLookupError) as error:
        raise LabError(f"cannot reach {name}: {error}") from None
    except NotZappy as error:
        raise LabError(f"{name} does not speak Zappy's GUI wire: {error}") from None
    except Refusal as refusal:
        raise LabError(refusal.reason) from None
    finally:
        await server.stopService()
