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

from boardsvc.cluster import calls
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

PROVE_WITHIN = 5.0
MAX_STRANGERS = 256
MAIL_OVERHEAD = 24  # bytes, at most, that AMP adds to a message or its visit's number

log = Logger()


class Door(Factory["Caller"]):
    """Goes inside TLS."""

    noisy = False

    def __init__(
        self,
        clock: IReactorTime,
        secret: bytes,
        receptions: Mapping[str, SessionFactory],
        stop: Stopper,
    ) -> None:
        self.clock = clock
        self.secret = secret
        self.receptions = receptions
        self.stop = stop
        self.callers: dict[Caller, None] = {}  # oldest first

    def buildProtocol(self, addr: IAddress | None) -> "Caller":
        # A node proves itself at once, so the oldest stranger is the least likely to be one.
        strangers = [caller for caller in self.callers if caller.node is None]
        if len(strangers) >= MAX_STRANGERS:
            strangers[0].cut()
        return Caller(self)


class Caller(Protocol):
    """Nothing that it sends is parsed before it has shown this node's secret."""

    transport: ITransport

    def __init__(self, door: Door) -> None:
        self.node: int | None = None
        self._door = door
        self._preamble = b""
        self._answerer = _Answerer(door)
        self._deadline = Timer(door.clock, self.cut)

    def cut(self) -> None:
        self._door.callers.pop(self, None)
        sockets.abort(self.transport)

    def connectionMade(self) -> None:
        self._door.callers[self] = None
        self._deadline.start(PROVE_WITHIN)
        sockets.tune_and_probe(self.transport)

    def dataReceived(self, data: bytes) -> None:
        if self not in self._door.callers:
            return
        if self.node is not None:
            self._answerer.dataReceived(data)
            return
        self._preamble += data
        if len(self._preamble) >= calls.PREAMBLE.size:
            secret, node = calls.PREAMBLE.unpack_from(self._preamble)
            if not compare_digest(secret, self._door.secret):
                self.cut()
                return
            self.node, rest, self._preamble = node, self._preamble[calls.PREAMBLE.size :], b""
            self._deadline.cancel()
            self._answerer.makeConnection(self.transport)
            self._answerer.dataReceived(rest)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._door.callers.pop(self, None)
        self._deadline.cancel()
        if self.node is not None:
            self._answerer.connectionLost(reason)


class _Answerer(amp.AMP):
    """Visits need no limit here: each is a connection that its own node has counted."""

    def __init__(self, door: Door) -> None:
        super().__init__()
        self._door = door
        # The lock keeps a client's leaving behind its last request.
        self._visits: dict[int, tuple[ForwardedSession, DeferredLock]] = {}
        self._mail: list[tuple[int, bytes]] = []
        self._mail_size = 0
        self._collection = Timer(door.clock, self._send_mail)

    def post(self, visit: int, message: bytes) -> None:
        size = len(message) + MAIL_OVERHEAD
        if self._mail_size + size > amp.MAX_VALUE_LENGTH:
            self._send_mail()
        if not self._mail:
            self._collection.start(0)
        self._mail.append((visit, message))
        self._mail_size += size

    def tell(self, command: type[amp.Command], **arguments: Any) -> None:
        if self.transport is not None:
            self.callRemote(command, **arguments)

    def sendBox(self, box: amp.AmpBox) -> None:
        self._send_mail()  # so that nothing overtakes it
        super().sendBox(box)

    @calls.Arrive.responder
    def arrive(self, visit: int, kind: str, address: str) -> dict[str, object]:
        if kind not in self._door.receptions:
            return calls.pack(Unavailable("not-served", f"this game's node does not serve {kind}"))
        visitor = _RemoteVisitor(self, visit, address)
        self._visits[visit] = self._door.receptions[kind](visitor), DeferredLock()
        return {}

    @calls.Handle.responder
    def handle(self, visit: int, request: bytes) -> Deferred[dict[str, object]]:
        guest, lock = self._visits[visit]
        return lock.run(lambda: _answer(guest.handle(request)))

    @calls.Leave.responder
    def leave(self, visit: int) -> dict[str, object]:
        if visit in self._visits:
            guest, lock = self._visits.pop(visit)
            lock.run(guest.leave)
        return {}

    @calls.Stop.responder
    def stop(self, match_id: int, reason: str) -> Deferred[dict[str, object]]:
        return _answer(self._door.stop(match_id, StopReason(reason)))

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        super().connectionLost(reason)
        for visit in list(self._visits):
            self.leave(visit)
        self._send_mail()

    def _send_mail(self) -> None:
        self._collection.cancel()
        mail, self._mail, self._mail_size = self._mail, [], 0
        if mail:
            visits, messages = zip(*mail, strict=True)
            self.tell(calls.Send, visits=visits, messages=messages)


class _RemoteVisitor:
    def __init__(self, link: _Answerer, visit: int, address: str) -> None:
        self.address = address
        self._link = link
        self._visit = visit

    def send(self, message: bytes) -> None:
        self._link.post(self._visit, message)

    def dismiss(self, refusal: Refusal | None = None) -> None:
        self._link.tell(calls.Dismiss, visit=self._visit, **calls.pack(refusal))


def _answer(work: Awaitable[None]) -> Deferred[dict[str, object]]:
    # AMP would close the link on any other error, and every visit with it.
    async def outcome() -> dict[str, object]:
        try:
            await work
        except (LeaseLost, OwnedByAnotherNode):  # the caller has to find the owner again
            return calls.pack(Unreachable())
        except Refusal as refusal:
            return calls.pack(refusal)
        except Exception:
            log.failure("Handling another node's request failed")
            return calls.pack(Unavailable("internal-error", "the server failed; its log says why"))
        return {}

    return Deferred.fromCoroutine(outcome())
