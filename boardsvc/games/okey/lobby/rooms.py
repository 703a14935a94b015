"""Finds each client its room: a new one, one that it names, or any that strangers share."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from boardsvc.core.lifecycle import Phase
from boardsvc.core.refusal import Refusal
from boardsvc.core.roster import Roster
from boardsvc.games.okey.lobby.guesses import Guesses
from boardsvc.games.okey.match import Client, OkeyMatch, Opening
from boardsvc.games.okey.rules.events import Event, Opened
from boardsvc.games.okey.rules.seating import Arrival, no_such_room, seat_bots, seat_with

ROOM_NUMBERS = range(10**8, 10**9)
TOKEN_BYTES = 16


class Lobby:
    def __init__(self, roster: Roster[OkeyMatch], guesses: Guesses) -> None:
        self._roster = roster
        self._guesses = guesses
        self._public: dict[int, OkeyMatch] = {}  # those that may have a free seat, oldest first
        self._closed = False

    async def create(self, client: Client, bots: int) -> None:
        opening = partial(self._opening, public=False, bots=bots)
        await self._enter(self._roster.open(client.address), client, _arrival(client), opening)

    async def join(self, client: Client, number: int, token: str | None) -> None:
        match = await self._roster.find(str(number))
        # Checked after the search, so that many connections at once cannot share one guess.
        if match is None or seat_with(match.state, token) is None:
            self._guesses.check(client.address)
            if match is None or token is not None:
                self._guesses.failed(client.address)
        if match is None:
            raise no_such_room()
        await self._enter(match, client, _arrival(client, token))

    @contextmanager
    def joining_elsewhere(self, address: str, token: str | None) -> Iterator[None]:
        """The same limit on guesses, around a join that another node answers."""
        if token is None:
            self._guesses.check(address)
        try:
            yield
        except Refusal as refusal:
            if refusal.code in ("no-such-room", "wrong-token"):
                self._guesses.check(address)
                self._guesses.failed(address)
            raise

    async def join_random(self, client: Client) -> None:
        opening = partial(self._opening, public=True, bots=0)
        while True:
            match = self._fullest_public_room() or self._roster.open(client.address)
            self._public[match.id] = match
            try:
                return await self._enter(match, client, _arrival(client, at_random=True), opening)
            except Refusal as refusal:
                # These two mean that the room's game began just now, with bots.
                if refusal.code not in ("no-such-room", "room-full"):
                    raise

    def leave(self, match: OkeyMatch, client: Client) -> None:
        if self._closed:
            return
        match.leave(client)
        if match.phase is Phase.WAITING and not match.in_use:
            self._roster.discard(match)
        self._offer(match)

    def close(self) -> None:
        """The server is going down: every room stays as it is, for its people to come back to."""
        self._closed = True
        for match in self._roster:
            match.release()

    async def _enter(
        self, match: OkeyMatch, client: Client, arrival: Arrival, opening: Opening | None = None
    ) -> None:
        try:
            await match.enter(client, arrival, opening)
        finally:
            if not match.state.number and not match.in_use:
                self._roster.discard(match)
            self._offer(match)

    async def _opening(self, public: bool, bots: int) -> Sequence[Event]:
        while await self._roster.has(str(number := secrets.choice(ROOM_NUMBERS))):
            pass
        return [Opened(number, public), *seat_bots(bots)]

    def _offer(self, match: OkeyMatch) -> None:
        if match.state.public and match.free_seats:
            self._public[match.id] = match

    def _fullest_public_room(self) -> OkeyMatch | None:
        self._public = {match.id: match for match in self._public.values() if match.free_seats}
        return min(self._public.values(), key=lambda match: match.free_seats, default=None)


def _arrival(client: Client, token: str | None = None, at_random: bool = False) -> Arrival:
    return Arrival(client.address, token, secrets.token_urlsafe(TOKEN_BYTES), at_random)
