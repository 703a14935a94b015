"""The engines that the flags ask for, and their processes."""

from random import Random

from twisted.application.service import MultiService

from boardsvc.core.flags import Settings, StartupError
from boardsvc.core.host import Host
from boardsvc.core.system.commands import join_command
from boardsvc.core.workers import WorkerPool
from boardsvc.games.chessrobot.engines.book import Book, check_polyglot
from boardsvc.games.chessrobot.engines.builtin import BuiltinEngine
from boardsvc.games.chessrobot.engines.computer import Computer
from boardsvc.games.chessrobot.engines.engine import Engine
from boardsvc.games.chessrobot.engines.pool import LOW_PRIORITY_GRACE_SECONDS, EnginePool
from boardsvc.games.chessrobot.engines.probe import probe
from boardsvc.games.chessrobot.options import (
    BOOK,
    BUILTIN,
    ENGINE,
    ENGINE_OPTIONS,
    NODES,
    THINK,
    find_stockfish,
)

#: For each position of a review: the most time, and the depth of each kind of engine.
REVIEW_SECONDS = 0.5
REVIEW_DEPTH, BUILTIN_REVIEW_DEPTH = 10, 2


class Engines(MultiService):
    """`player` makes the robot's moves. `reviewer` has a process of its own, at the lowest
    priority, so that no live move waits for a review."""

    player: Engine
    reviewer: Engine

    def __init__(self, host: Host, rng: Random) -> None:
        super().__init__()
        settings = host.settings
        command = settings[ENGINE] or (find_stockfish() or BUILTIN,)
        self.description = join_command(command)
        options, nodes, book = settings[ENGINE_OPTIONS], settings[NODES], _book(settings)
        builtin = BuiltinEngine(host.workers, settings[THINK], rng, book)
        if command == (BUILTIN,):
            if options or nodes:
                flag = ENGINE_OPTIONS if options else NODES
                raise StartupError(f"{flag} is for a UCI engine; name one with {ENGINE}")
            workers = host.workers
            if host.reactor is not None:  # else this host starts no processes
                workers = WorkerPool(host.reactor, size=1, low_priority=True)
                workers.setServiceParent(self)
            self.player = builtin
            self.reviewer = BuiltinEngine(
                workers,
                REVIEW_SECONDS,
                rng,
                depth=BUILTIN_REVIEW_DEPTH,
                queue_seconds=LOW_PRIORITY_GRACE_SECONDS,
            )
            return
        program = probe(command, options or {}, nodes)
        pool = EnginePool(host.reactor, program, settings[THINK], host.workers.size)
        self.player = Computer(pool, builtin, book, host.workers, rng)
        self.reviewer = reviewer = EnginePool(
            host.reactor, program, REVIEW_SECONDS, size=1, depth=REVIEW_DEPTH, low_priority=True
        )
        pool.setServiceParent(self)
        reviewer.setServiceParent(self)
        host.metrics.gauge("engine_queue", "Moves that wait for a UCI engine.", lambda: pool.queued)


def _book(settings: Settings) -> Book:
    if (path := settings[BOOK]) is None:
        return Book(has_table=settings[NODES] is None)
    try:
        check_polyglot(path)
    except OSError as error:
        cause = error.strerror or "it is not a Polyglot book"
        raise StartupError(f"{BOOK}: cannot use {path}: {cause}") from None
    return Book(path)
