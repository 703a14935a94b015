"""This process as one node of a cluster: its lease, its peers, and their news."""

import socket
import sys
import time
from collections.abc import Collection
from contextlib import closing, suppress
from functools import partial
from ipaddress import ip_address
from typing import Any

from twisted.application.service import Service
from twisted.internet.defer import Deferred, gatherResults
from twisted.internet.task import LoopingCall
from twisted.logger import Logger
from twisted.protocols.tls import TLSMemoryBIOFactory
from zope.interface import implementer

from boardsvc.cluster.async_session import AsyncSession
from boardsvc.cluster.identity import Identity, NodeInfo
from boardsvc.cluster.inbound import NodePortFactory
from boardsvc.cluster.leases import LANES, Leases
from boardsvc.cluster.notifications import Notifications
from boardsvc.cluster.outbound import RemoteNode
from boardsvc.cluster.presence import PresenceTable
from boardsvc.core.flags import Settings, StartupError
from boardsvc.core.flags.server import NODE_PORT
from boardsvc.core.interfaces.cluster import ICluster, OwnedByAnotherNode, SessionFactory
from boardsvc.core.interfaces.journal import JournalFailure
from boardsvc.core.interfaces.rows import MatchRow
from boardsvc.core.ports.listener import Listener
from boardsvc.core.registry import GameRegistry
from boardsvc.core.scheduling.tasks import spawn
from boardsvc.storage.journal import Journal
from boardsvc.storage.postgres import PostgresStore
from boardsvc.storage.session import Session
from boardsvc.storage.store import Store, StoreError
from boardsvc.storage.thread import StoreThread

RENEW_EVERY = 0.5
# The reactor's clock counts any freeze as longer than this, so a heartbeat follows each at once.
HEARTBEAT_EVERY = 0.125
# A longer gap between two heartbeats means that the process was frozen. It is less than the time
# that HAProxy takes to give a node up, and so to send its clients' requests to another.
FROZEN_AFTER = 2.0
REFUSE_AFTER_WAKING = 1.0
# After an outage every lease may have run out. Nodes leave each other this long to renew.
GRACE = 3.0

log = Logger()


def elapsed() -> float:
    """Real seconds, as leases run out in them. Unlike the reactor's, they go on while this process
    is frozen or its machine sleeps. Unlike the date, they never step."""
    if sys.platform == "win32":
        return time.monotonic()
    if sys.platform == "linux":
        return time.clock_gettime(time.CLOCK_BOOTTIME)
    return time.clock_gettime(time.CLOCK_MONOTONIC)  # on macOS, `monotonic` leaves out sleep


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
        self._session_factories: dict[str, SessionFactory] = {}
        self._peers: dict[int, RemoteNode] = {}
        # The lease has a thread to itself, so that no queue of requests can cost it.
        self._lease_database = self._make_database("lease", writes=True)
        self._database = self._make_database("requests", writes=True)
        self._notifications = Notifications(
            self._make_database("notifications"), reactor, self._identity.name, self._note_change
        )
        self._heartbeat = LoopingCall(self._beat)
        self._heartbeat.clock = reactor
        self._renewing = False
        self._last_beat = self._renew_at = self._awake_at = self._grace_ends = 0.0

    @property
    def place(self) -> str:
        """The database's URL, without the password."""
        return self._database.session.description

    def attach(self, journal: Journal, registry: GameRegistry) -> Listener:
        """Give the port that other nodes call."""
        self._journal, self._registry = journal, registry
        self._port = NodePortFactory(
            self._reactor, self._identity.secret, self._session_factories, registry.stop
        )
        tls = TLSMemoryBIOFactory(self._identity.server_options(), False, self._port)
        self._listener = Listener(self._reactor, NODE_PORT, self._settings, tls)
        return self._listener

    def check(self) -> None:
        """Reach the database and make its tables, or raise StartupError."""
        try:
            with closing(self._store(self._session(writes=True))) as store:
                store.create()
        except StoreError as error:
            raise StartupError(f"--database: {self.place}: {error}") from None

    def open_stores(self) -> tuple[Store, Store]:
        self.check()
        writer, reader = self._session(writes=True), self._session(writes=False)
        reader.follow(writer)  # a move after an outage reads first, and the clocks run by then
        return self._store(writer), self._store(reader)

    def startService(self) -> None:
        self._info = self._make_info()
        try:
            lane, _ = self._leases(self._lease_database).renew(self._info)
            self._journal.ids.keep_to(lane, LANES)
            self._journal.reserve_ids()
        except StoreError as error:
            raise StartupError(f"--database: {self.place}: {error}") from None
        super().startService()
        self._lease_database.open()
        self._database.open()
        self._notifications.start()
        self._last_beat = elapsed()
        self._grace_ends = self._last_beat + GRACE
        self._heartbeat.start(HEARTBEAT_EVERY, now=False)

    def stopService(self) -> Deferred[Any] | None:
        if not self.running:
            return None
        super().stopService()
        if self._heartbeat.running:
            self._heartbeat.stop()
        self._lease_database.prepare_to_stop()
        for peer in self._peers.values():
            peer.abort()
        for connection in list(self._port.connections):
            connection.abort()
        closings = (self._give_up(), self._database.close(), self._notifications.stop())
        return gatherResults(map(spawn, closings))

    async def claim(self, match_id: int) -> None:
        owner = await self._database.run(
            partial(self._leases(self._database).claim, match_id, from_lapsed=self._grace_is_over)
        )
        if owner is not None:
            if owner.id not in self._peers:
                self._peers[owner.id] = RemoteNode(self._reactor, owner, self._identity.id)
            raise OwnedByAnotherNode(match_id, self._peers[owner.id])

    def require_awake(self) -> None:
        now = elapsed()
        if now - self._last_beat > FROZEN_AFTER or now < self._awake_at:
            raise JournalFailure("read")

    def receive(self, kind: str, open_session: SessionFactory) -> None:
        self._session_factories[kind] = open_session

    def presence_store(self, kind: str) -> PresenceTable:
        return PresenceTable(self._database, kind)

    @property
    def _grace_is_over(self) -> bool:
        now = elapsed()
        return now >= self._grace_ends and now - self._last_beat <= FROZEN_AFTER

    def _beat(self) -> None:
        now = elapsed()
        if (gap := now - self._last_beat) > FROZEN_AFTER:
            log.warn("This node stood still for {gap:.0f} s.", gap=gap)
            self._awake_at = now + REFUSE_AFTER_WAKING
            self._grace_ends = now + GRACE
        self._last_beat = now
        if not self._renewing and now >= self._renew_at:
            self._renew_at = now + RENEW_EVERY - HEARTBEAT_EVERY / 2
            spawn(self._renew())

    async def _renew(self) -> None:
        self._renewing = True
        leases, began = self._leases(self._lease_database), elapsed()
        try:
            lane, is_unbroken = await self._lease_database.run(partial(leases.renew, self._info))
            self._journal.ids.keep_to(lane, LANES)
            if not is_unbroken or elapsed() - began > FROZEN_AFTER:
                self._grace_ends = elapsed() + GRACE
            await (self._drop_dead_peers if self._grace_is_over else self._catch_up)(leases)
        except JournalFailure:
            self._grace_ends = elapsed() + GRACE
            self._journal.probe_soon()  # so that /healthz and the turn clocks know too
        finally:
            self._renewing = False

    async def _drop_dead_peers(self, leases: Leases) -> None:
        # Listed first, as a node may join while the database answers.
        inbound, peers = [each for each in self._port.connections if each.node], set(self._peers)
        running = await self._lease_database.run(leases.running)
        if self._identity.id not in running:  # the database's clock has just stepped
            return
        for connection in inbound:
            if connection.node not in running:
                connection.abort()
        for node in peers - running:
            self._peers.pop(node).abort()

    async def _catch_up(self, leases: Leases) -> None:
        """Find out what happened while this node was away."""
        self._journal.ids.skip_past(
            await self._lease_database.run(PostgresStore(self._lease_database.session).newest_id)
        )
        held = self._registry.leased()
        lost = await self._lease_database.run(partial(leases.lost, [match.id for match in held]))
        for match in held:
            if match.id in lost:
                match.lose_lease()

    async def _give_up(self) -> None:
        try:
            with suppress(JournalFailure):
                await self._lease_database.run(self._leases(self._lease_database).give_up)
        finally:
            await self._lease_database.close()

    def _note_change(self, row: MatchRow) -> None:
        self._journal.ids.skip_past(row.id)
        self._registry.hear_of(row)

    def _make_info(self) -> NodeInfo:
        host, port = self._listener.host, self._listener.port_number
        if host is None or port is None:
            raise StartupError(f"{NODE_PORT}: other nodes need a TCP port to call")
        return self._identity.info(
            socket.gethostname() if ip_address(host).is_unspecified else host, port
        )

    def _leases(self, database: AsyncSession) -> Leases:
        return Leases(database.session, self._identity.id)

    def _make_database(self, job: str, writes: bool = False) -> AsyncSession:
        return AsyncSession(self._session(writes), StoreThread(self._reactor, f"cluster {job}"))

    def _store(self, session: Session) -> PostgresStore:
        return PostgresStore(session, self._identity.id, self._unleased)

    def _session(self, writes: bool) -> Session:
        try:
            return Session(self._url, self._identity.name, writes=writes)
        except StoreError as error:
            raise StartupError(f"--database {error}") from None
