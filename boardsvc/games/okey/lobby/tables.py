"""What Okey's lobby adds to core's: room numbers that are not guessed, results and rematches."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice

from boardsvc.core.host import Host
from boardsvc.core.lifecycle import Phase
from boardsvc.core.ports.guess_limit import GuessLimit
from boardsvc.core.refusal import Refusal
from boardsvc.core.rooms import Arrival, Rooms
from boardsvc.games.okey import options
from boardsvc.games.okey.bot.brain import STRATEGY
from boardsvc.games.okey.lobby.rematch import OPEN_FOR, Rematch
from boardsvc.games.okey.match import OkeyMatch, terms_of
from boardsvc.games.okey.record import RECORD
from boardsvc.games.okey.rules.events import Event
from boardsvc.games.okey.rules.seat_view import SeatView, view_for
from boardsvc.games.okey.rules.seating import no_such_room

RESULT_KEPT_FOR = 24 * 3600.0
MOST_LISTED = 20

_MATCH_ID = re.compile("([0-9]{1,15})-")


class Lobby:
    def __init__(self, host: Host) -> None:
        self._turn_seconds = host.settings[options.TURN_TIMEOUT]
        self.rooms = Rooms(host, RECORD, STRATEGY, self._turn_seconds, match=OkeyMatch)
        self._host = host
        self._join_limit = GuessLimit(
            host.clock,
            "too many joins from your address have failed; wait a second, and check game_id",
        )
        self._rematches: dict[int, Rematch] = {}

    async def join(self, arrival: Arrival, number: int) -> SeatView | None:
        """Seat the client or, if its token's game is over, give how that ended."""
        address, token = arrival.client.address, arrival.token
        match = await self.rooms.find(str(number))
        # Checked after the search, so that many connections at once cannot share one guess.
        if match is None or match.seating.seat_with(token) is None:
            self._count_guess(address, failed=match is None or token is not None)
            played = None if token is None else match or await self._finished(token)
            if token and played and played.state.number == number:
                if self._back_for_rematch(played, arrival):
                    return None
                if result := _result(played, token):
                    return result
        if match is None:
            raise no_such_room()
        try:
            await self.rooms.join(match, arrival)
        except Refusal as refusal:
            raise no_such_room() if refusal.code == "game-over" else refusal from None
        return None

    async def look(self, address: str, number: int) -> SeatView:
        match = await self.rooms.find(str(number))
        self._count_guess(address, failed=match is None)
        if match is None:
            raise no_such_room()
        return match.view_for(None)

    @contextmanager
    def joining_elsewhere(self, address: str, token: str | None) -> Iterator[None]:
        """The same limit on failed joins, around one that another node answers."""
        if token is None:
            self._join_limit.check(address)
        try:
            yield
        except Refusal as refusal:
            if refusal.code in ("no-such-room", "wrong-token"):
                self._count_guess(address, failed=True)
            raise

    async def join_random(self, arrival: Arrival) -> None:
        if not await self.rooms.take_own_place(arrival):
            await self.rooms.join_any(arrival, terms_of(arrival.wishes.choices, self._turn_seconds))

    def waiting_rooms(self) -> list[SeatView]:
        """The oldest rooms in which someone waits for strangers, the fullest first."""
        waiting = islice(self.rooms.public(), MOST_LISTED)
        return [room.view_for(None) for room in sorted(waiting, key=lambda room: room.free_seats)]

    def leave(self, arrival: Arrival, *, dropped: bool = False) -> None:
        match = arrival.match
        self.rooms.leave(arrival)
        if match is not None and match.id in self._rematches:
            self._rematches[match.id].review(arrival.seat if dropped else None)

    def left(self, match: OkeyMatch) -> None:
        """Someone has given up their seat for good."""
        if match.phase is Phase.WAITING and not (match.in_use or match.absent_seats):
            self.rooms.discard(match)
        if match.id in self._rematches:
            self._rematches[match.id].review()

    def offer_rematch(self, match: OkeyMatch) -> None:
        if match.id not in self._rematches and not self.rooms.closed:
            grace = self._host.settings[options.DEAL_PAUSE]
            forget = partial(self._rematches.pop, match.id, None)
            self._rematches[match.id] = Rematch(match, grace, self._open_rematch, forget)

    def ask_rematch(self, match: OkeyMatch, seat: int) -> None:
        if match.state.room.reserved:
            raise Refusal("no-rematch", "a tournament picks your next table; send random")
        if match.id in self._rematches:  # else the server is going down
            self._rematches[match.id].ask(seat)

    def close(self) -> None:
        self.rooms.close()
        for rematch in list(self._rematches.values()):
            rematch.close()

    def _count_guess(self, address: str, *, failed: bool) -> None:
        self._join_limit.check(address)
        if failed:
            self._join_limit.failed(address)

    async def _open_rematch(self, finished: OkeyMatch, address: str, rematch: Rematch) -> OkeyMatch:
        room, staying = finished.state.room, frozenset(rematch.asked)

        async def decide(match: OkeyMatch) -> Sequence[Event]:
            opened = await match.decide_room(room.public, room.choices)
            events = [opened, *rematch.seats(staying, match.new_token)]
            return [*events, *match.decide_start(match.after(events, match.state), ())]

        return await self.rooms.begin(address, decide)

    async def _finished(self, token: str) -> OkeyMatch | None:
        found = _MATCH_ID.match(token)
        row = await self._host.registry.row(int(found[1])) if found else None
        since = self._host.clock.date() - RESULT_KEPT_FOR
        if row is None or row.phase is not Phase.FINISHED or row.updated <= since:
            return None
        return await self.rooms.get(row.id)

    def _back_for_rematch(self, match: OkeyMatch, arrival: Arrival) -> bool:
        """A page that is reloaded on the result finds its table again."""
        seat, table = match.seating.seat_with(arrival.token), match.state
        is_recent = self._host.clock.date() - match.row.updated < OPEN_FOR
        if seat is None or table.ending is None or table.room.reserved or not is_recent:
            return False
        if not (table.people[seat].extended and table.people[seat].hold) or self.rooms.closed:
            return False
        self.offer_rematch(match)
        self._rematches[match.id].take_back(seat, arrival)
        return True


def _result(match: OkeyMatch, token: str) -> SeatView | None:
    for table in (match.state, *match.state.earlier):
        if (seat := table.seating.seat_with(token)) is not None:
            return view_for(table, seat)
    return None
