"""Another node, as this one calls it: one connection, which all forwarded sessions share."""

from contextlib import suppress
from itertools import count
from typing import Any

from twisted.internet import endpoints, error
from twisted.internet.defer import CancelledError
from twisted.internet.interfaces import ITransport
from twisted.internet.protocol import Factory, connectionDone
from twisted.protocols import amp
from twisted.python.failure import Failure

from boardsvc.cluster import amp_commands
from boardsvc.cluster.identity import NodeInfo
from boardsvc.core.interfaces.cluster import ForwardedSession, RemoteClient, Unreachable
from boardsvc.core.interfaces.journal import LeaseLost
from boardsvc.core.lifecycle import StopReason
from boardsvc.core.ports import sockets
from boardsvc.core.refusal import Oversized
from boardsvc.core.scheduling.shared_result import SharedResult
from boardsvc.core.scheduling.tasks import Timer

CONNECT_WITHIN = 2.0
RECONNECT_AFTER = 0.5
# A frozen node is cut off sooner, when its lease runs out. This is for a network that has split.
ANSWER_WITHIN = 15.0


class RemoteNode:
    def __init__(self, reactor: Any, info: NodeInfo, own_id: int) -> None:
        self._reactor = reactor
        self._info = info
        self._own_id = own_id
        self._link: _Link | None = None
        self._attempt: SharedResult[None] | None = None
        self._retry_at = 0.0
        self._gone = False

    async def open_session(self, kind: str, client: RemoteClient) -> ForwardedSession:
        link = await self._connected()
        session = _ForwardedSession(link, next(link.numbers))
        await link.ask(
            amp_commands.OpenSession, session=session.number, kind=kind, address=client.address
        )
        link.clients[session.number] = client
        return session

    async def stop(self, match_id: int, reason: StopReason) -> None:
        link = await self._connected()
        await link.ask(amp_commands.Stop, match_id=match_id, reason=reason)

    def abort(self) -> None:
        """The node has gone, for good."""
        self._gone = True
        if self._link is not None:
            self._link.abort()

    async def _connected(self) -> "_Link":
        if self._attempt is not None:
            await self._attempt.outcome()
        elif not (self._link and self._link.open) and self._may_connect:
            self._attempt = SharedResult()
            await self._attempt.run(self._try_to_connect())
        if not (self._link and self._link.open):
            raise Unreachable()
        return self._link

    @property
    def _may_connect(self) -> bool:
        return not self._gone and self._reactor.seconds() >= self._retry_at

    async def _try_to_connect(self) -> None:
        try:
            with suppress(error.ConnectError, error.DNSLookupError, CancelledError, ValueError):
                self._link = await self._connect()
        finally:
            self._attempt, self._retry_at = None, self._reactor.seconds() + RECONNECT_AFTER
        if self._gone:
            self.abort()

    async def _connect(self) -> "_Link":
        info, link = self._info, _Link(self._reactor)
        plain = endpoints.HostnameEndpoint(self._reactor, info.host, info.port, CONNECT_WITHIN)
        factory = Factory.forProtocol(lambda: link)
        factory.noisy = False
        await endpoints.wrapClientTLS(info.client_options(), plain).connect(factory)
        sockets.tune_and_probe(link.transport)
        # TLS holds this back until the other end has shown the certificate that it published.
        link.transport.write(amp_commands.PREAMBLE.pack(info.secret, self._own_id))
        return link


class _Link(amp.AMP):
    transport: ITransport

    def __init__(self, reactor: Any) -> None:
        super().__init__()
        self.open = True
        self.numbers = count(1)
        self.clients: dict[int, RemoteClient] = {}
        self._told: set[int] = set()
        self._reactor = reactor

    async def ask(self, command: type[amp.Command], **arguments: Any) -> None:
        deadline = Timer(self._reactor, self.abort)
        deadline.start(ANSWER_WITHIN)
        try:
            answer = await self.callRemote(command, **arguments)
        except Exception:  # whatever ended the connection, OpenSSL's errors among them
            raise Unreachable() from None
        finally:
            deadline.cancel()
        if refusal := amp_commands.unpack(**answer):
            raise refusal

    def leave(self, session: int) -> None:
        self._told.discard(session)
        if self.clients.pop(session, None) and self.open:
            self.callRemote(amp_commands.Leave, session=session)

    def abort(self) -> None:
        if self.open:
            self.open = False
            sockets.abort(self.transport)

    @amp_commands.Send.responder
    def send(self, sessions: list[int], messages: list[bytes]) -> dict[str, object]:
        for session, message in zip(sessions, messages, strict=True):
            if session in self.clients:
                self._told.add(session)
                self.clients[session].send(message)
        return {}

    @amp_commands.Dismiss.responder
    def dismiss(self, session: int, **refusal: Any) -> dict[str, object]:
        if session in self.clients:
            self.clients[session].dismiss(amp_commands.unpack(**refusal))
        return {}

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self.open = False
        # A client that has been told nothing yet can wait for the next owner, and never know.
        for session in self._told & self.clients.keys():
            self.clients.pop(session).dismiss(LeaseLost())
        super().connectionLost(reason)


class _ForwardedSession:
    def __init__(self, link: _Link, number: int) -> None:
        self.number = number
        self._link = link

    async def handle(self, request: bytes) -> None:
        if len(request) > amp.MAX_VALUE_LENGTH:
            raise Oversized("too-large", "that request is too large to pass to another node")
        await self._link.ask(amp_commands.Handle, session=self.number, request=request)

    def leave(self) -> None:
        self._link.leave(self.number)
