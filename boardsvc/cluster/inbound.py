"""The node port: other nodes bring their clients to the matches that this one owns."""

from collections.abc import Awaitable, Callable, Mapping
from hmac import compare_digest
from typing import Any, TypeAlias

from twisted.internet.defer import Deferred, DeferredLock
from twisted.internet.interfaces import IAddress, IReactorTime, ITransport
from twisted.internet.protocol import Factory, Protocol, connectionDone
from twisted.logger import Logger
from twisted.protocols import amp
from twisted.python.failure import Failure

from boardsvc.cluster import amp_commands
from boardsvc.core.interfaces.cluster import (
    ForwardedSession,
    OwnedByAnotherNode,
    SessionFactory,
    Unreachable,
)
from boardsvc.core.interfaces.journal import LeaseLost
from boardsvc.core.lifecycle import StopReason
from boardsvc.core.ports import sockets
from boardsvc.core.refusal import Refusal, Unavailable
from boardsvc.core.scheduling.tasks import Timer

Stopper: TypeAlias = Callable[[int, StopReason], Awaitable[None]]

AUTHENTICATE_WITHIN = 5.0
MAX_UNAUTHENTICATED = 256
MESSAGE_OVERHEAD = 24  # bytes, at most, that AMP adds to a message or its session's number

log = Logger()


class NodePortFactory(Factory["NodePortProtocol"]):
    """Goes inside TLS."""

    noisy = False

    def __init__(
        self,
        clock: IReactorTime,
        secret: bytes,
        session_factories: Mapping[str, SessionFactory],
        stop: Stopper,
    ) -> None:
        self.clock = clock
        self.secret = secret
        self.session_factories = session_factories
        self.stop = stop
        self.connections: dict[NodePortProtocol, None] = {}  # oldest first

    def buildProtocol(self, addr: IAddress | None) -> "NodePortProtocol":
        # A node proves itself at once, so the oldest of these is the least likely to be one.
        unauthenticated = [each for each in self.connections if each.node is None]
        if len(unauthenticated) >= MAX_UNAUTHENTICATED:
            unauthenticated[0].abort()
        return NodePortProtocol(self)


class NodePortProtocol(Protocol):
    """Nothing that it sends is parsed before it has shown this node's secret."""

    transport: ITransport

    def __init__(self, factory: NodePortFactory) -> None:
        self.node: int | None = None
        self._factory = factory
        self._preamble = b""
        self._host = _SessionHost(factory)
        self._deadline = Timer(factory.clock, self.abort)

    def abort(self) -> None:
        self._factory.connections.pop(self, None)
        sockets.abort(self.transport)

    def connectionMade(self) -> None:
        self._factory.connections[self] = None
        self._deadline.start(AUTHENTICATE_WITHIN)
        sockets.tune_and_probe(self.transport)

    def dataReceived(self, data: bytes) -> None:
        if self not in self._factory.connections:
            return
        if self.node is not None:
            self._host.dataReceived(data)
            return
        self._preamble += data
        if len(self._preamble) >= amp_commands.PREAMBLE.size:
            secret, node = amp_commands.PREAMBLE.unpack_from(self._preamble)
            if not compare_digest(secret, self._factory.secret):
                self.abort()
                return
            self.node, rest, self._preamble = (
                node,
                self._preamble[amp_commands.PREAMBLE.size :],
                b"",
            )
            self._deadline.cancel()
            self._host.makeConnection(self.transport)
            self._host.dataReceived(rest)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._factory.connections.pop(self, None)
        self._deadline.cancel()
        if self.node is not None:
            self._host.connectionLost(reason)


class _SessionHost(amp.AMP):
    """Sessions need no limit here: each is a connection that its own node has counted."""

    def __init__(self, factory: NodePortFactory) -> None:
        super().__init__()
        self._factory = factory
        # The lock keeps a client's leaving behind its last request.
        self._sessions: dict[int, tuple[ForwardedSession, DeferredLock]] = {}
        self._batch: list[tuple[int, bytes]] = []
        self._batch_size = 0
        self._batch_timer = Timer(factory.clock, self._send_batch)

    def post(self, number: int, message: bytes) -> None:
        size = len(message) + MESSAGE_OVERHEAD
        if self._batch_size + size > amp.MAX_VALUE_LENGTH:
            self._send_batch()
        if not self._batch:
            self._batch_timer.start(0)
        self._batch.append((number, message))
        self._batch_size += size

    def tell(self, command: type[amp.Command], **arguments: Any) -> None:
        if self.transport is not None:
            self.callRemote(command, **arguments)

    def sendBox(self, box: amp.AmpBox) -> None:
        self._send_batch()  # so that nothing overtakes it
        super().sendBox(box)

    @amp_commands.OpenSession.responder
    def open_session(self, session: int, kind: str, address: str) -> dict[str, object]:
        if kind not in self._factory.session_factories:
            return amp_commands.pack(
                Unavailable("not-served", f"this game's node does not serve {kind}")
            )
        client = _RemoteClient(self, session, address)
        self._sessions[session] = self._factory.session_factories[kind](client), DeferredLock()
        return {}

    @amp_commands.Handle.responder
    def handle(self, session: int, request: bytes) -> Deferred[dict[str, object]]:
        forwarded, lock = self._sessions[session]
        return lock.run(lambda: _answer(forwarded.handle(request)))

    @amp_commands.Leave.responder
    def leave(self, session: int) -> dict[str, object]:
        if session in self._sessions:
            forwarded, lock = self._sessions.pop(session)
            lock.run(forwarded.leave)
        return {}

    @amp_commands.Stop.responder
    def stop(self, match_id: int, reason: str) -> Deferred[dict[str, object]]:
        return _answer(self._factory.stop(match_id, StopReason(reason)))

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        super().connectionLost(reason)
        for number in list(self._sessions):
            self.leave(number)
        self._send_batch()

    def _send_batch(self) -> None:
        self._batch_timer.cancel()
        batch, self._batch, self._batch_size = self._batch, [], 0
        if batch:
            numbers, messages = zip(*batch, strict=True)
            self.tell(amp_commands.Send, sessions=numbers, messages=messages)


class _RemoteClient:
    def __init__(self, link: _SessionHost, number: int, address: str) -> None:
        self.address = address
        self._link = link
        self._number = number

    def send(self, message: bytes) -> None:
        self._link.post(self._number, message)

    def dismiss(self, refusal: Refusal | None = None) -> None:
        self._link.tell(amp_commands.Dismiss, session=self._number, **amp_commands.pack(refusal))


def _answer(work: Awaitable[None]) -> Deferred[dict[str, object]]:
    # AMP would close the link on any other error, and every session with it.
    async def outcome() -> dict[str, object]:
        try:
            await work
        except (LeaseLost, OwnedByAnotherNode):  # the caller has to find the owner again
            return amp_commands.pack(Unreachable())
        except Refusal as refusal:
            return amp_commands.pack(refusal)
        except Exception:
            log.failure("Handling another node's request failed")
            return amp_commands.pack(
                Unavailable("internal-error", "the server failed; its log says why")
            )
        return {}

    return Deferred.fromCoroutine(outcome())
