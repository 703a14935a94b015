"""A game client's connection, guarded by the limits that hold on every port."""

import typing
from collections.abc import Callable, Iterable, Iterator
from typing import ClassVar, cast

from twisted.application.service import Service
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IConsumer, ITransport
from twisted.internet.protocol import Protocol, connectionDone
from twisted.logger import Logger
from twisted.python.failure import Failure

from boardsvc.core import flags
from boardsvc.core.clock import IClock
from boardsvc.core.connection.direct import DirectWriter, Outbox
from boardsvc.core.connection.inspector import Inspector
from boardsvc.core.connection.rough_network import RoughNetwork, RoughTransport
from boardsvc.core.connection.send_queue import Backlogs, SendQueue
from boardsvc.core.flags.server import (
    IDLE_TIMEOUT,
    MAX_CONNECTIONS,
    MAX_CONNECTIONS_EACH,
    PUBLIC,
    ROUGH_NETWORK,
    SEED,
)
from boardsvc.core.ports import sockets
from boardsvc.core.ports.addresses import is_private
from boardsvc.core.ports.bans import Banned, Bans
from boardsvc.core.ports.quota import LOCAL, Quota, address_of
from boardsvc.core.refusal import Refusal
from boardsvc.core.scheduling.fair_queue import FairQueue
from boardsvc.core.scheduling.tasks import Timer
from boardsvc.core.system.limits import descriptor_limit

CLOSE_WITHIN = 30.0
LINGER = 2.0
SHUTDOWN_GRACE = 1.5
# Kept from clients: for the journal, workers, engines, and those who are being turned away.
SPARE_DESCRIPTORS = 256
MAX_LINGERING = 32

log = Logger()


class Closable(typing.Protocol):
    def shut_down(self) -> None:
        """Close within SHUTDOWN_GRACE, as politely as that allows."""


class Connections(Service):
    """Every open connection, on every port. Stopping closes them."""

    def __init__(
        self, clock: IClock, inspector: Inspector, settings: flags.Settings, reactor: object = None
    ) -> None:
        self._reactor = reactor  # some kinds hold only so many sockets
        self.clock = clock
        self.inspector = inspector
        self.idle_timeout = settings[IDLE_TIMEOUT]
        self.rough = RoughNetwork(clock, settings[SEED]) if settings[ROUGH_NETWORK] else None
        #: A share of the reactor each, for games' input, HTTP's requests, and all long output.
        self.fair_queue = FairQueue(clock)
        self.request_queue = FairQueue(clock)
        self.output_queue = FairQueue(clock)
        self.backlogs = Backlogs()
        self.outbox = Outbox()
        self.bans = Bans(clock)
        self._quota = Quota(
            "connections", settings[MAX_CONNECTIONS], settings[MAX_CONNECTIONS_EACH]
        )
        self._settings = settings
        self._lingering: set[Closable] = set()
        self.open: dict[Closable, str] = {}  # with their addresses
        self._all_closed: Deferred[None] | None = None

    def admit(self, connection: Closable, address: str) -> None:
        """Count a new connection, or raise Unavailable or Banned."""
        self.bans.check(address)
        self._quota.take(address)
        self.open[connection] = address

    def move(self, connection: Closable, address: str) -> None:
        """Count a proxy's connection as its client's. It raises as `admit` does."""
        self.bans.check(address)
        self._quota.move(self.open[connection], address)
        self.open[connection] = address

    def ban(self, address: str, seconds: float) -> None:
        """Close its connections, and admit no more for so long."""
        self.bans.add(address, seconds)
        for connection in [each for each, at in self.open.items() if at == address]:
            if isinstance(connection, Connection):
                connection.expel(Banned(seconds))
            else:
                connection.shut_down()

    def may_browse(self, address: str, outside: str) -> bool:
        """Whether a client that shows no key may have lists, names and other people's matches."""
        return self._settings[PUBLIC] or (is_private(address) and not outside)

    def let_linger(self, connection: Closable) -> bool:
        """Whether one that was not admitted may stay open for a moment, to read why."""
        if len(self._lingering) < MAX_LINGERING:
            self._lingering.add(connection)
        return connection in self._lingering

    def remove(self, connection: Closable) -> None:
        self._lingering.discard(connection)
        if connection in self.open:
            self._quota.give_back(self.open.pop(connection))
        if not self.open and self._all_closed is not None:
            all_closed, self._all_closed = self._all_closed, None
            all_closed.callback(None)

    def startService(self) -> None:
        super().startService()
        if (limit := descriptor_limit(self._reactor)) is None:
            return
        room = limit.count - min(SPARE_DESCRIPTORS, limit.count // 2)
        if 0 < room < self._settings[MAX_CONNECTIONS]:
            self._quota = Quota("connections", room, self._settings[MAX_CONNECTIONS_EACH])
            log.info(
                "{cause}, so {flag} is lowered to {room}.",
                cause=limit.cause,
                flag=str(MAX_CONNECTIONS),
                room=room,
            )

    def stopService(self) -> Deferred[None]:
        super().stopService()
        all_closed: Deferred[None] = Deferred()
        if self.open:
            self._all_closed = all_closed
        else:
            all_closed.callback(None)
        for connection in list(self.open):
            connection.shut_down()
        return all_closed.addCallback(self._finish_jobs)

    def _finish_jobs(self, _: None) -> None:
        for queue in (self.fair_queue, self.request_queue, self.output_queue):
            queue.finish()


class Connection(Protocol):
    """Subclasses fill in `opened`, `received`, `explain` and `closed`.

    Nothing is received after `close`. `closed` is called once, if `opened` was.
    """

    # Over 30 attributes in its __dict__ slow each call of an object: by 7% of a move, in all.
    __slots__ = (
        "_admitted",
        "_connections",
        "_deadline",
        "_direct",
        "address",
        "clock",
        "closing",
        "send_queue",
        "trace",
    )

    kind: ClassVar[str]
    transport: ITransport
    #: What a client that leaves with bytes unread should have done.
    unterminated_cure: ClassVar[str] = "end each message with a newline"
    #: Whether the transport keeps messages apart, as a WebSocket does.
    framed = False
    #: Whether it came by a WebSocket that a page of another origin opened.
    from_another_origin = False
    #: Of a WebSocket: why it counts as on the internet though `address` is private, if it does.
    outside = ""
    #: Told of each role and match that the client takes up.
    on_seated: Callable[[str, int], None] | None = None

    def __init__(self, connections: Connections, gap: float = 0) -> None:
        self.clock = connections.clock
        self.address = LOCAL
        self.closing = False
        self.send_queue = SendQueue(
            self.clock,
            connections.output_queue,
            connections.backlogs,
            self._write,
            self._overflowed,
            gap,
        )
        self._connections = connections
        self._admitted = False
        self._direct: DirectWriter | None = None
        self._deadline = Timer(self.clock, self._deadline_passed)

    @property
    def may_browse(self) -> bool:
        return self._connections.may_browse(self.address, self.outside)

    def opened(self) -> None:
        """The client is within the limits: greet it."""

    def received(self, data: bytes) -> None:
        raise NotImplementedError

    def explain(self, refusal: Refusal) -> None:
        """Send as much of a refusal as this wire can say. It may come before `opened`."""

    def say_goodbye(self) -> None:
        """Tell the client, in its own protocol, that the server is shutting down."""

    def closed(self) -> None:
        """The client has gone."""

    def unparsed(self) -> bytes:
        """The bytes that still wait for a terminator."""
        return b""

    def without_secrets(self, data: bytes) -> bytes:
        """The next bytes from the client, as the inspector may show them."""
        return data

    def frames(self, data: bytes) -> Iterable[bytes]:
        """The messages in one write, for a wire that sends several at once."""
        return (data,)

    def use_frames(self) -> None:
        """Each write is one message, so none needs a gap. Call it before connecting."""
        self.framed = self.send_queue.framed = True
        self.send_queue.gap = 0

    def send(self, message: bytes) -> None:
        self.send_queue.send(message)

    def stream(self, chunks: Iterator[bytes]) -> None:
        self.send_queue.stream(chunks)

    def refuse(self, refusal: Refusal) -> None:
        self.trace.refused(refusal)
        self.explain(refusal)

    def engage(self, role: str, match_id: int | None = None) -> None:
        """The client is seated, waiting or watching, and so may be silent for ever."""
        self.trace.role = role if match_id is None else f"{role} in match {match_id}"
        if match_id is not None and self.on_seated is not None:
            self.on_seated(role, match_id)
        if not self.closing:
            self._deadline.cancel()

    def disengage(self) -> None:
        if self._connections.idle_timeout and not self.closing:
            self._deadline.start(self._connections.idle_timeout)

    def write_through(self) -> None:
        """Hand each message to the socket at once, for a wire that sends few at a time.

        Call it before anything is sent.
        """
        if hasattr(self.transport, "write_through"):  # a WebSocket
            self.transport.write_through()
        else:
            self._direct = DirectWriter(self.transport)
            if not self.send_queue.gap:  # which a held message would shorten
                self._direct.outbox = self._connections.outbox

    def close(self) -> None:
        """Hang up once all that was sent has gone out."""
        self._close(self.transport.loseConnection, CLOSE_WITHIN)

    def expel(self, refusal: Refusal) -> None:
        """Refuse and hang up on a client that may still be sending."""
        self.refuse(refusal)
        self._close(lambda: sockets.stop_writing(self.transport), LINGER)

    def shut_down(self) -> None:
        if not self.closing:
            self.say_goodbye()
            self.close()
        if self._admitted:
            self._deadline.start(SHUTDOWN_GRACE)

    def connectionMade(self) -> None:
        if (rough := self._connections.rough) is not None and not self.framed:
            self.transport = cast(ITransport, rough.wrap(self.transport, self.kind))
        peer = self.transport.getPeer()
        self.address = address_of(peer)
        client = f"{self.address}:{peer.port}" if hasattr(peer, "port") else self.address
        self.trace = self._connections.inspector.open(self.kind, client)
        self.trace.address = self.address
        self.trace.from_console = self.on_seated is not None
        cast(IConsumer, self.transport).registerProducer(self.send_queue, True)
        try:
            self._connections.admit(self, self.address)
        except Refusal as refusal:
            self.refuse(refusal)
            self._close(self.transport.loseConnection, LINGER)
            return
        self._admitted = True
        self.trace.unparsed = self.unparsed
        sockets.tune(self.transport)
        self.disengage()
        self.opened()

    def dataReceived(self, data: bytes) -> None:
        if not self.closing:
            self.trace.received(self.without_secrets(data))
            self.received(data)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        if refusal := sockets.tls_failure(reason):
            self.trace.refused(refusal)
        if not self.closing:
            self._client_hung_up()
        self.closing = True
        self.on_seated = None
        self.send_queue.discard()
        sockets.drop_producer(self.transport)
        if isinstance(self.transport, RoughTransport):
            self.transport.discard()
        self._deadline.close()
        self.trace.left()
        if self._admitted:
            self._admitted = False
            try:
                self.closed()
            finally:
                self._connections.remove(self)

    def _client_hung_up(self) -> None:
        self.trace.left_unterminated(self.unparsed(), self.unterminated_cure)

    def _write(self, data: bytes) -> None:
        self.trace.sent(data)
        (self._direct or self.transport).write(data)

    def _close(self, hang_up: Callable[[], None], within: float) -> None:
        def when_empty() -> None:
            cast(IConsumer, self.transport).unregisterProducer()
            hang_up()

        if not self.closing:
            self.closing = True
            self._deadline.start(within)
            self.send_queue.close(when_empty)

    def _overflowed(self) -> None:
        reason = "more output went unread than the server can keep; read faster"
        self.trace.refused(Refusal("slow-reader", reason))
        self.closing = True
        sockets.abort(self.transport)

    def _deadline_passed(self) -> None:
        if self.closing:
            sockets.abort(self.transport)
        else:
            idle = self._connections.idle_timeout
            self.refuse(Refusal("idle", f"no game was joined or watched within {idle:g} s"))
            self.close()
