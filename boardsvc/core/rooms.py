"""Matches for a RoomRecord: anyone who knows the room may sit, and a token rejoins."""

from collections.abc import Sequence
from functools import partial
from secrets import token_hex
from typing import Any

from boardsvc.core.commands import Command, CommandConnection, Parser
from boardsvc.core.connection import Connections
from boardsvc.core.host import Host
from boardsvc.core.lifecycle import Phase
from boardsvc.core.refusal import Refusal
from boardsvc.core.roster import Roster
from boardsvc.core.seating import AnySeat, Left, Seated, seat_name
from boardsvc.core.strategy import Strategy
from boardsvc.core.turnmatch import Client, TurnMatch
from boardsvc.core.turnrecord import SEATING_EVENTS, Opened, Room, RoomRecord, Started

ROOM_BYTES = 8
TOKEN_BYTES = 16


class RoomMatch(TurnMatch[Room, Any]):
    async def join(self, client: Client, address: str, token: str | None = None) -> None:
        """Give a client a free seat or, with a token, its own again. The first opens the room."""

        async def admit() -> tuple[AnySeat, Sequence[Any]]:
            if self.phase is Phase.FINISHED:
                raise Refusal("game-over", "this game is over; enter another room")
            if token is not None:
                return self._rejoin(token, address)
            if self.phase is not Phase.WAITING or not (vacant := self.vacant_seats(self.state)):
                raise Refusal("room-full", "the room is full; to rejoin it, send your token")
            # Someone who is absent but never left was cut off by a restart, and may come back.
            expected = {seat for seat, person in self.seating.people.items() if not person.left}
            seat = min(vacant, key=lambda seat: seat in expected)
            opened = [] if self.state.room else [Opened(token_hex(ROOM_BYTES))]
            return seat, [*opened, Seated(seat, token_hex(TOKEN_BYTES), address)]

        await self.enter(client, admit)

    def decide_start(self, state: Room, bots: Sequence[AnySeat]) -> Sequence[Any]:
        return [*super().decide_start(state, bots), Started()]

    def decide_move(self, seat: AnySeat, move: Any) -> Sequence[Any]:
        if self.phase is not Phase.PLAYING:
            raise Refusal("not-playing", "the game has not started, or is over")
        if seat != (turn := self.rules.to_move(self.state)):
            raise Refusal("out-of-turn", f"{seat_name(turn)} is to move; wait for your turn")
        return super().decide_move(seat, move)

    def departed(self, seat: AnySeat) -> None:
        def decide() -> Sequence[Left]:
            waiting = self.phase is Phase.WAITING and not self.released
            return [Left(seat)] if waiting and seat not in self.clients else []

        if self.phase is Phase.WAITING:
            self.insist(decide)

    def _rejoin(self, token: str, address: str) -> tuple[AnySeat, Sequence[Any]]:
        if (seat := self.seating.seat_with(token)) is None:
            raise Refusal("wrong-token", "no seat in this room has that token")
        return seat, [Seated(seat, token, address)] if self.seating.people[seat].left else []


class Rooms:
    """Registers a game. After `turn_seconds` (0 is never) the bot plays a person's turn."""

    def __init__(
        self,
        host: Host,
        record: RoomRecord[Any],
        strategy: Strategy[Any, Any],
        turn_seconds: float = 0,
    ) -> None:
        build = partial(RoomMatch, host=host, strategy=strategy, turn_seconds=turn_seconds)
        self._roster: Roster[RoomMatch[Any]] = host.registry.enrol(record, build)

    async def open(self, client: Client, address: str) -> None:
        match = self._roster.open(address)
        try:
            await match.join(client, address)
        except Refusal:
            self._roster.discard(match)
            raise

    async def join(self, client: Client, address: str, room: str, token: str | None = None) -> None:
        if (match := await self._roster.find(room)) is None:
            raise Refusal("no-such-room", "no open room has that name")
        await match.join(client, address, token)


class RoomConnection(CommandConnection[Command]):
    """A client of Rooms. Subclasses fill in `handle`, `welcome`, `show` and `explain`.

    It is hung up on when its game is over.
    """

    def __init__(self, connections: Connections, parser: Parser[Command], rooms: Rooms) -> None:
        super().__init__(connections, parser)
        self.__rooms = rooms
        self.__match: RoomMatch[Any] | None = None

    def welcome(self, room: str, seat: AnySeat, token: str) -> None:
        """Tell the client its seat, and how to come back to it."""
        raise NotImplementedError

    def show(self, view: Any, headline: str) -> None:
        """Tell the client where the game stands: on being seated, at the start, and after each
        of the game's events."""
        raise NotImplementedError

    async def open_room(self) -> None:
        self.__require_no_seat()
        await self.__rooms.open(self, self.address)

    async def join_room(self, room: str, token: str | None = None) -> None:
        self.__require_no_seat()
        await self.__rooms.join(self, self.address, room, token)

    async def move(self, move: Any) -> None:
        if self.__match is None:
            raise Refusal("not-seated", "you have no seat yet; open or join a room")
        await self.__match.move(self, move)

    def seated(self, match: RoomMatch[Any], seat: AnySeat) -> None:
        self.__match = match
        self.engage(f"seat {seat}", match.id)
        self.welcome(match.state.room, seat, match.seating.people[seat].token)
        self.__show(match, match.rules.view_for(match.state, seat))

    def tell(self, event: Any, view: Any) -> None:
        if self.__match is not None and not isinstance(event, SEATING_EVENTS):
            self.__show(self.__match, view)

    def unseated(self, refusal: Refusal) -> None:
        self.__match = None
        self.expel(refusal)

    def departed(self) -> None:
        if self.__match is not None:
            self.__match.leave(self)

    def __show(self, match: RoomMatch[Any], view: Any) -> None:
        self.show(view, match.record.summary(match.state).headline)
        if match.phase is Phase.FINISHED:
            self.close()

    def __require_no_seat(self) -> None:
        if self.__match is not None:
            raise Refusal("second-room", "you have a seat already; connect again for another")
