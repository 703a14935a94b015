"""Chess as the server sees it: its parts put together."""

from collections.abc import Callable
from functools import partial
from importlib.resources import files
from random import Random
from typing import Any

from boardsvc.core.flags import Settings
from boardsvc.core.flags.server import DEMO, ROUGH_NETWORK, SEED
from boardsvc.core.game import Game
from boardsvc.core.host import GameService, Host
from boardsvc.games.chessrobot.api.call import Call
from boardsvc.games.chessrobot.api.keys import read_keys
from boardsvc.games.chessrobot.api.operator import OperatorAPI
from boardsvc.games.chessrobot.api.routes import RobotAPI
from boardsvc.games.chessrobot.client import BOT
from boardsvc.games.chessrobot.demo import DEMO_ROBOT, ChessDemo
from boardsvc.games.chessrobot.engines.service import Engines
from boardsvc.games.chessrobot.lichess.service import Lichess, read_accounts
from boardsvc.games.chessrobot.lobby.cluster_presence import ClusterPresence
from boardsvc.games.chessrobot.lobby.entrants import Entrants
from boardsvc.games.chessrobot.lobby.games import Games
from boardsvc.games.chessrobot.lobby.robots import Robots
from boardsvc.games.chessrobot.lobby.staging import Staging
from boardsvc.games.chessrobot.lobby.standbys import Standbys
from boardsvc.games.chessrobot.match import ChessMatch
from boardsvc.games.chessrobot.options import OPTIONS, ROBOT_KEYS, STANDBY_TIMEOUT, TOURNAMENT_CLOCK
from boardsvc.games.chessrobot.record import RECORD
from boardsvc.games.chessrobot.reviews import Reviews
from boardsvc.games.chessrobot.rules.events import Event
from boardsvc.games.chessrobot.rules.offers import Outcome
from boardsvc.games.chessrobot.sensing import Sensing
from boardsvc.games.chessrobot.wire.requests import read_clock

SHARE_OF_REPLIES_LOST = 0.2


class ChessService(GameService):
    def __init__(self, host: Host) -> None:
        super().__init__()
        settings, clock = host.settings, host.clock
        rng = Random(settings[SEED])
        engines = Engines(host, rng)
        engines.setServiceParent(self)
        self.note = f"engine: {engines.description}"
        control = read_clock(settings[TOURNAMENT_CLOCK])
        entrants = Entrants(host.players, clock, settings[STANDBY_TIMEOUT], control)
        accounts = read_accounts(host)
        robots = self._robots = _robots(host)
        games = self._games = Games(host.registry, clock, engines.player, self._ask_lichess)
        standbys = self._standbys = Standbys(games, robots, entrants, clock)
        staging = Staging(games, standbys, robots, entrants, engines.player, rng)
        lichess = self._lichess = Lichess(host, accounts, games, staging)
        sensing = self._sensing = Sensing(games, clock)
        for part in (standbys, lichess, sensing):
            host.registry.subscribe(part.game_changed, kind=RECORD.kind)

        keys = read_keys(path) if (path := settings[ROBOT_KEYS]) else None
        call = partial(Call, keyed=keys is not None, loses_reply=_reply_losses(settings))
        reviews = Reviews(engines.reviewer)
        self.routes = [
            RobotAPI(call, keys, standbys, staging, lichess, games, sensing, reviews).routes(),
            OperatorAPI(robots, accounts).routes(),
        ]
        if settings[DEMO]:
            ChessDemo(games.roster, clock).setServiceParent(self)

    async def recover(self) -> None:
        await self._standbys.recover()
        await self._lichess.recover()

    def stopService(self) -> Any:
        # First, so that held requests are answered, not cut off.
        self._games.close()
        self._robots.standbys.wake_all()
        self._sensing.close()
        self._lichess.close()
        return super().stopService()

    async def _ask_lichess(self, match: ChessMatch, wanted: Event) -> Outcome:
        return await self._lichess.ask(match, wanted)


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
