"""One running room: what Okey adds to a TurnMatch."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from math import ceil
from typing import Protocol, TypeAlias, cast

from boardsvc.core import turnmatch
from boardsvc.core.host import Host
from boardsvc.core.interfaces.journal import JournalFailure, LeaseLost
from boardsvc.core.lifecycle import Phase, StopReason
from boardsvc.core.match import MatchContext
from boardsvc.core.refusal import Refusal
from boardsvc.core.scheduling.tasks import Timer, spawn
from boardsvc.core.text.json import JSONObject
from boardsvc.core.turnrecord.seating import Left
from boardsvc.games.okey import options
from boardsvc.games.okey.bot.brain import STRATEGY
from boardsvc.games.okey.chat_limit import ChatLimit
from boardsvc.games.okey.rules import seating, turns
from boardsvc.games.okey.rules.events import PLAYS, Event, Exhausted, TimedOut, Won
from boardsvc.games.okey.rules.seat_view import SeatView
from boardsvc.games.okey.rules.table import Table, after, apply

#: Gives the events that make a new room.
Opening: TypeAlias = Callable[[], Awaitable[Sequence[Event]]]

BOT_PAUSE = 0.01
DEMO_PAUSE = 2.0
#: Before the deal, for someone whose connection has dropped.
KEEP_FOR = 600.0
#: A client that vanishes without a word is noticed only when it is sent something.
LONGEST_WAIT = 6 * 3600.0


class Client(turnmatch.Client, Protocol):
    """A person's connection, as a room knows it."""

    @property
    def address(self) -> str: ...

    @property
    def extended(self) -> bool: ...

    def freed(self) -> None:
        """It has no seat any more, and may enter another room."""

    def refused(self, refusal: Refusal) -> None: ...

    def player_joined(self, seat: int, view: SeatView) -> None: ...

    def player_disconnected(self, seat: int) -> None: ...

    def player_left(self, seat: int) -> None: ...

    def player_said(self, seat: int, text: str) -> None: ...

    def player_wants_rematch(self, seat: int) -> None: ...


def not_seated() -> Refusal:
    return Refusal(
        "not-seated", "this connection has no seat in a room with that game_id; join it first"
    )


class OkeyMatch(turnmatch.TurnMatch[Table, Event]):
    def __init__(
        self,
        context: MatchContext[Table, Event],
        host: Host,
        discard: Callable[["OkeyMatch"], None],
    ) -> None:
        super().__init__(context, host, STRATEGY)
        self.chat_limit = ChatLimit(self.clock)
        self._settings = host.settings
        self._discard = discard
        self._deal_pause = Timer(self.clock, lambda: self.insist(self._decide_next_deal))
        self._waiting = Timer(self.clock, self._waited_too_long)

    @property
    def welcomes_bots(self) -> bool:
        return self.state.room.public

    @property
    def bot_pause(self) -> float:
        if not self.recorded:
            return DEMO_PAUSE
        return self._settings[options.BOT_PACE] if self.state.extended else BOT_PAUSE

    @property
    def seconds_left(self) -> int:
        return ceil(round(self.turn_clock.seconds_left or 0, 3))

    def players(self) -> list[Client]:
        return cast(list[Client], list(self.clients.values()))

    def view_for(self, seat: int | None) -> SeatView:
        return cast(SeatView, self.rules.view_for(self.state, seat))

    def view(self) -> JSONObject:
        absent = self._absent_seats() if self.state.ending is None else []
        return super().view() | {"absent": absent} if absent else super().view()

    def vacant_seats(self, state: Table) -> list[int]:
        awaited = seating.absent_seats if state.room.reserved else seating.open_seats
        return awaited(state, self.clients.keys())

    def fill_with_bots(self) -> None:
        if self.state.room.reserved:
            raise Refusal("no-bots", "a tournament's table waits for its own players")
        super().fill_with_bots()

    async def admit(
        self, client: Client, arrival: seating.Arrival, opening: Opening | None = None
    ) -> None:
        """Seat a client. `opening` is used if it turns out to be the first."""
        require_token = self._settings[options.REQUIRE_TOKEN]

        async def decide() -> tuple[int, Sequence[Event]]:
            events = list(await opening()) if opening and not self.state.number else []
            table, present = after(self.state, events), self.clients.keys()
            seated = seating.admit(table, present, arrival, require_token=require_token)
            events += seating.move_bot_from(table, present, seated.seat)
            return seated.seat, [] if apply(table, seated) == table else [*events, seated]

        async def decide_unrecorded() -> tuple[int, Sequence[Event]]:
            return (await decide())[0], []

        async def record() -> Sequence[Event]:
            still_here = self.state.ending is None and self.seat_of(client) is not None
            return (await decide())[1] if still_here else []

        try:
            await self.enter(client, decide)
        except JournalFailure as failure:
            if isinstance(failure, LeaseLost) or not (arrival.token and self.state.deal):
                raise
            # A token gets its seat back even while the journal cannot write.
            await self.enter(client, decide_unrecorded)
            self.insist(record)

    async def give_up(self, client: Client) -> None:
        if self.state.ending is None:
            await self.submit(lambda: seating.give_up(self.state, self._seat(client)))
        if (seat := self.seat_of(client)) is not None:
            self._drop(seat)
            self.set_clocks()

    async def opt_in(self, client: Client) -> None:
        await self.submit(lambda: turns.opt_in(self.state, self._seat(client)))

    def decide_timeout(self) -> Awaitable[Sequence[Event]]:
        async def play_for_person() -> Sequence[Event]:
            timed_out = TimedOut(self.state.dealt.turn)
            return [timed_out, *await self.play_turn(apply(self.state, timed_out))]

        return play_for_person()

    def turn_changed(self, seat: int | None) -> None:
        chosen = self.state.room.choices.turn_seconds
        self.turn_clock.start(chosen or self._settings[options.TURN_TIMEOUT])
        self.turn_clock.stop()

    def arrived(self, seat: int) -> None:
        for other, client in list(self.clients.items()):
            if other != seat:
                cast(Client, client).player_joined(seat, self.view_for(other))
        self._attendance_changed()

    def departed(self, seat: int) -> None:
        for client in self.players():
            client.player_disconnected(seat)
        self._attendance_changed()
        # A lone host may have gone to share the room's number, so its seat is given out last.
        lone_host = not (self.in_use or self.state.room.public)
        if self.phase is Phase.WAITING and not (lone_host or self.state.people[seat].hold):
            spawn(self._free([seat]))

    def announce(self, event: Event) -> None:
        if isinstance(event, PLAYS):
            self._announce_play(event)
            return
        if isinstance(event, Left) and event.seat in self.clients:
            self._drop(event.seat)
        super().announce(event)
        if isinstance(event, (Won, Exhausted)) and self.state.between_deals:
            for seat, person in self.state.people.items():
                if not person.extended and seat in self.clients:
                    cast(Client, self.clients.pop(seat)).freed()

    def set_clocks(self) -> None:
        super().set_clocks()
        if self.state.deal is not None or self.state.ending is not None or self.released:
            self._waiting.cancel()
        if self.released or not self.clients or not self.state.between_deals:
            self._deal_pause.cancel()
        elif not self._deal_pause.running:
            self._deal_pause.start(self._settings[options.DEAL_PAUSE])

    def _announce_play(self, event: Event) -> None:
        """All but the seat to move are told only what is public, so they share one view."""
        self.set_clocks()
        turn, public = self.state.turn, self.view_for(None)
        for seat, client in tuple(self.clients.items()):
            client.tell(event, self.view_for(seat) if seat == turn else public)

    def _seat(self, client: Client) -> int:
        if (seat := self.seat_of(client)) is None:
            raise not_seated()
        return cast(int, seat)

    def _absent_seats(self) -> list[int]:
        return seating.absent_seats(self.state, self.clients.keys())

    def _drop(self, seat: int) -> None:
        del self.clients[seat]
        for client in self.players():
            client.player_left(seat)
        self._attendance_changed()

    def _decide_next_deal(self) -> Sequence[Event]:
        due = self.state.between_deals and not self.released
        return self.rules.start(self.state, self.random) if due else []

    def _attendance_changed(self) -> None:
        if self.released:
            return
        if self.phase is Phase.WAITING:
            dropped = not self.clients or (self._absent_seats() and not self.state.room.reserved)
            self._waiting.start(KEEP_FOR if dropped else LONGEST_WAIT)
        self._publish(self, ())

    def _waited_too_long(self) -> None:
        if not self.in_use:
            self._discard(self)
        elif (absent := self._absent_seats()) and not self.state.room.reserved:
            self._waiting.start(LONGEST_WAIT)
            spawn(self._free(absent))
        else:
            spawn(self._close())

    async def _free(self, seats: list[int]) -> None:
        def decide() -> Sequence[Event]:
            if self.phase is not Phase.WAITING or self.state.room.reserved:
                return []
            absent = self._absent_seats()
            return [Left(seat) for seat in seats if seat in absent]

        # Unrecorded, a seat that is not held is still free; it is only the last to be given out.
        with suppress(JournalFailure):
            await self.submit(decide)
            self._attendance_changed()

    async def _close(self) -> None:
        self._waiting.start(KEEP_FOR)  # to try again, if this cannot be written
        with suppress(JournalFailure):
            await self.stop(StopReason.ABANDONED)
