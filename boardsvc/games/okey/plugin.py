"""Okey as an IGame."""

from importlib.resources import files
from math import ceil
from typing import Any, cast

from twisted.internet.defer import Deferred

from boardsvc.core.game import Game
from boardsvc.core.host import GameService, Host
from boardsvc.core.http import Routes
from boardsvc.games.okey import api, client, options
from boardsvc.games.okey.lobby.tables import Lobby
from boardsvc.games.okey.protocol.connection import OkeyFactory, WireOptions
from boardsvc.games.okey.protocol.forwarding import OwnerSession
from boardsvc.games.okey.protocol.player import Player
from boardsvc.games.okey.record import RECORD
from boardsvc.games.okey.wire.dialect import Dialect


class OkeyService(GameService):
    def __init__(self, host: Host) -> None:
        super().__init__()
        settings = host.settings
        wire = WireOptions(
            dialect=Dialect(
                flat_hand=settings[options.HAND] is options.HandShape.FLAT,
                wrapped_broadcasts=settings[options.BROADCASTS] is options.Broadcasts.WRAPPED,
                usual_seconds=ceil(settings[options.TURN_TIMEOUT]),
            ),
            greeting=settings[options.GREETING],
            lines=settings[options.FRAMING] is options.Framing.LINES,
            gap=settings[options.GAP],
        )
        self._lobby = Lobby(host)
        self.factory = OkeyFactory(host.connections, self._lobby, wire)
        host.registry.cluster.receive(
            RECORD.kind, lambda client: OwnerSession(Player(client, self._lobby, wire.dialect))
        )
        self.routes = [Routes((api.PREFIX,), api.OkeyAPI().app, cors=True)]

    def stopService(self) -> Deferred[Any]:
        self._lobby.close()
        return cast(Deferred[Any], super().stopService())


GAME = Game(
    title="Okey",
    record=RECORD,
    serve=OkeyService,
    port=options.PORT,
    options=options.OPTIONS,
    bot=client.BOT,
    static=files(__package__) / "static",
)
