"""EinStein as an IGame."""

from importlib.resources import files
from typing import Any

from twisted.internet.defer import Deferred, DeferredList

from boardsvc.core.game import Game
from boardsvc.core.host import GameService, Host
from boardsvc.core.rooms import Rooms
from boardsvc.games.einstein import options
from boardsvc.games.einstein.bot.brain import STRATEGY
from boardsvc.games.einstein.client import BOT
from boardsvc.games.einstein.match import EinsteinMatch
from boardsvc.games.einstein.protocol import BoardFactory
from boardsvc.games.einstein.record import RECORD


class EinsteinService(GameService):
    def __init__(self, host: Host) -> None:
        turn_seconds = host.settings[options.TURN_TIMEOUT]
        self._rooms = Rooms(host, RECORD, STRATEGY, turn_seconds, match=EinsteinMatch)
        super().__init__(BoardFactory(host, self._rooms))

    def stopService(self) -> Deferred[Any]:
        return DeferredList([super().stopService(), self._rooms.close()])


GAME = Game(
    title="EinStein würfelt nicht",
    record=RECORD,
    serve=EinsteinService,
    port=options.PORT,
    options=options.OPTIONS,
    bot=BOT,
    static=files(__package__) / "static",
)
