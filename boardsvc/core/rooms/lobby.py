"""Finds each client its match: its own, a new one, one that it names, or one with strangers."""

from collections.abc import Awaitable, Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from math import inf
from typing import Any, Generic, TypeVar, cast

from twisted.internet.defer import Deferred, DeferredList
from twisted.internet.task import deferLater

from boardsvc.core.bots.demo import Demo
from boardsvc.core.flags.server import DEMO
from boardsvc.core.host import Host
from boardsvc.core.host.players import Entrant, Player, TournamentGame
from boardsvc.core.interfaces.cluster import OwnedByAnotherNode
from boardsvc.core.lifecycle import Phase, StopReason
from boardsvc.core.match import MatchContext
from boardsvc.core.refusal import Refusal
from boardsvc.core.rooms import admission, rulings
from boardsvc.core.rooms.admission import Claim, Ruling
from boardsvc.core.rooms.client import Arrival, Client
from boardsvc.core.rooms.entrants import WaitingEntrants
from boardsvc.core.rooms.house_rules import Events, Venue
from boardsvc.core.rooms.match import Leaving, TurnMatch
from boardsvc.core.rooms.plain import plain_factory
from boardsvc.core.roster import Roster
from boardsvc.core.strategy import Strategy
from boardsvc.core.turnrecord import RoomRecord, TurnRecord
from boardsvc.core.turnrecord.seating import Keyed

M = TypeVar("M", bound=TurnMatch[Any])

#: The code of the refusal that an entrant gets while it has no table.
NO_PAIRING = "no-pairing"
LOOK_EVERY = 0.5
# After a node's death, its lease on a match takes a few seconds to run out.
LEASE_TRIES = 30


class Rooms(Generic[M]):
    """Registers a game in turns. A turn may take `turn_seconds`; 0 is for ever."""

    def __init__(
        self,
        host: Host,
        record: TurnRecord[Any, Any],
        strategy: Strategy[Any, Any],
        turn_seconds: float = 0,
        *,
        match: type[M] | None = None,
    ) -> None:
        self._host = host
        self._players = host.players
        self._record = record
        self._class = match or cast(type[M], TurnMatch)
        self._roster: Roster[M] = host.registry.enrol(record, self._build)
        roster = self._roster
        self._venue = Venue(host, strategy, turn_seconds, roster.has, self._review, self.discard)
        self._entrants = WaitingEntrants(host.players, record.kind)
        # By their terms: those that may have a seat for a stranger, oldest first.
        self._public: dict[Hashable, dict[int, M]] = {}
        self._with_grace: dict[int, M] = {}
        self.closed = False
        seats = record.rules.seats
        host.players.offer(
            TournamentGame(
                roster=roster,
                seats=[str(seat) for seat in seats],
                begin=self._begin,
                look_again=self._look_again,
                substitute=self._substitute if len(seats) > 2 else None,
            )
        )
        host.registry.recoveries.append(self._recover)
        if isinstance(record, RoomRecord):
            host.plain_wires[record.kind] = plain_factory(host.connections, self, record.kind)
        if host.settings[DEMO]:
            Demo(roster, host.clock).setServiceParent(host.registry.services)

    def close(self) -> Deferred[Any]:
        """The server is going down, which is charged to nobody: what can go on stays as it is."""
        stops = []
        for match in [] if self.closed else self._roster:
            if self._record.can_resume(match.row) or not match.recorded:
                match.release()
            elif not match.free_seats:
                stops.append(match.stop(StopReason.INTERRUPTED))
        self.closed = True
        return DeferredList(stops, consumeErrors=True)

    def identify(self, client: Client, key: str | None = None, **said: Any) -> Arrival:
        """It raises a Refusal for a wrong key. `said` are further fields of the Arrival."""
        arrival = Arrival(client, admission.identify(self._players, client.address, key), **said)
        client.identified(arrival.player)
        return arrival

    def is_entrant(self, arrival: Arrival) -> bool:
        return self._players.is_entrant(self._record.kind, arrival.player)

    @property
    def awaits_keys(self) -> bool:
        """Whether a player who is expected is known by a key."""
        if not self._with_grace:
            return self._players.awaits_keys(self._record.kind)
        absent = (
            match.seating.people[seat].player
            for match in self._with_grace.values()
            for seat in match.absent_seats
        )
        has_key = any(player and self._players.has_key(player) for player in absent)
        return has_key or self._players.awaits_keys(self._record.kind)

    def find(self, room: str) -> Awaitable[M | None]:
        return self._roster.find(room)

    def get(self, match_id: int) -> Awaitable[M | None]:
        return self._roster.get(match_id)

    def public(self) -> Iterator[M]:
        """The rooms in which someone waits for strangers."""
        rooms = chain.from_iterable(rooms.values() for rooms in self._public.values())
        return (room for room in rooms if room.clients and room.free_seats)

    async def open(self, arrival: Arrival) -> None:
        await self._roster.open(arrival.client.address).join(arrival)

    async def begin(self, address: str, decide: Callable[[M], Awaitable[Events]]) -> M:
        """A new match with those first events, in which the caller seats its own clients."""
        match = self._roster.open(address)
        try:
            await match.submit(lambda: decide(match))
        except Refusal:
            self.discard(match)
            raise
        return match

    async def join(self, match: M, arrival: Arrival) -> None:
        """Give a client a free seat or, with a token, its own again."""

        async def if_seated(player: Player) -> M | None:
            has_seat = match.seating.seat_of(player.id) is not None and not match.released
            return match if has_seat else None

        if arrival.token is None and match.tournament and await self._claim(arrival, if_seated):
            return
        await match.join(arrival)

    async def join_any(self, arrival: Arrival, terms: Hashable = ()) -> None:
        """Seat it with the most strangers who have asked for the same terms."""
        while not arrival.gone:
            match, fewest = None, inf
            for room in self._public.get(terms, {}).values():
                if 0 < (free := room.free_seats) < fewest:
                    match, fewest = room, free
            if match is None:
                match = self._roster.open(arrival.client.address)
                match.terms = terms
                self._public.setdefault(terms, {})[match.id] = match
            try:
                await match.join(arrival)
                return
            except Refusal as refusal:
                if refusal.code not in ("game-over", "room-full") or self.closed:
                    raise

    async def take_own_place(self, arrival: Arrival) -> bool:
        """Seat a registered player in the game that expects it, or let an entrant wait for one.

        False if there is neither, or if the client turns out to be a guest.
        """
        if arrival.claim is None:
            return False
        if not self._class.entrants_gather:
            return await self._claim(arrival, self._game_of, may_wait=True)
        while self.is_entrant(arrival):
            try:
                return await self._claim(arrival, self._table_of)
            except Refusal as refusal:
                if refusal.code != NO_PAIRING:
                    raise
                arrival.client.keep_waiting()
                await deferLater(self._host.clock, LOOK_EVERY)
                if not arrival.client.is_patient:
                    raise
        return False

    async def stays(self, arrival: Arrival, now: Arrival) -> bool:
        """A client has said anew who it is. It keeps its seat, unless it belongs elsewhere."""
        match, player = arrival.match, now.player
        own = None if match is None or player is None else await self._game_of(player)
        if match is not None and arrival.match is match:
            if player is not None and own is not None and own is match:
                belongs = own.seating.seat_of(player.id) == arrival.seat
            else:
                belongs = not (own or arrival.expected or self.is_entrant(now))
            if belongs:
                arrival.claim = now.claim
                match.note_identity(arrival)
                return True
        self.leave(arrival, Leaving.MISTAKEN)
        return False

    def leave(
        self, arrival: Arrival, how: Leaving = Leaving.DROPPED, refusal: Refusal | None = None
    ) -> None:
        """`refusal` is why the server hung up, if it did."""
        arrival.gone = True
        if arrival.claim is not None:
            self._entrants.remove(arrival)
        if (match := arrival.match) is not None and self.closed:
            match.disconnect(arrival.seat)
        elif match is not None:
            match.leave(arrival, how, refusal)

    def discard(self, match: M) -> None:
        """Forget a room that never began."""
        self._roster.discard(match)

    async def _recover(self) -> None:
        """Load the matches that may count, so that their clocks run. In a cluster, that is for the
        node to which their players come."""
        shared = self._host.registry.cluster.shared
        for row in [] if shared else await self._roster.stored(Phase.PLAYING):
            if any(each.player for each in row.participants or ()):
                with suppress(Refusal):
                    await self._roster.get(row.id)

    async def _claim(
        self,
        arrival: Arrival,
        game_of: Callable[[Player], Awaitable[M | None]],
        may_wait: bool = False,
    ) -> bool:
        while (claim := arrival.claim) is not None:
            match = await game_of(claim.player)
            if arrival.gone:
                return True
            if match is None and not (may_wait and self.is_entrant(arrival)):
                return False
            ruling, holder = (
                self._rule_on(claim) if match is None else rulings.rule_on(match, claim)
            )
            if ruling is Ruling.GRANTED:
                if await self._take_place(match, claim.player, arrival):
                    return True
            elif ruling is Ruling.DENIED or (holder and await self._keeps_place(holder, arrival)):
                arrival.claim = None
                if not arrival.gone:
                    arrival.client.identified(None)
        return arrival.gone

    def _rule_on(self, claim: Claim) -> tuple[Ruling, Arrival | None]:
        """A wait is no seat, so even one that was begun with a key ends with its connection."""
        holder = self._entrants.by_player.get(claim.player.id)
        return admission.rule_on(claim, held=holder is not None, taken_with_key=False), holder

    async def _take_place(self, match: M | None, player: Player, arrival: Arrival) -> bool:
        if match is None:
            arrival.client.keep_waiting()
            self._entrants.add(player, arrival)
            return True
        arrival.expected = True
        try:
            await match.join(arrival)
        except Refusal as refusal:
            arrival.expected = False
            if self.closed or not (
                isinstance(refusal, rulings.Contested) or refusal.code == "game-over"
            ):
                raise
        return arrival.expected

    async def _keeps_place(self, holder: Arrival, rival: Arrival) -> bool:
        holder.client.remind()
        if (receipt := holder.client.ask_receipt()) is None:
            return True
        rival.client.keep_waiting()
        while not (holder.gone or receipt.received):
            if rival.gone or not rival.client.is_patient:
                return True
            await deferLater(self._host.clock, LOOK_EVERY)
        return not holder.gone

    async def _game_of(self, player: Player) -> M | None:
        """The running game in which it has a seat that it may take back without a token."""
        for _ in range(LEASE_TRIES):
            with suppress(OwnedByAnotherNode):
                return await self._look_for_game(player)
            await deferLater(self._host.clock, LOOK_EVERY)
        return await self._look_for_game(player)

    async def _look_for_game(self, player: Player) -> M | None:
        def is_its(match: M | None) -> bool:
            if match is None or match.released or match.phase is not Phase.PLAYING:
                return False
            return match.seating.seat_of(player.id) is not None

        match = next(filter(is_its, self._with_grace.values()), None)
        if match is None and (match_id := self._players.game_of(self._record.kind, player)):
            match = await self._roster.get(match_id)
        elif match is None and (key := self._record.key_of(player.id)):
            match = await self._roster.find(key)
        return match if is_its(match) else None

    async def _table_of(self, entrant: Player) -> M:
        table = await self._roster.get(await self._players.next_game(self._record.kind, entrant))
        # Another entrant's request may still be making it.
        is_open = table is not None and not table.released and table.phase is not Phase.FINISHED
        if table is None or not is_open or table.seating.seat_of(entrant.id) is None:
            raise Refusal(NO_PAIRING, "your next table is not ready; ask again in a moment")
        return table

    async def _begin(self, match: M, entrants: Sequence[Entrant]) -> None:
        """Commit the start, and seat whoever waits by then: a client may come or go meanwhile."""
        players = dict(zip(match.rules.seats, (each.player for each in entrants), strict=True))
        waiting = self._entrants.by_player

        async def decide() -> Events:
            events = await match.decide_tournament_start(players)
            people = self._record.seating(match.after(events, match.state)).people
            keyed = [s for s, p in players.items() if p.id in waiting and waiting[p.id].by_key]
            return [*events, *(Keyed(seat, people[seat].token) for seat in keyed)]

        try:
            await match.submit(decide)
        finally:
            for seat, player in players.items():
                if (arrival := waiting.get(player.id)) is None:
                    continue
                if match.phase is Phase.PLAYING:
                    self._entrants.remove(arrival)
                    arrival.expected = True
                    match.connect(seat, arrival)
                    match.note_identity(arrival)
                else:
                    self._entrants.add(player, arrival)
        match.await_absent()

    async def _substitute(self, match_id: int, player_id: int) -> None:
        if (match := await self._roster.get(match_id)) is not None:
            await match.substitute(player_id)

    def _look_again(self) -> None:
        for match in list(self.public()):
            for client in list(match.clients.values()):
                client.look_again()

    def _build(self, context: MatchContext[Any, Any]) -> M:
        match = self._class(context, self._venue)
        match.resume()
        return match

    def _review(self, match: M) -> None:
        if not match.row.event_count and match.recorded and not (match.in_use or match.busy):
            self.discard(match)
        if not match.released and match.grace and match.counts:
            self._with_grace[match.id] = match
        elif self._with_grace.get(match.id) is match:
            del self._with_grace[match.id]
        if match.terms is not None and match.free_seats:
            self._public.setdefault(match.terms, {})[match.id] = match
        elif (rooms := self._public.get(match.terms)) and rooms.pop(match.id, None) and not rooms:
            del self._public[match.terms]
