"""A match of a RoomRecord: anyone who knows the room may sit, and a token rejoins."""

from collections.abc import Mapping, Sequence
from secrets import token_hex
from typing import Any

from boardsvc.core.host.players import Player
from boardsvc.core.lifecycle import Phase, Stopped, StopReason
from boardsvc.core.refusal import Refusal
from boardsvc.core.turnmatch import Client, TurnMatch
from boardsvc.core.turnrecord import Forfeited, Opened, Room, Started
from boardsvc.core.turnrecord.seating import AnySeat, BotSeated, Left, Named, Seated, seat_name

ROOM_BYTES = 8
TOKEN_BYTES = 16


class RoomMatch(TurnMatch[Room, Any]):
    #: Every seat but those that a restart cut off, and whose clients have not come back.
    _seen: frozenset[AnySeat] = frozenset()

    async def join(
        self, client: Client, address: str, token: str | None, player: Player | None
    ) -> None:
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
            named = [Named(seat, player.name, player.id)] if player else []
            return seat, [*opened, Seated(seat, token_hex(TOKEN_BYTES), address), *named]

        await self.enter(client, admit)

    def decide_start(self, state: Room, bots: Sequence[AnySeat]) -> Sequence[Any]:
        return [*super().decide_start(state, bots), Started()]

    def decide_tournament_start(self, players: Mapping[AnySeat, Player]) -> Sequence[Any]:
        self._seen = frozenset(players)
        events: list[Any] = [Opened(token_hex(ROOM_BYTES))]
        for seat, player in players.items():
            seated = BotSeated(seat) if player.level else Seated(seat, token_hex(TOKEN_BYTES), "")
            events += [seated, Named(seat, player.name, player.id, player.level)]
        start = self.rules.start(self.after(events, self.state), self.random)
        return [*events, *start, Started(tournament=True)]

    async def decide_timeout(self) -> Sequence[Any]:
        """At a larger table the bot plays on, as the others still have a game between them."""
        if not (self.state.tournament and len(self.rules.seats) == 2):
            return await self.play_turn(self.state)
        seat = self.rules.to_move(self.state)
        # A game that the server's own restart broke off is played again.
        return [Forfeited(seat) if seat in self._seen else Stopped(StopReason.INTERRUPTED)]

    def arrived(self, seat: AnySeat) -> None:
        self._seen |= {seat}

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

    def token_of(self, player: Player) -> str:
        return next(each.token for each in self.seating.people.values() if each.player == player.id)

    def _rejoin(self, token: str, address: str) -> tuple[AnySeat, Sequence[Any]]:
        if (seat := self.seating.seat_with(token)) is None:
            raise Refusal("wrong-token", "no seat in this room has that token")
        person = self.seating.people[seat]
        named = [Named(seat, person.name, person.player)] if person.player else []
        return seat, [Seated(seat, token, address), *named] if person.left else []
