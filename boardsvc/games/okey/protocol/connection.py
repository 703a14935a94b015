"""One client's TCP connection."""

from collections.abc import Awaitable

from attrs import evolve, frozen
from twisted.internet.interfaces import IAddress
from twisted.internet.protocol import Factory
from twisted.internet.task import deferLater

from boardsvc.core import rooms
from boardsvc.core.commands import CommandConnection
from boardsvc.core.connection import Connections
from boardsvc.core.interfaces.cluster import OwnedByAnotherNode, Unreachable
from boardsvc.core.interfaces.journal import LeaseLost
from boardsvc.core.refusal import Refusal, Unavailable
from boardsvc.games.okey.lobby.tables import Lobby
from boardsvc.games.okey.match import OkeyMatch
from boardsvc.games.okey.protocol.forwarding import Forwarder
from boardsvc.games.okey.protocol.player import Player
from boardsvc.games.okey.rules.seat_view import without_names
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
    Look,
    Play,
    Request,
    RequestParser,
)

# A join outwaits the lease of a node that has gone.
JOIN_WITHIN = 15.0
JOIN_AGAIN_AFTER = 0.25

_BYTES_A_TILE = 64
_BETWEEN_REQUESTS = b"\0 \t\r\n"


@frozen
class WireOptions:
    """How the server speaks on this port."""

    dialect: Dialect
    greeting: bool
    lines: bool
    gap: float


class LocalPlayer(Player):
    """One whose connection is at this node."""

    _connection: "OkeyProtocol"
    _waited = 0

    @property
    def is_patient(self) -> bool:
        return self._connection.is_patient

    async def enter(self, entry: Entry) -> None:
        self._waited = 0
        try:
            await super().enter(entry)
        finally:
            if self._waited and self.match is None:
                self._connection.disengage()

    def identified(self, player: rooms.Player | None) -> None:
        self._connection.trace.player = player.id if player else None

    def keep_waiting(self) -> None:
        """An entrant's `random` waits for its table, as an old client would not ask again."""
        self._connection.engage("waiting for a tournament's table")
        self._waited += 1
        wishes = self._arrival and self._arrival.wishes.wishes
        # An old client takes the next message for its room reply.
        if self._waited == 2 and wishes and (wishes.extended or wishes.player_key):
            self.say(messages.NO_TABLE_YET)

    def ask_receipt(self) -> rooms.Receipt:
        return self._connection.ask_receipt()

    def seated(self, match: OkeyMatch, seat: int) -> None:
        self._connection.engage(f"player {seat}", match.id)
        super().seated(match, seat)


class OkeyProtocol(CommandConnection[Request]):
    kind = "okey"
    unterminated_cure = "close the JSON object"
    parser: RequestParser

    def __init__(self, connections: Connections, lobby: Lobby, wire: WireOptions) -> None:
        super().__init__(connections, RequestParser(self._use_lines), wire.gap)
        self._lobby = lobby
        self._wire = wire
        self._player = LocalPlayer(self, lobby, wire.dialect)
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
            # A stranger on the internet may sit down, but is not told who is here.
            waiting = self._lobby.waiting_rooms()
            views = waiting if self.may_browse else map(without_names, waiting)
            self._player.say(messages.room_list(views, self._wire.dialect.usual_seconds))
            return None
        if isinstance(command, Look):
            return self._look(command.number)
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
        match = self._player.match
        cure = "connect again"
        if match is not None and match.tournament:
            cure = "connect again and send random"
        elif self._player.playing or self._forwarder:
            cure = "join with your game_id and token"
        self.explain(
            Unavailable("shutdown", f"the server is shutting down; {cure} when it is back")
        )

    def departed(self) -> None:
        if self._forwarder is not None:
            self._forwarder.leave()
        self._player.leave(dropped=True)
        # Each of these refers back to this connection.
        del self._player
        self._forwarder, self.parser = None, RequestParser()

    @property
    def is_patient(self) -> bool:
        """A client also ends a wait by sending another request."""
        return super().is_patient and not self._inbox.strip(_BETWEEN_REQUESTS)

    def dismiss(self, refusal: Refusal | None = None) -> None:
        self._forwarder = None
        if refusal is None:
            self.trace.role = ""
            self.disengage()
        else:
            self.expel(refusal)

    async def _enter(self, entry: Entry) -> None:
        if self._forwarder is not None:
            await self._forwarder.make_free()
        wishes = evolve(entry.wishes, extended=entry.wishes.extended or self._has_listed)
        entry = evolve(entry, wishes=wishes)
        if isinstance(entry, Create):
            await self._player.enter(entry)
        else:
            await self._join(entry)

    async def _look(self, number: int) -> None:
        view = await self._lobby.look(self.address, number)
        self._player.say(messages.look(view, self._wire.dialect.usual_seconds))

    async def _join(self, join: Join | JoinRandom) -> None:
        deadline = self.clock.seconds() + JOIN_WITHIN
        while True:
            try:
                return await self._join_once(join)
            except Refusal as refusal:
                # Another node's table may have ended just now.
                is_late = refusal.code == rooms.NO_PAIRING and self.is_patient
                if not (is_late or isinstance(refusal, LeaseLost | Unreachable)):
                    raise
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
