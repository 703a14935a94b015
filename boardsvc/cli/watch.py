"""Join any Zappy server as a GUI, show its world in the console, and record it for replay."""

from argparse import Namespace
from contextlib import suppress
from functools import partial
from typing import Any, cast

from attrs import evolve
from twisted.internet.defer import CancelledError
from twisted.internet.endpoints import HostnameEndpoint
from twisted.internet.error import ConnectError, DNSLookupError

from boardsvc.cli.common.address import host_and_port
from boardsvc.cli.common.arguments import CommandError, Parser, checked, settings_from
from boardsvc.cli.common.run_reactor import run_reactor
from boardsvc.cli.common.zappy_server import explaining
from boardsvc.core.flags import Flag
from boardsvc.core.flags.server import DATA, HTTP_PORT, INTERFACE
from boardsvc.core.refusal import Refusal
from boardsvc.games.zappy.plugin import GAME
from boardsvc.lab.watch.service import WatchService
from boardsvc.lab.watch.upstream import NotZappy
from boardsvc.service import Server

FLAGS: list[Flag[Any]] = [HTTP_PORT, evolve(INTERFACE, default="127.0.0.1"), DATA]
CONNECT_SECONDS = 10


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
    run_reactor(partial(_watch, arguments))


async def _watch(arguments: Namespace, reactor: Any) -> None:
    game = evolve(GAME, serve=partial(WatchService, tell=_tell), port=None, options=())
    with explaining():
        server = Server(reactor, [game], settings_from(arguments, FLAGS))
        if server.folder is not None:
            server.folder.claim()
        server.startService()
    host, port = arguments.server
    endpoint = HostnameEndpoint(reactor, host, port, CONNECT_SECONDS)

    def began(match_id: int) -> None:
        http = server.listeners.get("http")
        page = f" at http://{http.address}/#/match/{match_id}" if http and http.host else ""
        _tell(f"Watching {host}:{port} as match {match_id}{page}")

    try:
        with suppress(CancelledError):
            await server.ready
            await cast(WatchService, server.games[game]).watch(endpoint, arguments.poll, began)
    except (ConnectError, DNSLookupError) as error:
        raise CommandError(f"cannot reach {host}:{port}: {error}") from None
    except NotZappy as error:
        raise CommandError(f"{host}:{port} does not speak Zappy's GUI wire: {error}") from None
    except Refusal as refusal:
        raise CommandError(refusal.reason) from None
    finally:
        await server.stopService()


def _tell(text: str) -> None:
    with suppress(OSError):  # nobody reads the output; the recording still counts
        print(text, flush=True)
