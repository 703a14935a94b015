"""The connection of a player of a RoomRecord's game."""

from collections.abc import Awaitable, Callable
from typing import Any, ClassVar, Protocol

from boardsvc.core.commands import Command, CommandConnection, Parser
from boardsvc.core.connection import Connections
from boardsvc.core.host.players import Player
from boardsvc.core.lifecycle import Phase
from boardsvc.core.lines import SecretMask
from boardsvc.core.refusal import Refusal
from boardsvc.core.rooms.client import Arrival, Client
from boardsvc.core.rooms.match import TurnMatch
from boardsvc.core.turnrecord.seating import AnySeat, SeatingEvent


class Lobby(Protocol):
    """As much of Rooms as a connection needs."""

    def identify(self, client: Client, key: str | None = None, **said: Any) -> Arrival: ...
    def is_entrant(self, arrival: Arrival) -> bool: ...
    def find(self, room: str) -> Awaitable[Any]: ...
    async def take_own_place(self, arrival: Arrival) -> bool: ...
    async def open(self, arrival: Arrival) -> None: ...
    async def join(self, match: Any, arrival: Arrival) -> None: ...
    async def join_any(self, arrival: Arrival) -> None: ...
    def leave(self, arrival: Arrival) -> None: ...
    def close(self) -> object: ...


class RoomConnection(CommandConnection[Command], Client):
    """Subclasses fill in `handle`, `welcome`, `show` and `explain`.

    It is hung up on when its game is over. Two underscores keep its fields from a subclass's.
    """

    #: The inspector shows stars for the rest of a line after these bytes, such as `b"key "`.
    secret_after: ClassVar[bytes] = b""

    def __init__(self, connections: Connections, parser: Parser[Command], rooms: Lobby) -> None:
        super().__init__(connections, parser)
        self.__rooms = rooms
        self.__arrival: Arrival | None = None
        self.__mask = SecretMask(self.secret_after)

    def welcome(self, room: str, seat: AnySeat, token: str) -> None:
        """Tell the client its seat, and how to come back to it."""
        raise NotImplementedError

    def show(self, view: Any, headline: str) -> None:
        """Tell the client where the game stands: on being seated, at the start, and after each
        of the game's events."""
        raise NotImplementedError

    async def open_room(self, *, key: str | None = None) -> None:
        """A tournament's entrant, known by that key or else its address, gets its game instead."""
        await self.__enter(self.__rooms.open, key)

    async def join_any_room(self, *, key: str | None = None) -> None:
        """The same, but it sits with whoever else has asked for any room."""
        await self.__enter(self.__rooms.join_any, key)

    async def join_room(
        self, room: str, token: str | None = None, *, key: str | None = None
    ) -> None:
        async def join(arrival: Arrival) -> None:
            if token is None and self.__rooms.is_entrant(arrival):
                reason = "you are in a tournament; open a room to get your game"
                raise Refusal("in-tournament", reason)
            if (match := await self.__rooms.find(room)) is None:
                raise Refusal("no-such-room", "no open room has that name")
            arrival.token = token
            await self.__rooms.join(match, arrival)

        await self.__enter(join, key, anywhere=False)

    def call_bots(self) -> None:
        """Give the room's free seats to bots, and start."""
        self.__seated().match.fill_with_bots()

    async def move(self, move: Any) -> None:
        arrival = self.__seated()
        await arrival.match.move(arrival, move)

    def without_secrets(self, data: bytes) -> bytes:
        return self.__mask.mask(data)

    def unparsed(self) -> bytes:
        return SecretMask(self.secret_after).mask(super().unparsed())

    def identified(self, player: Player | None) -> None:
        self.trace.player = player.id if player else None

    def keep_waiting(self) -> None:
        self.engage("waiting for its next game in a tournament")

    def look_again(self) -> None:
        if self.__arrival is not None and self.__arrival.match is None:
            self.unseated(Refusal("tournament-over", "you have no more games in this tournament"))

    def remind(self) -> None:
        if self.__arrival is not None and self.__arrival.match is not None:
            self.__show()
        else:
            reason = "another connection from your address asked for your place; you keep it"
            self.explain(Refusal("still-there", reason))

    def seated(self, match: TurnMatch[Any], seat: AnySeat) -> None:
        self.engage(f"seat {seat}", match.id)
        self.welcome(match.state.room, seat, match.seating.people[seat].token)
        self.__show()

    def tell(self, event: Any, view: Any) -> None:
        if not isinstance(event, SeatingEvent):
            self.__show()

    def unseated(self, refusal: Refusal) -> None:
        self.__leave()
        self.expel(refusal)

    def departed(self) -> None:
        self.__leave()

    def shut_down(self) -> None:
        if not self._connections.running:
            self.__rooms.close()
        super().shut_down()

    async def __enter(
        self, enter: Callable[[Arrival], Awaitable[None]], key: str | None, anywhere: bool = True
    ) -> None:
        if self.__arrival is not None:
            raise Refusal("second-room", "you have a seat already; connect again for another")
        self.__arrival = arrival = self.__rooms.identify(self, key)
        try:
            if not (anywhere and await self.__rooms.take_own_place(arrival)):
                await enter(arrival)
        except Refusal:
            self.__leave()
            raise

    def __seated(self) -> Arrival:
        if self.__arrival is None or self.__arrival.match is None:
            raise Refusal("not-seated", "you have no seat yet; open or join a room")
        return self.__arrival

    def __show(self) -> None:
        arrival = self.__seated()
        match = arrival.match
        view = match.rules.view_for(match.state, arrival.seat)
        self.show(view, match.record.summary(match.state).headline)
        if match.phase is Phase.FINISHED:
            self.close()

    def __leave(self) -> None:
        arrival, self.__arrival = self.__arrival, None
        if arrival is not None:
            self.__rooms.leave(arrival)
