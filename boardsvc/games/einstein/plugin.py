"""EinStein as an IGame."""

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
from boardsvc.games.einstein.protocol import BoardFactory
from boardsvc.games.einstein.record import RECORD


class EinsteinService(GameService):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._lobby = Lobby(host)
        self.factory = BoardFactory(host.connections, self._lobby, host.settings)
        if host.settings[DEMO]:
            Demo(self._lobby.matches, host.clock).setServiceParent(self)

    async def recover(self) -> None:
        await self._lobby.recover()

    def stopService(self) -> Deferred[Any]:
        stops = []
        for match in self._lobby.matches:
            if RECORD.can_resume(match.row):
                match.release()  # so that no grace runs out while the server stops
            elif not match.free_seats:
                stops.append(match.stop(StopReason.INTERRUPTED))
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
