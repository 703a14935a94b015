"""What it takes to share a journal with other nodes. `boardsvc.cluster` provides it."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from typing import Protocol, TypeAlias

from attrs import frozen
from zope.interface import Attribute, Interface, implementer

from boardsvc.core.flags.server import DATABASE
from boardsvc.core.lifecycle import StopReason
from boardsvc.core.refusal import Refusal, Unavailable

NO_DRIVER = f"{DATABASE} needs psycopg: pip install 'boardsvc[postgres]'"


class Unreachable(Unavailable):
    """A match's node does not answer. If it stays so, its lease runs out."""

    def __init__(self) -> None:
        super().__init__("node-unreachable", "this game's node is away; try again shortly")


class RemoteClient(Protocol):
    """A client's connection, as the node that serves its match may use it."""

    address: str

    def send(self, message: bytes) -> None: ...

    def dismiss(self, refusal: Refusal | None = None) -> None:
        """End the session; with a refusal, the connection too."""


class ForwardedSession(Protocol):
    """One client's session at the node that serves its match."""

    async def handle(self, request: bytes) -> None:
        """Carry out one request, or raise Refusal."""

    def leave(self) -> None:
        """The client has gone."""


#: How a game takes in the clients of other nodes.
SessionFactory: TypeAlias = Callable[[RemoteClient], ForwardedSession]


class Peer(Protocol):
    """Another node. Any call may raise Unreachable."""

    async def open_session(self, kind: str, client: RemoteClient) -> ForwardedSession: ...

    async def stop(self, match_id: int, reason: StopReason) -> None: ...


class OwnedByAnotherNode(Unavailable):
    """Another node holds the match's lease. A game that can, passes its client through."""

    def __init__(self, match_id: int, owner: Peer) -> None:
        super().__init__("elsewhere", "another node serves this game; connect to that one")
        self.match_id = match_id
        self.owner = owner


@frozen
class Presence:
    name: str
    seen: float
    present: bool
    waiting: int | None  # the id of its newest match in that phase
    playing: int | None


class PresenceStore(Protocol):
    """Who is ready to be given a match, on any node. A `name` is that match's key."""

    async def mark(self, name: str, seconds: float, limit: int) -> bool:
        """It was seen just now, and is present for that long. False if `limit` others are."""

    async def bind(self, name: str, address: str, seconds: float, force: bool = False) -> bool:
        """Keep `name` for that address, for that long. False if another has it, unless `force`."""

    async def address_of(self, name: str) -> str | None: ...

    async def page(self, after: str, limit: int) -> list[Presence]:
        """In order of name."""

    def reserve(self, name: str) -> AbstractAsyncContextManager[bool]:
        """True for one caller at a time, if `name` is present and has no match waiting. It is then
        no longer present, unless the block fails."""


class ICluster(Interface):
    """Any call may fail with JournalFailure."""

    shared: bool = Attribute("Whether other nodes write to the journal too.")

    async def claim(match_id: int) -> None:
        """Take the lease on a stored match, or raise OwnedByAnotherNode."""

    def require_awake() -> None:
        """Raise if this node has just stood still, so that a request may be one which its client
        has given up on, and sent to another node."""

    def receive(kind: str, open_session: SessionFactory) -> None:
        """Let other nodes pass that game's clients through."""

    def presence_store(kind: str) -> PresenceStore | None:
        """None on a single node, where a game knows all its clients itself."""


@implementer(ICluster)
class SingleNode:
    shared = False

    async def claim(self, match_id: int) -> None:
        pass

    def require_awake(self) -> None:
        pass

    def receive(self, kind: str, open_session: SessionFactory) -> None:
        pass

    def presence_store(self, kind: str) -> None:
        return None
