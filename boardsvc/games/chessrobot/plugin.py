"""Chess as the server sees it: its parts put together."""

from collections.abc import Callable
from importlib.resources import files
from random import Random
from typing import Any

from boardsvc.core.flags import Settings
from boardsvc.core.flags.server import DEMO, ROUGH_NETWORK, SEED
from boardsvc.core.game import Game
from boardsvc.core.host import GameService, Host
from boardsvc.games.chessrobot.api.keys import read_keys
from boardsvc.games.chessrobot.api.operator import OperatorAPI
from boardsvc.games.chessrobot.api.routes import RobotAPI
from boardsvc.games.chessrobot.client import BOT
from boardsvc.games.chessrobot.demo import DEMO_ROBOT, ChessDemo
from boardsvc.games.chessrobot.engines.service import Engines
from boardsvc.games.chessrobot.lobby import Lobby
from boardsvc.games.chessrobot.lobby.cluster_presence import ClusterPresence
from boardsvc.games.chessrobot.lobby.entrants import Entrants
from boardsvc.games.chessrobot.lobby.robots import Robots
from boardsvc.games.chessrobot.options import OPTIONS, ROBOT_KEYS, STANDBY_TIMEOUT, TOURNAMENT_CLOCK
from boardsvc.games.chessrobot.record import RECORD
from boardsvc.games.chessrobot.reviews import Reviews
from boardsvc.games.chessrobot.wire.requests import read_clock

SHARE_OF_REPLIES_LOST = 0.2


class ChessService(GameService):
    def __init__(self, host: Host) -> None:
        super().__init__()
        settings = host.settings
        rng = Random(settings[SEED])
        robots = _robots(host)
        engines = Engines(host, rng)
        engines.setServiceParent(self)
        self.note = f"engine: {engines.description}"
        control = read_clock(settings[TOURNAMENT_CLOCK])
        entrants = Entrants(host.players, settings[STANDBY_TIMEOUT], control)
        self._lobby = Lobby(host.registry, host.clock, robots, entrants, engines.player, rng)
        keys = read_keys(path) if (path := settings[ROBOT_KEYS]) else None
        api = RobotAPI(self._lobby, Reviews(engines.reviewer), keys, _reply_losses(settings))
        self.routes = [api.routes(), OperatorAPI(robots).routes()]
        if settings[DEMO]:
            ChessDemo(self._lobby.roster, host.clock).setServiceParent(self)

    async def recover(self) -> None:
        await self._lobby.recover()

    def stopService(self) -> Any:
        self._lobby.close()  # so that held requests are answered, not cut off
        return super().stopService()


def _robots(host: Host) -> Robots | ClusterPresence:
    seconds, simulated = host.settings[STANDBY_TIMEOUT], [DEMO_ROBOT] if host.settings[DEMO] else []
    if (store := host.registry.cluster.presence_store(RECORD.kind)) is None:
        return Robots(host.clock, seconds, simulated)
    return ClusterPresence(host.clock, seconds, simulated, host.registry, store)


def _reply_losses(settings: Settings) -> Callable[[], bool]:
    """Whether to drop the next reply. It draws apart from the engine, whose moves stay the same."""
    seed, rough = settings[SEED], settings[ROUGH_NETWORK]
    rng = Random(None if seed is None else f"{seed} lost replies")
    return lambda: rough and rng.random() < SHARE_OF_REPLIES_LOST


GAME = Game(
    title="Chess robots",
    record=RECORD,
    serve=ChessService,
    options=OPTIONS,
    bot=BOT,
    static=files(__package__) / "static",
)
