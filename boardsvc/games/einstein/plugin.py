"""EinStein as an IGame."""

from functools import partial
from typing import Any

from twisted.internet.defer import Deferred, DeferredList
from zope.interface import implementer

from boardsvc.core.game import IGame
from boardsvc.core.host import GameService, Host
from boardsvc.core.lifecycle import Phase, StopReason
from boardsvc.games.einstein import options
from boardsvc.games.einstein.lobby import Lobby
from boardsvc.games.einstein.match import EinsteinMatch
from boardsvc.games.einstein.protocol import BoardFactory
from boardsvc.games.einstein.record import RECORD


class EinsteinService(GameService):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._matches = host.registry.enrol(RECORD, partial(EinsteinMatch, settings=host.settings))
        self.factory = BoardFactory(host.connections, Lobby(self._matches), host.settings)

    def stopService(self) -> Deferred[Any]:
        playing = [match for match in self._matches if match.phase is Phase.PLAYING]
        stops = [match.stop(StopReason.INTERRUPTED) for match in playing]
        return DeferredList([super().stopService(), *stops], consumeErrors=True)


@implementer(IGame)
class Einstein:
    title = "EinStein würfelt nicht"
    record = RECORD
    port = options.PORT
    options = options.OPTIONS
    bot = None

    def serve(self, host: Host) -> GameService:
        return EinsteinService(host)


GAME = Einstein()
