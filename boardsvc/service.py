"""Settings in, one service out: the only place that wires the parts together."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, TextIO

from twisted.application.internet import TimerService
from twisted.application.service import MultiService, Service
from twisted.internet.defer import Deferred, maybeDeferred
from twisted.logger import Logger

from boardsvc.core.clock import ServerClock
from boardsvc.core.connection import Connections
from boardsvc.core.connection.inspector import Inspector
from boardsvc.core.flags import Settings, StartupError
from boardsvc.core.flags.server import DATA, DATABASE, HTTP_PORT, KEEP_DAYS
from boardsvc.core.game import IGame, find_games, installed_records, is_bundled, leave_out
from boardsvc.core.host import Host
from boardsvc.core.interfaces.cluster import NO_DRIVER
from boardsvc.core.interfaces.journal import JournalFailure
from boardsvc.core.metrics import Metrics
from boardsvc.core.ports.listener import Listener
from boardsvc.core.ports.mdns import Announcer
from boardsvc.core.ports.stalled_readers import StalledReaders
from boardsvc.core.registry import GameRegistry
from boardsvc.core.scheduling.tasks import spawn
from boardsvc.core.system.limits import raise_open_file_limit
from boardsvc.core.system.network import lan_addresses
from boardsvc.core.workers import WorkerPool
from boardsvc.options import chosen_games
from boardsvc.storage.folder import DataFolder
from boardsvc.storage.journal import Journal
from boardsvc.storage.pruning import Pruner
from boardsvc.storage.sqlite import SQLiteStore
from boardsvc.storage.store import Store
from boardsvc.storage.thread import StoreThread
from boardsvc.tournaments.routes import tournament_routes
from boardsvc.tournaments.service import Tournaments
from boardsvc.web.access import OperatorAccess
from boardsvc.web.routes import build_site
from boardsvc.web.served_game import ServedGame

if TYPE_CHECKING:
    from boardsvc.cluster.node import Node

# No stage of the shutdown may take longer, so that the whole is over within 5 s.
STAGE_TIMEOUT = 1.6
FORGET_TRACES_EVERY = 60
EVERY_INTERFACE = r"^(0\.0\.0\.0|\[::\])"

log = Logger()


class Server(MultiService):
    """Its stages start in order, and stop in reverse, each once the one before has stopped.

    With neither `--data` nor `--database`, nothing is stored. The operator's link is written to
    `terminal` alone. With `announce`, ports that other machines can reach are offered by mDNS.
    """

    def __init__(
        self,
        reactor: Any,
        games: Sequence[IGame],
        settings: Settings,
        terminal: TextIO | None = None,
        *,
        announce: bool = False,
        on_recovered: Callable[[], object] = lambda: None,
    ) -> None:
        super().__init__()
        self._reactor = reactor
        self._terminal = terminal
        self._on_recovered = on_recovered
        data, self.node = settings[DATA], _node(reactor, settings)
        self.folder = None if data is None or self.node else DataFolder(data.absolute())
        self.storage = self.node or self.folder
        self.access = OperatorAccess(self.folder.path if self.folder else None)
        clock = ServerClock(reactor)
        metrics = Metrics(reactor)
        inspector = Inspector(clock)
        connections = Connections(clock, inspector, settings, reactor)
        self.journal = Journal(
            self.storage.open_stores if self.storage else _in_memory,
            partial(StoreThread, reactor),
            clock,
            metrics.timing("commit_seconds", "How long the journal takes over a commit."),
            connections.outbox.holding,
        )
        self.registry = GameRegistry(self.journal, clock, settings, self.node, installed_records)
        workers = WorkerPool(reactor)
        pairing_workers = WorkerPool(reactor, 2)  # apart, as a Swiss round takes seconds
        self.tournaments = Tournaments(self.registry, clock, settings, pairing_workers)
        self.host = Host(
            reactor,
            clock,
            settings,
            self.registry,
            connections,
            inspector,
            workers,
            metrics,
            self.tournaments,
        )

        self.served = [
            served for game in chosen_games(games, settings) if (served := self._serve(game))
        ]
        self.games = {each.game: each.service for each in self.served}
        self.listeners = {each.kind: each.listener for each in self.served if each.listener}
        if settings[HTTP_PORT] is not None:
            routes = tournament_routes(self.tournaments, self.host)
            self.site = build_site(
                self.host, self.served, find_games(), self.access, self.listeners, routes
            )
            self.listeners["http"] = Listener(reactor, HTTP_PORT, settings, self.site)

        announcers = [Announcer(reactor, self._by_protocol())] if announce else []
        upkeep: list[Service] = [
            TimerService(FORGET_TRACES_EVERY, inspector.forget_idle),
            StalledReaders(reactor, connections.open),
        ]
        if (keep_days := settings[KEEP_DAYS]) is not None:
            upkeep.append(Pruner(self.journal, clock, keep_days))

        self._add_stage(self.journal)
        if self.node is not None:
            self.listeners["node"] = self.node.attach(self.journal, self.registry)
            self._add_stage(self.node)
        self._add_stage(self.registry, workers, pairing_workers, metrics, *upkeep)
        self._add_stage(connections)
        self._add_stage(*self.games.values(), self.tournaments)
        self._add_stage(*self.listeners.values(), *announcers)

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
        raise_open_file_limit()
        super().startService()
        self.access.publish(self._console_url() or "")
        self.ready = spawn(self._recover_and_accept())

    def stopService(self) -> Deferred[None]:
        self.running = False
        self.journal.prepare_to_stop()
        return spawn(self._stop_in_order())

    def _serve(self, game: IGame) -> ServedGame | None:
        try:
            service = game.serve(self.host)
        except Exception as error:
            if isinstance(error, StartupError) or is_bundled(game):
                raise
            leave_out(game, f"it failed to start: {error!r}")
            return None
        settings = self.host.settings
        if game.port is None or service.factory is None or settings[game.port] is None:
            return ServedGame(game, service)
        return ServedGame(
            game, service, Listener(self._reactor, game.port, settings, service.factory)
        )

    def _add_stage(self, *services: Service) -> None:
        stage = MultiService()
        for service in services:
            service.setServiceParent(stage)
        stage.setServiceParent(self)

    async def _recover_and_accept(self) -> None:
        games = [game.recover for game in self.games.values()]
        for recover in (self.registry.recover, self.tournaments.recover, *games):
            with suppress(JournalFailure):  # the journal has logged it
                await recover()
        self._on_recovered()
        if self.running:
            for listener in self.listeners.values():
                listener.accept()
            for line in self._table():
                log.info("{line}", line=line)
            if self._terminal is not None:
                self._tell_operator(self._terminal)

    def _tell_operator(self, terminal: TextIO) -> None:
        with suppress(OSError), terminal:
            if url := self._console_url():
                print(f"\nThe console, as its operator: {self.access.link(url)}\n", file=terminal)

    def _console_url(self) -> str | None:
        http = self.listeners.get("http")
        if http is None:
            return None
        if http.port_number is None:  # a Unix socket, behind a proxy whose address we cannot know
            return "/"
        return f"{http.scheme}://{re.sub(EVERY_INTERFACE, 'localhost', http.address)}/"

    def _by_protocol(self) -> dict[str, Listener]:
        return {each.scheme if k == "http" else k: each for k, each in self.listeners.items()}

    def _table(self) -> list[str]:
        http = self.listeners.get("http")
        url = "off" if http is None else self._console_url() if http.host else http.address
        rows = []
        for game, service in self.games.items():
            listener = self.listeners.get(game.record.kind)
            portless = "by WebSocket only" if http and service.factory else "off"
            where = listener.address if listener else portless if game.port else url
            rows.append((game.record.kind, where, service.note))
        rows += [("http", url, ""), ("data", self.storage.place if self.storage else "off", "")]
        if node := self.listeners.get("node"):
            rows.append(("node", node.address, ""))
        hosts = [each.host for kind, each in self.listeners.items() if each.host and kind != "node"]
        if addresses := dict.fromkeys(each for host in hosts for each in lan_addresses(host)):
            first, *others = addresses
            also = f"; or {', '.join(others)}" if others else ""
            rows.append(("lan", first, f"the address for boards and phones{also}"))
        table = [f"  {name:<9} {where:<24} {note}".rstrip() for name, where, note in rows]
        return ["boardsvc is ready:", *table]

    async def _stop_in_order(self) -> None:
        storage, *stages = self
        for stage in reversed(stages):
            with log.failuresHandled("Part of the server did not stop cleanly"):
                await maybeDeferred(stage.stopService).addTimeout(STAGE_TIMEOUT, self._reactor)
        await storage.stopService()  # never cut short
        if self.folder is not None:
            self.folder.release()


def _node(reactor: Any, settings: Settings) -> "Node | None":
    if (url := settings[DATABASE]) is None:
        return None
    try:
        from boardsvc.cluster.node import Node  # a single process never imports psycopg
    except ImportError:
        raise StartupError(NO_DRIVER) from None
    unleased = {game.record.kind for game in find_games() if not game.record.leased}
    return Node(reactor, url, settings, unleased)


def _in_memory() -> tuple[Store, Store]:
    store = SQLiteStore.for_writing(":memory:")
    return store, store
