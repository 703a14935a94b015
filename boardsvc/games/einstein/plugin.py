"""EinStein as an IGame."""

from functools import partial
from importlib.resources import files
from typing import Any

from twisted.internet.defer import Deferred, DeferredList

from boardsvc.core.bots.demo import Demo
from boardsvc.core.flags.server import DEMO
from boardsvc.core.game import Game
from boardsvc.core.host import GameService, Host
from boardsvc.core.lifecycle import StopReason
from boardsvc.games.einstein import options
from boardsvc.games.einstein.client import BOT
from boardsvc.games.einstein.lobby import Lobby
from boardsvc.games.einstein.match import EinsteinMatch
from boardsvc.games.einstein.protocol import BoardFactory
from boardsvc.games.einstein.record import RECORD


class EinsteinService(GameService):
    def __init__(self, host: Host) -> None:
        super().__init__()
        build = partial(EinsteinMatch, host=host)
        self._matches = host.registry.enrol(RECORD, build)
        self.factory = BoardFactory(host.connections, Lobby(self._matches), host.settings)
        if host.settings[DEMO]:
            Demo(self._matches, host.clock).setServiceParent(self)

    def stopService(self) -> Deferred[Any]:
        playing = [match for match in self._matches if not match.free_seats]
        stops = [match.stop(StopReason.INTERRUPTED) for match in playing]
        return DeferredList([super().stopService(), *stops], consumeErrors=True)


GAME = Game(
    title="EinStein würfelt nicht",
    record=RECORD,
    serve=EinsteinService,
    port=options.PORT,
    options=options.OPTIONS,
    bot=BOT,
    static=files(__package__) / "static",
)
