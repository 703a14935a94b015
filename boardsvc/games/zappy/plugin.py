"""Zappy as the server finds it."""

from importlib.resources import files
from random import Random
from typing import Any

from twisted.internet.defer import Deferred, gatherResults

from boardsvc.core.flags.server import SEED
from boardsvc.core.game import Game
from boardsvc.core.host import GameService, Host
from boardsvc.games.zappy.api import ZappyAPI
from boardsvc.games.zappy.client import BOT
from boardsvc.games.zappy.match.clocks import ClockKind
from boardsvc.games.zappy.match.recording import Recording
from boardsvc.games.zappy.match.setup import Lab
from boardsvc.games.zappy.match.worlds import Worlds
from boardsvc.games.zappy.options import OPTIONS, PORT, setup_from
from boardsvc.games.zappy.protocol.connection import ZappyFactory
from boardsvc.games.zappy.record import RECORD


class ZappyService(GameService):
    def __init__(self, host: Host, lab: Lab | None = None) -> None:
        super().__init__()
        setup = setup_from(host.settings, lab or Lab())
        roster = host.registry.enrol(RECORD, Recording)
        self.worlds = Worlds(setup, roster, host.clock, Random(host.settings[SEED]))
        self.factory = ZappyFactory(host.connections, self.worlds)
        self.routes = [ZappyAPI(self.worlds).routes]
        world = setup.world
        self.note = f"{world.width}x{world.height}, f={setup.freq}, teams {','.join(world.teams)}"
        if setup.clock is not ClockKind.REAL:
            self.note += f", {setup.clock} clock"
        if setup.bot_teams:
            self.note += f", bots play {','.join(setup.bot_teams)}"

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
