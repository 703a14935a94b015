"""A few UCI engines shared by all games. One that fails is replaced, and the move asked again."""

from typing import Any

import chess
from twisted.application.service import Service
from twisted.internet.defer import Deferred, DeferredSemaphore, gatherResults
from twisted.internet.defer import TimeoutError as WaitedTooLong
from twisted.logger import Logger

from boardsvc.core.refusal import Unavailable
from boardsvc.core.system.children import Priority
from boardsvc.games.chessrobot.engines import uci
from boardsvc.games.chessrobot.engines.engine import Analysis, Position
from boardsvc.games.chessrobot.engines.process import EngineFailed, EngineProcess

ATTEMPTS = 2
QUEUE_LIMIT = 1000
QUEUE_SECONDS = 20.0
#: How late an engine may be. One at a low priority gets little time on a busy machine.
GRACE_SECONDS, LOW_PRIORITY_GRACE_SECONDS = 2.0, 60.0


class EnginesBusy(Unavailable):
    def __init__(self) -> None:
        super().__init__("engines-busy", "every chess engine is busy; send the request again")


class EnginePool(Service):
    """An Engine. Engines start when first needed, so an idle server runs none.

    `depth` bounds an analysis.
    """

    _log = Logger()

    def __init__(
        self,
        reactor: Any,
        program: uci.Program,
        think_seconds: float,
        size: int,
        *,
        queue_limit: int = QUEUE_LIMIT,
        depth: int | None = None,
        low_priority: bool = False,
    ) -> None:
        self.program = program
        self._reactor = reactor
        self._think_seconds = think_seconds
        self._analysis_limit = "" if depth is None else f"depth {depth}"
        self._priority = Priority.IDLE if low_priority else Priority.SAME
        self._grace = LOW_PRIORITY_GRACE_SECONDS if low_priority else GRACE_SECONDS
        self._queue_limit = queue_limit
        self._turns = DeferredSemaphore(size)
        self._engines: set[EngineProcess] = set()
        self._idle: list[EngineProcess] = []

    @property
    def queued(self) -> int:
        return len(self._turns.waiting)

    def stopService(self) -> Deferred[list[None]]:
        super().stopService()
        engines = list(self._engines)
        for engine in engines:
            engine.kill("was stopped with the server")
        return gatherResults([engine.exited for engine in engines])

    async def choose(self, position: Position, elo: int) -> chess.Move:
        move, _ = await self._search(position, elo, uci.limit_for(self.program, elo))
        return move

    async def analyse(self, position: Position) -> Analysis:
        move, info = await self._search(position, None, self._analysis_limit)
        return Analysis(move, uci.read_score(info))

    async def _search(
        self, position: Position, elo: int | None, limit: str
    ) -> tuple[chess.Move, bytes]:
        await self._wait_for_turn()
        try:
            strength = uci.strength(self.program, elo)
            return await self._ask(position, strength, uci.go(self._think_seconds, limit))
        finally:
            # Released on a fresh stack: a queue of moves that all fail at once must not recurse.
            if self._turns.waiting:
                self._reactor.callLater(0, self._turns.release)
            else:
                self._turns.release()

    async def _wait_for_turn(self) -> None:
        if len(self._turns.waiting) >= self._queue_limit:
            raise EnginesBusy()
        try:
            await self._turns.acquire().addTimeout(QUEUE_SECONDS, self._reactor)
        except WaitedTooLong:
            raise EnginesBusy() from None

    async def _ask(
        self, position: Position, strength: dict[str, str], go: str
    ) -> tuple[chess.Move, bytes]:
        for _ in range(ATTEMPTS):
            if not self.running:
                break
            try:
                engine = self._rested() or self._spawn()
                move = await engine.search(
                    position, strength, go, self._think_seconds + self._grace
                )
            except EngineFailed as failure:
                if self.running:
                    self._log.warn(
                        "The chess engine {program} {failure}",
                        program=self.program.command[0],
                        failure=str(failure),
                    )
                    self._retire_idle()
            else:
                self._idle.append(engine)
                return move, engine.scored_line
        raise Unavailable(
            "no-engine", "no chess engine answered, and nothing was played; send the request again"
        )

    def _rested(self) -> EngineProcess | None:
        self._idle = [engine for engine in self._idle if engine.usable]
        return self._idle.pop() if self._idle else None

    def _retire_idle(self) -> None:
        """Whatever stalled one engine may have stalled the others, so a retry gets a new one."""
        while self._idle:
            self._idle.pop().kill("was replaced")

    def _spawn(self) -> EngineProcess:
        engine = EngineProcess(self._reactor, self.program)
        engine.spawn(self._reactor, self._priority)
        self._engines.add(engine)
        engine.exited.addCallback(lambda _: self._engines.discard(engine))
        return engine
