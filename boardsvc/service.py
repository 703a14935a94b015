"""Settings in, one service out: the only place that wires the parts together."""

import resource
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from twisted.application.internet import TimerService
from twisted.application.service import MultiService, Service
from twisted.internet.defer import Deferred, maybeDeferred
from twisted.logger import Logger

from boardsvc.core.connection import Connections
from boardsvc.core.flags import Settings, StartupError
from boardsvc.core.game import IGame, find_games
from boardsvc.core.host import Host
from boardsvc.core.inspector import Inspector
from boardsvc.core.journal import JournalFailure
from boardsvc.core.listener import Listener
from boardsvc.core.registry import GameRegistry
from boardsvc.core.tasks import spawn
from boardsvc.core.workers import WorkerPool
from boardsvc.options import DATA, HTTP_PORT, KEEP_DAYS
from boardsvc.storage.folder import DataFolder
from boardsvc.storage.journal import Journal, StoreThread
from boardsvc.storage.pruning import Pruner
from boardsvc.web.api import MatchRoutes
from boardsvc.web.site import Site

# No stage of the shutdown may take longer, so that the whole is over within 5 s.
STAGE_TIMEOUT = 1.6
FORGET_TRACES_EVERY = 60

log = Logger()


class Server(MultiService):
    """Its stages start in order, and stop in reverse, each once the one before has stopped."""

    def __init__(self, reactor: Any, games: Sequence[IGame], settings: Settings) -> None:
        super().__init__()
        self._reactor = reactor
        self.folder = DataFolder(settings[DATA].absolute())
        self.journal = Journal(self.folder.open_stores, partial(StoreThread, reactor), reactor)
        self.registry = GameRegistry(self.journal, reactor, settings)
        inspector = Inspector(reactor)
        connections = Connections(reactor, inspector, settings)
        workers = WorkerPool(reactor)
        host = Host(reactor, reactor, settings, self.registry, connections, inspector, workers)
        self.host = host
        self.games = {game: game.serve(host) for game in games}

        routes = [routes for service in self.games.values() for routes in service.routes]
        site = Site(
            connections, [*routes, MatchRoutes(self.registry, find_games(), reactor).routes]
        )

        self.listeners: dict[str, Listener] = {}
        for game, service in self.games.items():
            if game.port and service.factory and settings[game.port] is not None:
                listener = Listener(reactor, game.port, settings, service.factory)
                self.listeners[game.record.kind] = listener
        if settings[HTTP_PORT] is not None:
            self.listeners["http"] = Listener(reactor, HTTP_PORT, settings, site)

        upkeep: list[Service] = [TimerService(FORGET_TRACES_EVERY, inspector.forget_idle)]
        if (keep_days := settings[KEEP_DAYS]) is not None:
            upkeep.append(Pruner(self.journal, reactor, keep_days))

        self._add_stage(self.journal)
        self._add_stage(self.registry, workers, *upkeep)
        self._add_stage(connections)
        self._add_stage(*self.games.values())
        self._add_stage(*self.listeners.values())

    def privilegedStartService(self) -> None:
        """Bind every port, or none."""
        try:
            super().privilegedStartService()
        except StartupError:
            for listener in self.listeners.values():
                listener.stopService()
            raise

    def startService(self) -> None:
        self.privilegedStartService()  # `twist` never calls it
        _raise_open_file_limit()
        super().startService()
        self.ready = spawn(self._recover_and_accept())

    def stopService(self) -> Deferred[None]:
        self.running = False
        return spawn(self._stop_in_order())

    def _add_stage(self, *services: Service) -> None:
        stage = MultiService()
        for service in services:
            service.setServiceParent(stage)
        stage.setServiceParent(self)

    async def _recover_and_accept(self) -> None:
        for recover in (self.registry.recover, *(game.recover for game in self.games.values())):
            with suppress(JournalFailure):  # the journal has logged it
                await recover()
        if self.running:
            for listener in self.listeners.values():
                listener.accept()
            for line in self._table():
                log.info("{line}", line=line)

    def _table(self) -> list[str]:
        http = self.listeners.get("http")
        url = f"http://{http.address}/" if http else "off"
        rows = []
        for game, service in self.games.items():
            listener = self.listeners.get(game.record.kind)
            where = listener.address if listener else "off" if game.port else url
            rows.append((game.record.kind, where, service.note))
        rows += [("http", url, ""), ("data", str(self.folder.path), "")]
        table = [f"  {name:<9} {where:<24} {note}".rstrip() for name, where, note in rows]
        return ["boardsvc is ready:", *table]

    async def _stop_in_order(self) -> None:
        storage, *stages = self
        for stage in reversed(stages):
            with log.failuresHandled("Part of the server did not stop cleanly"):
                await maybeDeferred(stage.stopService).addTimeout(STAGE_TIMEOUT, self._reactor)
        await storage.stopService()  # never cut short
        self.folder.release()


def _raise_open_file_limit() -> None:
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
