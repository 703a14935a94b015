"""Okey as an IGame."""

from importlib.resources import files
from typing import Any, cast

from twisted.internet.defer import Deferred

from boardsvc.core.bots.demo import Demo
from boardsvc.core.flags.server import BOT_LEVEL, DEMO, bots_after
from boardsvc.core.game import Game
from boardsvc.core.host import GameService, Host
from boardsvc.core.http import Routes
from boardsvc.games.okey import api, client, options
from boardsvc.games.okey.bot.thinker import Thinker
from boardsvc.games.okey.lobby.guesses import Guesses
from boardsvc.games.okey.lobby.rooms import Lobby
from boardsvc.games.okey.match import HouseRules, OkeyMatch
from boardsvc.games.okey.protocol.connection import Manners, OkeyFactory
from boardsvc.games.okey.protocol.passage import Guest
from boardsvc.games.okey.protocol.player import Player
from boardsvc.games.okey.record import RECORD
from boardsvc.games.okey.wire.messages import Dialect


class OkeyService(GameService):
    def __init__(self, host: Host) -> None:
        super().__init__()
        settings = host.settings
        house = HouseRules(
            turn_timeout=settings[options.TURN_TIMEOUT],
            require_token=settings[options.REQUIRE_TOKEN],
            bots_after=bots_after(settings),
            thinker=Thinker(host.workers, settings[BOT_LEVEL]),
        )
        manners = Manners(
            dialect=Dialect(
                flat_hand=settings[options.HAND] is options.HandShape.FLAT,
                wrapped_broadcasts=settings[options.BROADCASTS] is options.Broadcasts.WRAPPED,
            ),
            greeting=settings[options.GREETING],
            lines=settings[options.FRAMING] is options.Framing.LINES,
            gap=settings[options.GAP],
        )
        roster = host.registry.enrol(RECORD, lambda context: OkeyMatch(context, house))
        self._lobby = Lobby(roster, Guesses(host.clock))
        self.factory = OkeyFactory(host.connections, self._lobby, manners)
        host.registry.cluster.receive(
            RECORD.kind, lambda visitor: Guest(Player(visitor, self._lobby, manners.dialect))
        )
        self.routes = [
            Routes((api.PREFIX,), api.OkeyAPI().app, openapi=files(__package__) / "openapi.json")
        ]
        if settings[DEMO]:
            Demo(roster, host.clock).setServiceParent(self)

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
