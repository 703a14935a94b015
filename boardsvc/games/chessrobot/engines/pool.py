"""A few UCI engines shared by all games. One that fails is replaced, and the move asked again."""

import random
from typing import Any

import chess
from twisted.application.service import Service
from twisted.internet.defer import Deferred, DeferredSemaphore, gatherResults
from twisted.internet.defer import TimeoutError as WaitedTooLong
from twisted.logger import Logger

from boardsvc.core.refusal import Unavailable
from boardsvc.games.chessrobot.engines.process import EngineFailed, EngineProcess

ATTEMPTS = 2
QUEUE_LIMIT = 1000
QUEUE_SECONDS = 20.0


class EnginePool(Service):
    """An Opponent. Engines start when first needed, so an idle server runs none."""

    _log = Logger()

    def __init__(
        self,
        reactor: Any,
        program: str,
        think_seconds: float,
        rng: random.Random,
        size: int,
        queue_limit: int = QUEUE_LIMIT,
    ) -> None:
        self._reactor = reactor
        self._program = program
        self._think_seconds = think_seconds
        self._rng = rng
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

    async def choose(self, board: chess.Board, elo: int) -> chess.Move:
        await self._wait_for_turn()
        try:
            return await self._ask(board, elo)
        finally:
            # Released on a fresh stack: a queue of moves that all fail at once must not recurse.
            if self._turns.waiting:
                self._reactor.callLater(0, self._turns.release)
            else:
                self._turns.release()

    async def _wait_for_turn(self) -> None:
        busy = Unavailable("engines-busy", "every chess engine is busy; send the request again")
        if len(self._turns.waiting) >= self._queue_limit:
            raise busy
        try:
            await self._turns.acquire().addTimeout(QUEUE_SECONDS, self._reactor)
        except WaitedTooLong:
            raise busy from None

    async def _ask(self, board: chess.Board, elo: int) -> chess.Move:
        for _ in range(ATTEMPTS):
            if not self.running:
                break
            try:
                engine = self._rested() or self._spawn()
                move = await engine.choose(board, elo, self._think_seconds, self._rng)
            except EngineFailed as failure:
                if self.running:
                    self._log.warn(
                        "The chess engine {program} {failure}",
                        program=self._program,
                        failure=str(failure),
                    )
                    self._retire_idle()
            else:
                self._idle.append(engine)
                return move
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
        engine = EngineProcess(self._reactor)
        engine.spawn(self._reactor, self._program)
        self._engines.add(engine)
        engine.exited.addCallback(lambda _: self._engines.discard(engine))
        return engine
