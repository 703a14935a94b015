"""Zappy as the server finds it."""

from random import Random
from typing import Any

from twisted.internet.defer import Deferred, gatherResults
from zope.interface import implementer

from boardsvc.core.game import IGame
from boardsvc.core.host import GameService, Host
from boardsvc.core.registry import SEED
from boardsvc.games.zappy.match.recording import Recording
from boardsvc.games.zappy.match.worlds import Worlds
from boardsvc.games.zappy.options import OPTIONS, PORT, setup_from
from boardsvc.games.zappy.protocol.connection import ZappyFactory
from boardsvc.games.zappy.record import RECORD


class ZappyService(GameService):
    def __init__(self, host: Host) -> None:
        super().__init__()
        setup = setup_from(host.settings)
        roster = host.registry.enrol(RECORD, Recording)
        self.worlds = Worlds(setup, roster, host.clock, Random(host.settings[SEED]))
        self.factory = ZappyFactory(host.connections, self.worlds)
        world = setup.world
        self.note = f"{world.width}x{world.height}, f={setup.freq}, teams {','.join(world.teams)}"

    async def recover(self) -> None:
        await self.worlds.start()

    def stopService(self) -> Deferred[Any]:
        return gatherResults([super().stopService(), self.worlds.stop()])


@implementer(IGame)
class Zappy:
    title = "Zappy"
    record = RECORD
    port = PORT
    options = OPTIONS
    bot = None

    def serve(self, host: Host) -> GameService:
        return ZappyService(host)


GAME = Zappy()
