"""This process as one node of a cluster: its lease, its neighbours, and what it hears."""

import socket
from collections.abc import Collection
from contextlib import closing, suppress
from functools import partial
from ipaddress import ip_address
from typing import Any

from twisted.application.service import Service
from twisted.internet.defer import Deferred, gatherResults
from twisted.logger import Logger
from twisted.protocols.tls import TLSMemoryBIOFactory
from zope.interface import implementer

from boardsvc.cluster.desk import Desk
from boardsvc.cluster.identity import Card, Identity
from boardsvc.cluster.inbound import Door
from boardsvc.cluster.leases import LANES, Leases
from boardsvc.cluster.notices import Notices
from boardsvc.cluster.outbound import Neighbour
from boardsvc.cluster.presence import PresenceTable
from boardsvc.core.flags import Settings, StartupError
from boardsvc.core.flags.server import NODE_PORT
from boardsvc.core.interfaces.cluster import ICluster, OwnedByAnotherNode, SessionFactory
from boardsvc.core.interfaces.journal import JournalFailure
from boardsvc.core.interfaces.rows import MatchRow
from boardsvc.core.ports.listener import Listener
from boardsvc.core.registry import GameRegistry
from boardsvc.core.scheduling.tasks import Timer, spawn
from boardsvc.storage.journal import Journal, StoreThread
from boardsvc.storage.postgres import PostgresStore
from boardsvc.storage.session import Session
from boardsvc.storage.store import Store, StoreError

BEAT = 1.0
# A longer gap between two beats means that the process was frozen.
STANDSTILL = 3.0
# After an outage every lease may have run out. Nodes leave each other this long to renew.
SETTLE = 4.0

log = Logger()


@implementer(ICluster)
class Node(Service):
    shared = True

    def __init__(
        self, reactor: Any, url: str, settings: Settings, unleased: Collection[str]
    ) -> None:
        """`unleased` names the games whose matches no node owns. Call `attach` next."""
        self._reactor = reactor
        self._url = url
        self._settings = settings
        self._unleased = unleased
        self._identity = Identity()
        self._receptions: dict[str, SessionFactory] = {}
        self._neighbours: dict[int, Neighbour] = {}
        # The lease has a thread to itself, so that no queue of requests can cost it.
        self._heart, self._desk = self._make_desk("lease"), self._make_desk("requests")
        self._notices = Notices(
            self._make_desk("notices"), reactor, self._identity.name, self._hear
        )
        self._timer = Timer(reactor, self._beat)
        self._renewing = False
        self._last_beat = self._awake_at = self._settled_at = 0.0

    @property
    def place(self) -> str:
        """The database's URL, without the password."""
        return self._desk.session.description

    def attach(self, journal: Journal, registry: GameRegistry) -> Listener:
        """Give the port that other nodes call."""
        self._journal, self._registry = journal, registry
        self._door = Door(self._reactor, self._identity.secret, self._receptions, registry.stop)
        tls = TLSMemoryBIOFactory(self._identity.server_options(), False, self._door)
        self._listener = Listener(self._reactor, NODE_PORT, self._settings, tls)
        return self._listener

    def check(self) -> None:
        """Reach the database and make its tables, or raise StartupError."""
        try:
            with closing(self._store()) as store:
                store.create()
        except StoreError as error:
            raise StartupError(f"--database: {self.place}: {error}") from None

    def open_stores(self) -> tuple[Store, Store]:
        self.check()
        return self._store(), self._store()

    def startService(self) -> None:
        self._card = self._make_card()
        try:
            self._journal.ids.keep_to(self._leases(self._heart).renew(self._card), LANES)
            self._journal.reserve_ids()
        except StoreError as error:
            raise StartupError(f"--database: {self.place}: {error}") from None
        super().startService()
        self._heart.open()
        self._desk.open()
        self._notices.start()
        self._last_beat = self._reactor.seconds()
        self._settled_at = self._last_beat + SETTLE
        self._timer.start(BEAT)

    def stopService(self) -> Deferred[Any] | None:
        if not self.running:
            return None
        super().stopService()
        self._timer.cancel()
        for neighbour in self._neighbours.values():
            neighbour.cut()
        for caller in list(self._door.callers):
            caller.cut()
        closings = (self._give_up(), self._desk.close(), self._notices.stop())
        return gatherResults(map(spawn, closings))

    async def claim(self, match_id: int) -> None:
        owner = await self._desk.run(
            partial(self._leases(self._desk).claim, match_id, from_lapsed=self._settled)
        )
        if owner is not None:
            if owner.id not in self._neighbours:
                self._neighbours[owner.id] = Neighbour(self._reactor, owner, self._identity.id)
            raise OwnedByAnotherNode(match_id, self._neighbours[owner.id])

    def require_awake(self) -> None:
        now = self._reactor.seconds()
        if now - self._last_beat > STANDSTILL or now < self._awake_at:
            raise JournalFailure("read")

    def receive(self, kind: str, open_session: SessionFactory) -> None:
        self._receptions[kind] = open_session

    def presence_store(self, kind: str) -> PresenceTable:
        return PresenceTable(self._desk, kind)

    @property
    def _settled(self) -> bool:
        return bool(self._reactor.seconds() >= self._settled_at)

    def _beat(self) -> None:
        now = self._reactor.seconds()
        if (gap := now - self._last_beat) > STANDSTILL:
            log.warn("This node stood still for {gap:.0f} s.", gap=gap)
            self._awake_at = now + BEAT
            self._settled_at = now + SETTLE
        self._last_beat = now
        self._timer.start(BEAT)
        if not self._renewing:
            spawn(self._renew())

    async def _renew(self) -> None:
        self._renewing = True
        leases, began = self._leases(self._heart), self._reactor.seconds()
        try:
            lane = await self._heart.run(partial(leases.renew, self._card))
            self._journal.ids.keep_to(lane, LANES)
            if self._reactor.seconds() - began > STANDSTILL:
                self._settled_at = self._reactor.seconds() + SETTLE
            await (self._cut_off_the_gone if self._settled else self._take_stock)(leases)
        except JournalFailure:
            self._settled_at = self._reactor.seconds() + SETTLE
            self._journal.probe_soon()  # so that /healthz and the turn clocks know too
        finally:
            self._renewing = False

    async def _cut_off_the_gone(self, leases: Leases) -> None:
        # Listed first, as a node may join while the database answers.
        callers, neighbours = [c for c in self._door.callers if c.node], set(self._neighbours)
        running = await self._heart.run(leases.running)
        for caller in callers:
            if caller.node not in running:
                caller.cut()
        for node in neighbours - running:
            self._neighbours.pop(node).cut()

    async def _take_stock(self, leases: Leases) -> None:
        """Find out what happened while this node was away."""
        self._journal.ids.skip_past(
            await self._heart.run(PostgresStore(self._heart.session).newest_id)
        )
        held = self._registry.leased()
        lost = await self._heart.run(partial(leases.lost, [match.id for match in held]))
        for match in held:
            if match.id in lost:
                match.lose_lease()

    async def _give_up(self) -> None:
        try:
            with suppress(JournalFailure):
                await self._heart.run(self._leases(self._heart).give_up)
        finally:
            await self._heart.close()

    def _hear(self, row: MatchRow) -> None:
        self._journal.ids.skip_past(row.id)
        self._registry.hear_of(row)

    def _make_card(self) -> Card:
        host, port = self._listener.host, self._listener.port_number
        if host is None or port is None:
            raise StartupError(f"{NODE_PORT}: other nodes need a TCP port to call")
        return self._identity.card(
            socket.gethostname() if ip_address(host).is_unspecified else host, port
        )

    def _leases(self, desk: Desk) -> Leases:
        return Leases(desk.session, self._identity.id)

    def _make_desk(self, job: str) -> Desk:
        return Desk(self._session(), StoreThread(self._reactor, f"cluster {job}"))

    def _store(self) -> PostgresStore:
        return PostgresStore(self._session(), self._identity.id, self._unleased)

    def _session(self) -> Session:
        try:
            return Session(self._url, self._identity.name)
        except StoreError as error:
            raise StartupError(f"--database {error}") from None
