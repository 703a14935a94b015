"""What a game in rooms is served with: its rooms, and the connection of each player."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from boardsvc.core.commands import Command, CommandConnection, Parser
from boardsvc.core.connection import Connections
from boardsvc.core.host import Host
from boardsvc.core.host.players import Entrant, Player, TournamentGame
from boardsvc.core.lifecycle import Phase
from boardsvc.core.refusal import Refusal
from boardsvc.core.room_match import RoomMatch
from boardsvc.core.rooms.entrants import WaitingEntrants
from boardsvc.core.roster import Roster
from boardsvc.core.strategy import Strategy
from boardsvc.core.turnmatch import Client
from boardsvc.core.turnrecord import SEATING_EVENTS, RoomRecord
from boardsvc.core.turnrecord.seating import AnySeat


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
        self.players = host.players
        self.entrants = WaitingEntrants(host.players, record.kind)
        self._kind = record.kind
        seats = [str(seat) for seat in record.rules.seats]
        host.players.offer(TournamentGame(roster=self._roster, seats=seats, begin=self._begin))

    def is_entrant(self, player: Player | None) -> bool:
        return self.players.is_entrant(self._kind, player)

    async def open(self, client: Client, address: str, player: Player | None) -> None:
        match = self._roster.open(address)
        try:
            await match.join(client, address, None, player)
        except Refusal:
            self._roster.discard(match)
            raise

    async def join(
        self, client: Client, address: str, room: str, token: str | None, player: Player | None
    ) -> None:
        if token is None and self.is_entrant(player):
            raise Refusal("in-tournament", "you are in a tournament; open a room to get your game")
        if (match := await self._roster.find(room)) is None:
            raise Refusal("no-such-room", "no open room has that name")
        await match.join(client, address, token, player)

    async def resume(self, client: Client, address: str, player: Player) -> bool:
        """Seat an entrant in the game that it has left, if there is one."""
        match_id = self.players.game_of(self._kind, player)
        match = None if match_id is None else await self._roster.get(match_id)
        if match is None or match.phase is not Phase.PLAYING:
            return False
        await match.join(client, address, match.token_of(player), player)
        return True

    async def _begin(self, match: RoomMatch[Any], entrants: Sequence[Entrant]) -> None:
        players = dict(zip(match.rules.seats, (each.player for each in entrants), strict=True))
        await self.entrants.begin(match, players, lambda: match.decide_tournament_start(players))


class RoomConnection(CommandConnection[Command]):
    """A client of Rooms. Subclasses fill in `handle`, `welcome`, `show` and `explain`.

    It is hung up on when its game is over.
    """

    def __init__(self, connections: Connections, parser: Parser[Command], rooms: Rooms) -> None:
        super().__init__(connections, parser)
        self.__rooms = rooms
        self.__match: RoomMatch[Any] | None = None
        self.__entrant: Player | None = None  # while it waits for its game

    def welcome(self, room: str, seat: AnySeat, token: str) -> None:
        """Tell the client its seat, and how to come back to it."""
        raise NotImplementedError

    def show(self, view: Any, headline: str) -> None:
        """Tell the client where the game stands: on being seated, at the start, and after each
        of the game's events."""
        raise NotImplementedError

    async def open_room(self, *, key: str | None = None) -> None:
        """A tournament's entrant, known by that key or else its address, gets its game instead."""
        self.__require_no_seat()
        rooms, player = self.__rooms, self.__rooms.players.identify(self.address, key)
        if player is None or not rooms.is_entrant(player):
            await rooms.open(self, self.address, player)
        elif not await rooms.resume(self, self.address, player):
            self.__entrant = player
            self.engage("waiting for its next game in a tournament")
            rooms.entrants.add(player, self, self.__released)

    async def join_room(
        self, room: str, token: str | None = None, *, key: str | None = None
    ) -> None:
        self.__require_no_seat()
        player = self.__rooms.players.identify(self.address, key)
        await self.__rooms.join(self, self.address, room, token, player)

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
        self.__rooms.entrants.remove(self.__entrant, self)
        if self.__match is not None:
            self.__match.leave(self)

    def __released(self) -> None:
        self.__rooms.entrants.remove(self.__entrant, self)
        self.expel(Refusal("tournament-over", "you have no more games in this tournament"))

    def __show(self, match: RoomMatch[Any], view: Any) -> None:
        self.show(view, match.record.summary(match.state).headline)
        if match.phase is Phase.FINISHED:
            self.close()

    def __require_no_seat(self) -> None:
        if self.__match is not None or self.__entrant is not None:
            raise Refusal("second-room", "you have a seat already; connect again for another")
