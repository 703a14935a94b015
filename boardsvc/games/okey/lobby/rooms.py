"""Finds each client its room: a new one, one that it names, or any that strangers share."""

import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice

from attrs import evolve

from boardsvc.core.host import Host
from boardsvc.core.host.players import Entrant, Player, TournamentGame
from boardsvc.core.lifecycle import Phase
from boardsvc.core.ports.guess_limit import GuessLimit
from boardsvc.core.refusal import Refusal
from boardsvc.core.turnrecord.seating import BotSeated, Named
from boardsvc.games.okey import options
from boardsvc.games.okey.lobby.rematch import Rematch
from boardsvc.games.okey.match import Client, OkeyMatch, Opening
from boardsvc.games.okey.record import RECORD
from boardsvc.games.okey.rules.events import Choices, Event, Opened, Seated
from boardsvc.games.okey.rules.seat_view import SeatView, view_for
from boardsvc.games.okey.rules.seating import Arrival, Wishes, absent_seats, no_such_room, seat_bots
from boardsvc.games.okey.rules.seats import SEATS

ROOM_NUMBERS = range(10**8, 10**9)
TOKEN_BYTES = 16
RESULT_KEPT_FOR = 24 * 3600.0
MOST_LISTED = 20
#: The code of the refusal that an entrant gets while it has no table.
NO_PAIRING = "no-pairing"

# A finished match cannot be found by its room's number, so a token begins with the match's id.
_MATCH_ID = re.compile("([0-9]{1,15})-")


class Lobby:
    def __init__(self, host: Host) -> None:
        self.roster = host.registry.enrol(
            RECORD, lambda context: OkeyMatch(context, host, self._discard)
        )
        self._host = host
        self._join_limit = GuessLimit(
            host.clock,
            "too many joins from your address have failed; wait a second, and check game_id",
        )
        # Those that may have a free seat, oldest first.
        self._public: dict[Choices, dict[int, OkeyMatch]] = {}
        self._rematches: dict[int, Rematch] = {}
        self._closed = False
        seats = [str(seat) for seat in SEATS]
        host.players.offer(TournamentGame(roster=self.roster, seats=seats, begin=self._reserve))

    async def create(self, client: Client, bots: int, choices: Choices, wishes: Wishes) -> None:
        player = self._host.players.identify(client.address, wishes.player_key)
        opening = partial(self._opening, choices, public=False, bots=bots)
        match = self.roster.open(client.address)
        await self._enter(match, client, _arrival(match, client, wishes, player), opening)

    async def join(
        self, client: Client, number: int, token: str | None, wishes: Wishes
    ) -> SeatView | None:
        """Seat the client or, if its token's game is over, give how that ended."""
        player = self._host.players.identify(client.address, wishes.player_key)
        match = await self.roster.find(str(number))
        # Checked after the search, so that many connections at once cannot share one guess.
        if match is None or match.seating.seat_with(token) is None:
            self._join_limit.check(client.address)
            if match is None or token is not None:
                self._join_limit.failed(client.address)
            if token is not None and (result := await self._result(match, number, token)):
                return result
        if match is None:
            raise no_such_room()
        await self._enter(match, client, _arrival(match, client, wishes, player, token))
        return None

    @contextmanager
    def joining_elsewhere(self, address: str, token: str | None) -> Iterator[None]:
        """The same limit on failed joins, around one that another node answers."""
        if token is None:
            self._join_limit.check(address)
        try:
            yield
        except Refusal as refusal:
            if refusal.code in ("no-such-room", "wrong-token"):
                self._join_limit.check(address)
                self._join_limit.failed(address)
            raise

    async def join_random(self, client: Client, choices: Choices, wishes: Wishes) -> None:
        players = self._host.players
        player = players.identify(client.address, wishes.player_key)
        if player is not None and players.is_entrant(RECORD.kind, player):
            table = await self._table_of(player)
            return await self._enter(table, client, _arrival(table, client, wishes, player))
        opening = partial(self._opening, choices, public=True, bots=0)
        while True:
            match = self._fullest_public_room(choices) or self.roster.open(client.address)
            self._public.setdefault(choices, {})[match.id] = match
            arrival = evolve(_arrival(match, client, wishes, player), at_random=True)
            try:
                return await self._enter(match, client, arrival, opening)
            except Refusal as refusal:
                # These two mean that the room's game began just now, with bots.
                if refusal.code not in ("no-such-room", "room-full"):
                    raise
            finally:
                self._forget_full_rooms(choices)

    def waiting_rooms(self) -> list[SeatView]:
        """The oldest rooms in which someone waits for strangers, the fullest first."""
        rooms = chain.from_iterable(rooms.values() for rooms in self._public.values())
        waiting = islice((room for room in rooms if room.clients and room.free_seats), MOST_LISTED)
        return [room.view_for(None) for room in sorted(waiting, key=lambda room: room.free_seats)]

    def leave(self, match: OkeyMatch, client: Client) -> None:
        if not self._closed:
            match.leave(client)
            self._review(match)

    def left(self, match: OkeyMatch) -> None:
        """Someone has given up their seat for good."""
        expected = absent_seats(match.state, match.clients.keys())
        if match.phase is Phase.WAITING and not (match.in_use or expected):
            self._discard(match)
        self._review(match)

    def offer_rematch(self, match: OkeyMatch) -> None:
        if match.id not in self._rematches and not self._closed:
            grace = self._host.settings[options.DEAL_PAUSE]
            forget = partial(self._rematches.pop, match.id, None)
            self._rematches[match.id] = Rematch(match, grace, self._open_rematch, forget)

    def ask_rematch(self, match: OkeyMatch, seat: int) -> None:
        if match.state.room.reserved:
            raise Refusal("no-rematch", "a tournament picks your next table; send random")
        if match.id in self._rematches:  # else the server is going down
            self._rematches[match.id].ask(seat)

    def close(self) -> None:
        """The server is going down: every room stays as it is, for its people to come back to."""
        self._closed = True
        for match in self.roster:
            match.release()
        for rematch in list(self._rematches.values()):
            rematch.close()

    async def _enter(
        self, match: OkeyMatch, client: Client, arrival: Arrival, opening: Opening | None = None
    ) -> None:
        try:
            await match.admit(client, arrival, opening)
        finally:
            if not match.state.number and not match.in_use:
                self._discard(match)
            self._review(match)

    async def _table_of(self, entrant: Player) -> OkeyMatch:
        table = await self.roster.get(await self._host.players.next_game(RECORD.kind, entrant))
        # Another entrant's request may still be making it.
        if table is None or not table.state.room.reserved or table.state.ending is not None:
            raise Refusal(NO_PAIRING, "your next table is not ready; ask again in a moment")
        return table

    async def _opening(self, choices: Choices, public: bool, bots: int) -> Sequence[Event]:
        return [Opened(await self._free_number(), public, choices), *seat_bots(bots)]

    async def _free_number(self) -> int:
        while await self.roster.has(str(number := secrets.choice(ROOM_NUMBERS))):
            pass
        return number

    async def _reserve(self, match: OkeyMatch, entrants: Sequence[Entrant]) -> None:
        """Make a tournament's table, which deals once all its people have come."""

        async def decide() -> Sequence[Event]:
            events: list[Event] = [Opened(await self._free_number(), public=False, reserved=True)]
            for seat, entrant in zip(SEATS, entrants, strict=True):
                player = entrant.player
                person = Seated(seat, _new_token(match), address="", used_token=True)
                events.append(BotSeated(seat) if player.level else person)
                events.append(Named(seat, player.name, player.id, player.level))
            table = match.after(events, match.state)
            return events if table.people else [*events, *match.decide_start(table, ())]

        await match.submit(decide)

    async def _open_rematch(self, finished: OkeyMatch, address: str, rematch: Rematch) -> OkeyMatch:
        match, room = self.roster.open(address), finished.state.room
        seats = rematch.seats(partial(_new_token, match))

        async def decide() -> Sequence[Event]:
            events = [*await self._opening(room.choices, room.public, bots=0), *seats]
            return [*events, *match.decide_start(match.after(events, match.state), ())]

        try:
            await match.submit(decide)
        except Refusal:
            self._discard(match)
            raise
        return match

    async def _result(self, match: OkeyMatch | None, number: int, token: str) -> SeatView | None:
        if match is None and (found := _MATCH_ID.match(token)):
            row = await self._host.registry.row(int(found[1]))
            since = self._host.clock.date() - RESULT_KEPT_FOR
            if row is not None and row.phase is Phase.FINISHED and row.updated > since:
                match = await self.roster.get(row.id)
        if match is None or match.state.number != number:
            return None
        for table in (match.state, *match.state.earlier):
            if (seat := table.seating.seat_with(token)) is not None:
                return view_for(table, seat)
        return None

    def _discard(self, match: OkeyMatch) -> None:
        self.roster.discard(match)
        self._review(match)

    def _review(self, match: OkeyMatch) -> None:
        """Its people have changed."""
        if match.id in self._rematches:
            self._rematches[match.id].review()
        if match.state.room.public:
            self._public.setdefault(match.state.choices, {})[match.id] = match
            self._forget_full_rooms(match.state.choices)

    def _forget_full_rooms(self, choices: Choices) -> None:
        rooms = self._public.get(choices, {})
        for full in [room for room in rooms.values() if not room.free_seats]:
            del rooms[full.id]
        if not rooms:
            self._public.pop(choices, None)

    def _fullest_public_room(self, choices: Choices) -> OkeyMatch | None:
        self._forget_full_rooms(choices)
        rooms = self._public.get(choices, {}).values()
        return min(rooms, key=lambda match: match.free_seats, default=None)


def _new_token(match: OkeyMatch) -> str:
    return f"{match.id}-{secrets.token_urlsafe(TOKEN_BYTES)}"


def _arrival(
    match: OkeyMatch,
    client: Client,
    wishes: Wishes,
    player: Player | None,
    token: str | None = None,
) -> Arrival:
    if player is None:
        return Arrival(client.address, token, _new_token(match), wishes)
    if token is None and match.state.room.reserved:
        own = (person.token for person in match.state.people.values() if person.player == player.id)
        token = next(own, None)
    wishes = evolve(wishes, name=player.name)
    return Arrival(client.address, token, _new_token(match), wishes, player=player.id)
