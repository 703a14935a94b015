"""One client's TCP connection."""

from collections.abc import Awaitable

from attrs import evolve, frozen
from twisted.internet.interfaces import IAddress
from twisted.internet.protocol import Factory
from twisted.internet.task import deferLater

from boardsvc.core.commands import CommandConnection
from boardsvc.core.connection import Connections
from boardsvc.core.interfaces.cluster import OwnedByAnotherNode, Unreachable
from boardsvc.core.interfaces.journal import LeaseLost
from boardsvc.core.refusal import Refusal, Unavailable
from boardsvc.games.okey.lobby.rooms import NO_PAIRING, Lobby
from boardsvc.games.okey.protocol.forwarding import Forwarder
from boardsvc.games.okey.protocol.player import Player
from boardsvc.games.okey.rules.turns import Throw
from boardsvc.games.okey.wire import messages
from boardsvc.games.okey.wire.dialect import Dialect
from boardsvc.games.okey.wire.masking import Masker, masked
from boardsvc.games.okey.wire.requests import (
    Chat,
    Create,
    Entry,
    Join,
    JoinRandom,
    ListRooms,
    Play,
    Request,
    RequestParser,
)

# A join outwaits the lease of a node that has gone.
JOIN_WITHIN = 15.0
JOIN_AGAIN_AFTER = 0.25
LOOK_FOR_TABLE_EVERY = 0.5

_BYTES_A_TILE = 64
_BETWEEN_REQUESTS = b"\0 \t\r\n"


@frozen
class WireOptions:
    """How the server speaks on this port."""

    dialect: Dialect
    greeting: bool
    lines: bool
    gap: float


class OkeyProtocol(CommandConnection[Request]):
    kind = "okey"
    unterminated_cure = "close the JSON object"
    parser: RequestParser

    def __init__(self, connections: Connections, lobby: Lobby, wire: WireOptions) -> None:
        super().__init__(connections, RequestParser(self._use_lines), wire.gap)
        self._lobby = lobby
        self._wire = wire
        self._player = Player(self, lobby, wire.dialect, self.engage)
        self._forwarder: Forwarder | None = None
        self._has_listed = False
        self._masker = Masker()
        if wire.lines:
            self._use_lines()

    def opened(self) -> None:
        self.write_through()
        if self._wire.greeting:
            self.send(messages.encode(messages.GREETING))

    def without_secrets(self, data: bytes) -> bytes:
        return self._masker.mask(data)

    def unparsed(self) -> bytes:
        return masked(super().unparsed())

    def received(self, data: bytes) -> None:
        super().received(data)
        # The parser waits while a command is handled, and so would see a newline that came in a
        # packet of its own only after the reply had gone.
        if self._inbox:
            self.parser.peek(self._inbox)

    def handle(self, command: Request) -> Awaitable[object] | None:
        if isinstance(command, Entry):
            return self._enter(command)
        if isinstance(command, ListRooms):
            self._has_listed = True
            self.send(messages.encode(messages.room_list(self._lobby.waiting_rooms())))
            return None
        return (self._forwarder or self._player).handle(command)

    def size_of(self, command: Request) -> int:
        match command:
            case Join(token=str(token)):
                return len(token)
            case Chat(text):
                return len(text)
            case Play(move=Throw(kept)):
                return len(kept) * _BYTES_A_TILE
        return 0

    def explain(self, refusal: Refusal) -> None:
        self.send(messages.encode(messages.error(refusal)))

    def say_goodbye(self) -> None:
        seated = self._player.playing or self._forwarder
        cure = "join with your game_id and token" if seated else "connect again"
        self.explain(
            Unavailable("shutdown", f"the server is shutting down; {cure} when it is back")
        )

    def departed(self) -> None:
        (self._forwarder or self._player).leave()

    def dismiss(self, refusal: Refusal | None = None) -> None:
        self._forwarder = None
        if refusal is None:
            self.disengage()
        else:
            self.expel(refusal)

    async def _enter(self, entry: Entry) -> None:
        if self._forwarder is not None:
            await self._forwarder.make_free()
        wishes = entry.wishes
        through_console = self.on_seated is not None
        wishes = evolve(
            wishes,
            hold=wishes.hold or through_console,
            extended=wishes.extended or self._has_listed,
        )
        entry = evolve(entry, wishes=wishes)
        if isinstance(entry, Create):
            await self._player.enter(entry)
        else:
            await self._join_once_paired(entry)

    async def _join_once_paired(self, join: Join | JoinRandom) -> None:
        """An entrant's `random` waits for its table, as an old client would not ask again.

        The client ends the wait by hanging up, or by sending another request.
        """
        attempts = 0
        while True:
            try:
                return await self._join(join)
            except Refusal as refusal:
                attempts += 1
                if refusal.code != NO_PAIRING or not await self._still_waits():
                    raise
            # An old client takes the next message for its room reply.
            if attempts == 2 and (join.wishes.extended or join.wishes.player_key):
                self.send(messages.encode(messages.NO_TABLE_YET))

    async def _still_waits(self) -> bool:
        self.engage("waiting for a tournament's table")
        await deferLater(self.clock, LOOK_FOR_TABLE_EVERY)
        self.disengage()
        return not (self._ended or self.closing or self._inbox.strip(_BETWEEN_REQUESTS))

    async def _join(self, join: Join | JoinRandom) -> None:
        deadline = self.clock.seconds() + JOIN_WITHIN
        while True:
            try:
                return await self._join_once(join)
            except (LeaseLost, Unreachable):
                await deferLater(self.clock, JOIN_AGAIN_AFTER)
                # A client that has hung up may be back in its seat, by another connection.
                if self._ended or self.closing or self.clock.seconds() >= deadline:
                    raise

    async def _join_once(self, join: Join | JoinRandom) -> None:
        try:
            await self._player.enter(join)
        except OwnedByAnotherNode as elsewhere:
            await self._forward(elsewhere, join)

    async def _forward(self, elsewhere: OwnedByAnotherNode, join: Join | JoinRandom) -> None:
        forwarder = Forwarder(self)
        token = join.token if isinstance(join, Join) else None
        with self._lobby.joining_elsewhere(self.address, token):
            await forwarder.join(elsewhere.owner, join)
        if forwarder.seated:
            self._forwarder = forwarder
            self.engage("player at another node", elsewhere.match_id)

    def _use_lines(self) -> None:
        self.send_queue.end_lines()


class OkeyFactory(Factory[OkeyProtocol]):
    def __init__(self, connections: Connections, lobby: Lobby, wire: WireOptions) -> None:
        self._connections = connections
        self._lobby = lobby
        self._wire = wire

    def buildProtocol(self, addr: IAddress | None) -> OkeyProtocol:
        return OkeyProtocol(self._connections, self._lobby, self._wire)
