"""Chess as the server sees it: its flags, and its parts put together."""

import os
import shutil
from pathlib import Path
from random import Random

from zope.interface import implementer

from boardsvc.core import flags
from boardsvc.core.bots import DEMO
from boardsvc.core.game import IGame
from boardsvc.core.host import GameService, Host
from boardsvc.core.registry import SEED
from boardsvc.games.chessrobot.api import RobotAPI
from boardsvc.games.chessrobot.client import BOT
from boardsvc.games.chessrobot.club import Club
from boardsvc.games.chessrobot.demo import DEMO_ROBOT, Exhibition
from boardsvc.games.chessrobot.engines.builtin import BuiltinEngine
from boardsvc.games.chessrobot.engines.pool import EnginePool
from boardsvc.games.chessrobot.engines.strength import Opponent
from boardsvc.games.chessrobot.record import ChessRecord
from boardsvc.games.chessrobot.robots import Robots

BUILTIN = "builtin"
DEBIAN_GAMES = "/usr/games"


def find_stockfish() -> str | None:
    program = shutil.which("stockfish") or shutil.which("stockfish", path=DEBIAN_GAMES)
    return program and str(Path(program).absolute())


def _engine(text: str) -> str:
    if text == BUILTIN:
        return text
    program = shutil.which(text) or shutil.which(text, path=os.curdir)
    if program is None:
        raise ValueError(f"must be a UCI engine that can be run, or {BUILTIN}")
    return str(Path(program).absolute())  # twistd changes directory when it daemonises


ENGINE = flags.Flag[str | None](
    "chess-engine", _engine, None, f"a UCI engine, or {BUILTIN}; else Stockfish if found", "PATH"
)
THINK = flags.duration("chess-think", 0.3, "the longest that an engine thinks about a move")
STANDBY_TIMEOUT = flags.duration(
    "chess-standby-timeout", 60.0, "how long a standby keeps a robot available"
)


class ChessService(GameService):
    def __init__(self, host: Host) -> None:
        super().__init__()
        settings = host.settings
        rng = Random(settings[SEED])
        simulated = [DEMO_ROBOT] if settings[DEMO] else []
        robots = Robots(host.clock, settings[STANDBY_TIMEOUT], simulated)
        self._club = Club(host.registry, host.clock, robots, self._hire_opponent(host, rng), rng)
        self.routes = [RobotAPI(self._club).routes()]
        if settings[DEMO]:
            Exhibition(self._club.roster, host.clock).setServiceParent(self)

    async def recover(self) -> None:
        await self._club.recover()

    def _hire_opponent(self, host: Host, rng: Random) -> Opponent:
        program = host.settings[ENGINE] or find_stockfish() or BUILTIN
        self.note = f"engine: {program}"
        if program == BUILTIN:
            return BuiltinEngine(host.workers, host.settings[THINK], rng)
        pool = EnginePool(host.reactor, program, host.settings[THINK], rng, host.workers.size)
        pool.setServiceParent(self)
        return pool


@implementer(IGame)
class Chess:
    title = "Chess robots"
    record = ChessRecord()
    port = None
    options = (ENGINE, THINK, STANDBY_TIMEOUT)
    bot = BOT

    def serve(self, host: Host) -> GameService:
        return ChessService(host)


GAME = Chess()
