"""Zappy as the server finds it."""

from importlib.resources import files
from random import Random
from typing import Any

from twisted.internet.defer import Deferred, gatherResults

from boardsvc.core.game import Game
from boardsvc.core.host import GameService, Host
from boardsvc.core.registry import SEED
from boardsvc.games.zappy.client import BOT
from boardsvc.games.zappy.match.recording import Recording
from boardsvc.games.zappy.match.worlds import Worlds
from boardsvc.games.zappy.options import OPTIONS, PORT, bot_teams, setup_from
from boardsvc.games.zappy.protocol.connection import ZappyFactory
from boardsvc.games.zappy.record import RECORD


class ZappyService(GameService):
    def __init__(self, host: Host) -> None:
        super().__init__()
        setup = setup_from(host.settings)
        roster = host.registry.enrol(RECORD, Recording)
        bots = bot_teams(host.settings)
        self.worlds = Worlds(setup, roster, host.clock, Random(host.settings[SEED]), bots)
        self.factory = ZappyFactory(host.connections, self.worlds)
        world = setup.world
        self.note = f"{world.width}x{world.height}, f={setup.freq}, teams {','.join(world.teams)}"
        if bots:
            self.note += f", bots play {','.join(bots)}"

    async def recover(self) -> None:
        await self.worlds.start()

    def stopService(self) -> Deferred[Any]:
        return gatherResults([super().stopService(), self.worlds.stop()])


GAME = Game(
    title="Zappy",
    record=RECORD,
    serve=ZappyService,
    port=PORT,
    options=OPTIONS,
    bot=BOT,
    static=files(__package__) / "static",
)
