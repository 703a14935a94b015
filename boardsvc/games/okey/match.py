"""One running room: who is connected to which seat, and who must act by when."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Protocol, TypeAlias

from attrs import frozen

from boardsvc.core.interfaces.journal import JournalFailure
from boardsvc.core.lifecycle import Phase
from boardsvc.core.match import Match, MatchContext
from boardsvc.core.refusal import Refusal
from boardsvc.core.scheduling.tasks import Timer, spawn
from boardsvc.core.turnclock import TurnClock
from boardsvc.games.okey.bot.thinker import Thinker
from boardsvc.games.okey.rules import seating
from boardsvc.games.okey.rules.events import Dealt, Event, Left, Seated, Threw, TimedOut
from boardsvc.games.okey.rules.table import SEATS, Table, after, apply
from boardsvc.games.okey.rules.turns import Move, play

#: Gives the events that make a new room.
Opening: TypeAlias = Callable[[], Awaitable[Sequence[Event]]]

BOT_PAUSE = 0.01
DEMO_PAUSE = 2.0


class Client(Protocol):
    """A person's connection, as a match knows it."""

    @property
    def address(self) -> str: ...

    def seated(self, match: "OkeyMatch", seat: int) -> None: ...

    def unseated(self, refusal: Refusal) -> None:
        """The seat is no longer this connection's, which is to be closed."""

    def witness(self, event: Event, table: Table, seat: int) -> None: ...

    def player_joined(self, seat: int) -> None: ...

    def player_disconnected(self, seat: int) -> None: ...


@frozen
class HouseRules:
    turn_timeout: float
    require_token: bool
    bots_after: float | None
    thinker: Thinker


def not_seated() -> Refusal:
    return Refusal(
        "not-seated", "this connection has no seat in a room with that game_id; join it first"
    )


class OkeyMatch(Match[Table, Event]):
    def __init__(self, context: MatchContext[Table, Event], house: HouseRules) -> None:
        super().__init__(context)
        self._house = house
        self._clients: dict[int, Client] = {}
        self._arriving = 0
        self._admitted: tuple[Seated, Client] | None = None  # while that is being committed
        self._released = False
        self._person_clock = TurnClock(self, house.turn_timeout, self._play_for_person)
        self._bot_clock = TurnClock(
            self, BOT_PAUSE if self.recorded else DEMO_PAUSE, self._play_for_bot
        )
        self._wait_for_bots = Timer(self.clock, self.fill_with_bots)

    @property
    def in_use(self) -> bool:
        return self._attended or bool(self._arriving)

    @property
    def free_seats(self) -> int:
        """How many more may be sent here, counting those who are still being seated."""
        if self._released or self.phase is not Phase.WAITING:
            return 0
        return max(len(seating.open_seats(self.state, self._clients.keys())) - self._arriving, 0)

    async def enter(
        self, client: Client, arrival: seating.Arrival, opening: Opening | None = None
    ) -> None:
        """Seat a client. `opening` is used if it turns out to be the first."""

        async def decide() -> Sequence[Event]:
            events = list(await opening()) if opening and not self.state.number else []
            table, present = after(self.state, events), self._clients.keys()
            seated = seating.admit(table, present, arrival, require_token=self._house.require_token)
            if table.deal is not None and apply(table, seated) == table:
                # Nothing to record, so people can come back even while the journal cannot write.
                self._connect(seated.seat, client)
                return []
            self._admitted = seated, client
            return [
                *events,
                seated,
                *seating.deal_if_full(table, {*present, seated.seat}, self.random),
            ]

        self._arriving += 1
        try:
            await self.submit(decide)
        finally:
            self._arriving -= 1
            self._admitted = None

    async def move(self, client: Client, move: Move) -> None:
        def decide() -> Sequence[Event]:
            if (seat := self._seat_of(client)) is None:
                raise not_seated()
            return play(self.state, seat, move)

        await self.submit(decide)

    def leave(self, client: Client) -> None:
        if (seat := self._seat_of(client)) is None:
            return
        del self._clients[seat]
        self.touch()
        for other in list(self._clients.values()):
            other.player_disconnected(seat)
        self._set_clocks()
        if self.phase is Phase.WAITING and self.in_use:
            spawn(self._give_up(seat))

    def fill_with_bots(self) -> None:
        def decide() -> Sequence[Event]:
            if self._released or (self.recorded and not self._clients):
                return []
            return seating.fill_with_bots(self.state, self._clients.keys(), self.random)

        self.insist(decide)

    def announce(self, event: Event) -> None:
        for seat, client in list(self._clients.items()):
            client.witness(event, self.state, seat)
        match event:
            case Seated(seat) if self._admitted is not None and self._admitted[0] is event:
                self._connect(seat, self._admitted[1])
            case Dealt() | Threw():
                self._stop_clocks()
                self._set_clocks()

    def release(self) -> None:
        self._released = True
        self._stop_clocks()

    def dismiss(self, refusal: Refusal) -> None:
        clients, self._clients = self._clients, {}
        for client in clients.values():
            client.unseated(refusal)

    @property
    def _attended(self) -> bool:
        return bool(self._clients) or len(self.state.bots) == len(SEATS)

    def _seat_of(self, client: Client) -> int | None:
        return next((seat for seat, other in self._clients.items() if other is client), None)

    def _connect(self, seat: int, client: Client) -> None:
        stale = self._clients.pop(seat, None)
        others = list(self._clients.values())
        self._clients[seat] = client
        client.seated(self, seat)
        if stale is not None:
            stale.unseated(Refusal("replaced", "another connection took your seat with its token"))
        else:
            for other in others:
                other.player_joined(seat)
        self._set_clocks()

    async def _give_up(self, seat: int) -> None:
        def decide() -> Sequence[Event]:
            vacant = seat in seating.open_seats(self.state, self._clients.keys())
            return [Left(seat)] if vacant and self.phase is Phase.WAITING else []

        # Unrecorded, the seat is still free; it is only the last to be given out.
        with suppress(JournalFailure):
            await self.submit(decide)

    def _set_clocks(self) -> None:
        """Start whichever clock should be running. One that runs already keeps its time."""
        table, bots_after = self.state, self._house.bots_after
        if self._released or not self._attended:
            self._stop_clocks()
        elif table.deal is not None:
            clock = self._bot_clock if table.deal.turn in table.bots else self._person_clock
            if not clock.running:
                clock.start()
        elif table.public and bots_after is not None and not self._wait_for_bots.running:
            self._wait_for_bots.start(bots_after)

    def _stop_clocks(self) -> None:
        self._person_clock.stop()
        self._bot_clock.stop()
        self._wait_for_bots.cancel()

    async def _play_for_person(self) -> Sequence[Event]:
        return [TimedOut(self.state.dealt.turn), *await self._play_for_bot()]

    async def _play_for_bot(self) -> Sequence[Event]:
        return await self._house.thinker.finish_turn(self.state)
