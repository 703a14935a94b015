"""A running game on TurnRules: who is connected to which seat, and who must move by when."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Any, Protocol, TypeAlias, cast

from attrs import evolve, frozen
from twisted.internet.defer import Deferred

from boardsvc.core.bots.player import BotPlayer
from boardsvc.core.flags.server import BOT_LEVEL, bots_after
from boardsvc.core.host import Host
from boardsvc.core.interfaces.journal import LeaseLost
from boardsvc.core.lifecycle import Phase
from boardsvc.core.match import Match, MatchContext
from boardsvc.core.record import Event, State
from boardsvc.core.refusal import Refusal
from boardsvc.core.scheduling.tasks import Timer, spawn
from boardsvc.core.strategy import Strategy
from boardsvc.core.turnclock import TurnClock
from boardsvc.core.turnrecord import TurnRecord
from boardsvc.core.turnrecord.seating import AnySeat, Bot, BotSeated, Seating

#: Before each turn of a demo, so that a person can follow it.
SPECTATOR_PAUSE = 1.5

#: Gives the seat of a client that arrives, and the events that record it (perhaps none).
Admission: TypeAlias = Callable[[], Awaitable[tuple[AnySeat, Sequence[Event]]]]


class Client(Protocol):
    """Whoever plays a seat from outside: a connection, or a client of another node."""

    def seated(self, match: Any, seat: AnySeat) -> None: ...

    def tell(self, event: Any, view: Any) -> None:
        """An event is committed. `view` is what this seat may know after it."""

    def unseated(self, refusal: Refusal) -> None:
        """The seat is no longer this client's, which is to be sent away."""


@frozen
class _Joining:
    """A client that gets its seat once `event` is committed."""

    event: object
    seat: AnySeat
    client: Client


class TurnMatch(Match[State, Event]):
    """Owns the seats, the turn clock and the bots. A game overrides only the first few methods.

    While no client is connected nothing runs, unless bots hold every seat.
    """

    def __init__(
        self,
        context: MatchContext[State, Event],
        host: Host,
        strategy: Strategy[Any, Any],
        turn_seconds: float = 0,
    ) -> None:
        super().__init__(context)
        self._record = cast(TurnRecord[State, Event], context.record)
        self.rules = self._record.rules
        self.clients: dict[AnySeat, Client] = {}
        self.turn_clock = TurnClock(self, turn_seconds, self.decide_timeout)
        self.released = False
        self._bot = BotPlayer(strategy, host.workers, host.settings[BOT_LEVEL], self.random)
        self._bots_after = bots_after(host.settings)
        self._wait_for_bots = Timer(self.clock, self.fill_with_bots)
        self._bot_timer = Timer(self.clock, lambda: spawn(self._play_for_bot()))
        self._turn: tuple[AnySeat, bool] | None = None  # the seat, and whether a bot has it
        self._arriving = 0
        self._joining: _Joining | None = None
        self._starting = False

    def decide_start(self, state: State, bots: Sequence[AnySeat]) -> Sequence[Event]:
        """Give those seats to bots, and begin."""
        seated = cast(list[Event], [BotSeated(seat) for seat in bots])
        return [*seated, *self.rules.start(self.after(seated, state), self.random)]

    def decide_move(self, seat: AnySeat, move: Any) -> Sequence[Event]:
        return self.rules.play(self.state, seat, move, self.random)

    def decide_timeout(self) -> Sequence[Event] | Awaitable[Sequence[Event]]:
        """A person's time has run out. Unless a game says otherwise, the bot plays that turn."""
        return self.play_turn(self.state)

    def arrived(self, seat: AnySeat) -> None:
        """A client is connected to a seat that had none."""

    def departed(self, seat: AnySeat) -> None:
        """A seat's client has gone."""

    def turn_changed(self, seat: AnySeat | None) -> None:
        """It is that seat's turn, or nobody's, and its clock is about to start."""

    @property
    def welcomes_bots(self) -> bool:
        """Whether `--bots-after` applies."""
        return True

    @property
    def bot_pause(self) -> float:
        return 0 if self.recorded else SPECTATOR_PAUSE

    @property
    def seating(self) -> Seating:
        return self._record.seating(self.state)

    @property
    def attended(self) -> bool:
        return bool(self.clients) or len(self.seating.bots) == len(self.rules.seats)

    @property
    def in_use(self) -> bool:
        return self.attended or bool(self._arriving)

    @property
    def free_seats(self) -> int:
        """How many more may be sent here, counting those who are still being seated."""
        if self.released or self._starting or self.phase is not Phase.WAITING:
            return 0
        return max(len(self.vacant_seats(self.state)) - self._arriving, 0)

    def vacant_seats(self, state: State) -> list[AnySeat]:
        """Those with neither a bot nor a connected client."""
        bots = self._record.seating(state).bots
        return [seat for seat in self.rules.seats if seat not in self.clients and seat not in bots]

    def seat_of(self, client: Client) -> AnySeat | None:
        for seat, other in self.clients.items():
            if other is client:
                return seat
        return None

    def after(self, events: Sequence[Event], state: State) -> State:
        for event in events:
            state = self.record.apply(state, event)
        return state

    def connect(self, seat: AnySeat, client: Client) -> None:
        """Seat a client now, and record nothing. It replaces any that is there."""
        stale = self.clients.pop(seat, None)
        self.clients[seat] = client
        self.set_clocks()
        client.seated(self, seat)
        if stale is None:
            self.arrived(seat)
        else:
            stale.unseated(Refusal("replaced", "another connection took your seat with its token"))

    async def enter(self, client: Client, admit: Admission[Event]) -> None:
        """Seat a client once the events of `admit` are committed; start, if that fills the table.

        With no events, as when it rejoins, that works even while the journal cannot write.
        """

        async def decide() -> Sequence[Event]:
            seat, events = await admit()
            if not events:
                self.connect(seat, client)
            else:
                self._joining = _Joining(events[-1], seat, client)
            state = self.after(events, self.state)
            waiting = self.record.phase(state) is Phase.WAITING
            if waiting and set(self.vacant_seats(state)) <= {seat}:
                return [*events, *self.decide_start(state, ())]
            return events

        self._arriving += 1
        try:
            await self.submit(decide)
        finally:
            self._arriving -= 1
            if self._joining is not None and self._joining.client is client:
                self._joining = None

    def leave(self, client: Client) -> None:
        if (seat := self.seat_of(client)) is not None:
            del self.clients[seat]
            self.touch()
            self.set_clocks()
            self.departed(seat)

    def move(self, client: Client, move: Any) -> Deferred[Sequence[Event]]:
        def decide() -> Sequence[Event]:
            if (seat := self.seat_of(client)) is None:
                raise Refusal("not-seated", "this connection has no seat in that game; join it")
            return self.decide_move(seat, move)

        return self.submit(decide)

    def fill_with_bots(self) -> None:
        """Give each vacant seat to a bot, and start. After the start it does nothing."""

        def decide() -> Sequence[Event]:
            deserted = self.recorded and not self.clients
            if self.released or deserted or self.phase is not Phase.WAITING:
                self._starting = False
                return []
            return self.decide_start(self.state, self.vacant_seats(self.state))

        if not self._starting:
            self._starting = True
            self._wait_for_bots.cancel()
            self.insist(decide)

    async def play_turn(self, state: State) -> Sequence[Event]:
        """What a bot does with the rest of the present turn, which may be several moves."""
        seat, events = self.rules.to_move(state), list[Event]()
        bot, holder = self._bot, self._record.seating(state).holders[seat]
        if isinstance(holder, Bot) and holder.level is not None:
            bot = evolve(bot, level=holder.level)
        while self.record.phase(state) is Phase.PLAYING and self.rules.to_move(state) == seat:
            view, moves = self.rules.view_for(state, seat), self.rules.legal_moves(state, seat)
            played = self.rules.play(state, seat, await bot.choose(view, moves), self.random)
            state = self.after(played, state)
            events += played
        return events

    def announce(self, event: Event) -> None:
        self.set_clocks()  # first, so that a prompt can say how long there is
        state, view_for = self.state, self.rules.view_for
        for seat, client in tuple(self.clients.items()):
            client.tell(event, view_for(state, seat))
        if self._joining is not None and self._joining.event is event:
            self.connect(self._joining.seat, self._joining.client)

    def release(self) -> None:
        self.released = True
        self.set_clocks()
        self.turn_clock.stop()

    def dismiss(self, refusal: Refusal) -> None:
        clients, self.clients = self.clients, {}
        for client in clients.values():
            client.unseated(refusal)

    def set_clocks(self) -> None:
        """Start whichever clock should be running. One that runs already keeps its time."""
        runs = (self.clients or self.attended) and not self.released
        phase = self.record.phase(self.state) if runs else None
        if phase is not Phase.WAITING:
            self._wait_for_bots.cancel()
        elif not (self._bots_after is None or self._wait_for_bots.running) and self.welcomes_bots:
            self._wait_for_bots.start(self._bots_after)
        seat = self.rules.to_move(self.state) if phase is Phase.PLAYING else None
        turn = None if seat is None else (seat, seat in self.seating.bots)
        if turn == self._turn:
            return
        self._turn = turn
        self._bot_timer.cancel()
        self.turn_clock.stop()
        self.turn_changed(seat)
        if turn is not None and turn[1]:
            self._bot_timer.start(self.bot_pause)
        elif turn is not None:
            self.turn_clock.start()

    async def _play_for_bot(self) -> None:
        # It thinks outside the queue of commands, so that the others are answered meanwhile, and
        # thinks again if they have changed anything.
        turn = self._turn
        with suppress(LeaseLost):
            while self._turn is turn:
                state = self.state
                await self._commit_unless_changed(state, await self.play_turn(state))

    async def _commit_unless_changed(self, state: State, events: Sequence[Event]) -> None:
        def decide() -> Sequence[Event]:
            return events if self.state is state and not self.released else []

        await self.submit_until_written(decide)
