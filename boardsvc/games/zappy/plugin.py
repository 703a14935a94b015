"""Zappy as the server finds it."""

from importlib.resources import files
from random import Random
from typing import Any

from attrs import evolve
from twisted.internet.defer import Deferred, gatherResults

from boardsvc.core.flags import Settings
from boardsvc.core.flags.server import SEED
from boardsvc.core.game import Game
from boardsvc.core.host import GameService, Host
from boardsvc.core.ports.listener import Listener
from boardsvc.games.zappy.api import StoryAPI, ZappyAPI
from boardsvc.games.zappy.client import BOT
from boardsvc.games.zappy.match.clocks import ClockKind
from boardsvc.games.zappy.match.setup import Lab
from boardsvc.games.zappy.match.worlds import Worlds
from boardsvc.games.zappy.options import GUI_PORTS, OPTIONS, PORT, setup_from
from boardsvc.games.zappy.protocol.connection import ZappyFactory
from boardsvc.games.zappy.record import RECORD
from boardsvc.games.zappy.wire.dialect import Dialect


class ZappyService(GameService):
    def __init__(self, host: Host, lab: Lab | None = None) -> None:
        super().__init__()
        setup = setup_from(host.settings, lab or Lab())
        self.worlds = Worlds(setup, host.registry, host.clock, Random(host.settings[SEED]))
        self.factory = ZappyFactory(host.connections, self.worlds)
        self.routes = [ZappyAPI(self.worlds).routes, StoryAPI(self.worlds).routes]
        self._gui_ports = [
            (dialect, self._listen(host, dialect, port))
            for dialect, port in host.settings[GUI_PORTS] or ()
        ]
        world = setup.world
        self.note = f"{world.width}x{world.height}, f={setup.freq}, teams {','.join(world.teams)}"
        if setup.like is not None:
            self.note += f", like {setup.like}"
        if setup.clock is not ClockKind.REAL:
            self.note += f", {setup.clock} clock"
        if setup.bot_teams:
            self.note += f", bots play {','.join(setup.bot_teams)}"

    async def recover(self) -> None:
        await self.worlds.start()
        for dialect, listener in self._gui_ports:
            listener.accept()
            self.note += f", {dialect} GUIs on {listener.address}"

    def stopService(self) -> Deferred[Any]:
        return gatherResults([super().stopService(), self.worlds.stop()])

    def _listen(self, host: Host, dialect: Dialect, port: int) -> Listener:
        flag = evolve(PORT, name=GUI_PORTS.name)
        settings = Settings({**host.settings.given, flag.name: port})
        factory = ZappyFactory(host.connections, self.worlds, dialect)
        listener = Listener(host.reactor, flag, settings, factory)
        listener.setServiceParent(self)
        return listener


GAME = Game(
    title="Zappy",
    record=RECORD,
    serve=ZappyService,
    port=PORT,
    options=OPTIONS,
    bot=BOT,
    static=files(__package__) / "static",
)
