"""Okey's values for core's referee, and what a table has besides: its news, chat and deals."""

import secrets
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from math import ceil
from typing import cast

from attrs import evolve, frozen

from boardsvc.core import rooms
from boardsvc.core.match import MatchContext
from boardsvc.core.ports.token_bucket import TokenBucket
from boardsvc.core.refusal import Refusal
from boardsvc.core.rooms import Arrival, Player, TurnMatch, Venue
from boardsvc.core.scheduling.tasks import Timer
from boardsvc.core.text.json import JSONObject
from boardsvc.core.turnrecord.seating import BotSeated, Named
from boardsvc.games.okey import options
from boardsvc.games.okey.rules import seating, turns
from boardsvc.games.okey.rules.events import (
    NO_CHOICES,
    PLAYS,
    Choices,
    Event,
    Exhausted,
    Opened,
    Seated,
    Won,
)
from boardsvc.games.okey.rules.seat_view import SeatView, view_for
from boardsvc.games.okey.rules.seating import Wishes
from boardsvc.games.okey.rules.table import Table

ROOM_NUMBERS = range(10**8, 10**9)
TOKEN_BYTES = 16
BOT_PAUSE = 0.01
DEMO_PAUSE = 2.0
#: Before the deal, for someone whose connection has dropped.
KEEP_FOR = 600.0
#: A client that vanishes without a word is noticed only when it is sent something.
LONGEST_WAIT = 6 * 3600.0
CHAT_BURST, CHAT_EVERY = 5, 2.0


@frozen
class Asked:
    """An Arrival's `wishes`: its own, and those for the room if it turns out to be the first."""

    wishes: Wishes
    choices: Choices = NO_CHOICES
    bots: int = 0
    invited: bool = False  # it has named the room


class Client(rooms.Client):
    """A person's connection, as a table knows it."""

    @property
    def extended(self) -> bool:
        raise NotImplementedError

    def freed(self) -> None:
        """It has no seat any more, and may enter another room."""

    def say(self, *said: JSONObject) -> None: ...

    def player_joined(self, seat: int, view: SeatView) -> None: ...

    def player_gone(self, seat: int, for_good: bool) -> None: ...


def not_seated() -> Refusal:
    return Refusal(
        "not-seated", "this connection has no seat in a room with that game_id; join it first"
    )


def terms_of(choices: Choices, usual_seconds: float) -> Choices:
    """Strangers who name the server's own limit sit with those who name none."""
    return evolve(choices, turn_seconds=choices.turn_seconds or ceil(usual_seconds))


class OkeyMatch(TurnMatch[Table]):
    entrants_gather = True
    patience = (KEEP_FOR, LONGEST_WAIT)

    def __init__(self, context: MatchContext[Table, Event], venue: Venue) -> None:
        super().__init__(context, venue)
        if self.state.room.public:
            self.terms = terms_of(self.state.choices, venue.turn_seconds)
        self._chat = defaultdict[int, TokenBucket](
            partial(TokenBucket, self.clock, CHAT_BURST, CHAT_EVERY)
        )
        self._deal_pause = Timer(self.clock, lambda: self.insist(self._decide_next_deal))

    @property
    def turn_seconds(self) -> float:
        return self.state.room.choices.turn_seconds or self.venue.turn_seconds

    @property
    def welcomes_bots(self) -> bool:
        return self.state.room.public

    @property
    def bot_pause(self) -> float:
        if not self.recorded:
            return DEMO_PAUSE
        return self.settings[options.BOT_PACE] if self.state.extended else BOT_PAUSE

    def is_expected_back(self, seat: int) -> bool:
        # A lone host may have gone to share the room's number.
        lone_host = not (self.in_use or self.state.room.public)
        return lone_host or self.state.people[seat].hold

    def is_held(self, seat: int) -> bool:
        return self.state.people[seat].hold and not self.state.room.public

    def new_token(self) -> str:
        # A finished match cannot be found by its room's number, so a token begins with its id.
        return f"{self.id}-{secrets.token_urlsafe(TOKEN_BYTES)}"

    def seats_for(self, state: Table, arrival: Arrival) -> Sequence[int]:
        if state.deal is not None and self.absent_seats and arrival.wishes.invited:
            raise Refusal("token-needed", "the game has started; join with your seat's token")
        return seating.choose_seat(state, self.open_seats(state), arrival.wishes.wishes.seat)

    async def decide_opening(self, arrival: Arrival) -> Sequence[Event]:
        asked: Asked = arrival.wishes
        opened = await self.decide_room(self.terms is not None, asked.choices)
        return [opened, *seating.seat_bots(asked.bots)]

    async def decide_room(self, public: bool, choices: Choices = NO_CHOICES) -> Opened:
        while await self.venue.is_taken(str(number := secrets.choice(ROOM_NUMBERS))):
            pass
        return Opened(number, public, choices)

    def decide_seating(
        self, state: Table, seat: int, token: str, arrival: Arrival
    ) -> Sequence[Event]:
        seated = seating.take_seat(
            state, seat, token, arrival.client.address, arrival.wishes.wishes
        )
        return [*seating.move_bot_from(state, self.open_seats(state), seat), *seated]

    def decide_start(self, state: Table, bots: Sequence[int]) -> Sequence[Event]:
        return [*map(BotSeated, bots), *self.rules.start(state, self.random)]

    async def decide_tournament_start(self, players: Mapping[int, Player]) -> Sequence[Event]:
        events: list[Event] = [evolve(await self.decide_room(public=False), reserved=True)]
        for seat, player in players.items():
            events.append(BotSeated(seat) if player.level else Seated(seat, self.new_token(), ""))
            events.append(Named(seat, player.name, player.id, player.level))
        table = self.after(events, self.state)
        return events if table.people else [*events, *self.decide_start(table, ())]

    def decide_move(self, seat: int, move: turns.Move) -> Sequence[Event]:
        return turns.play(self.state, seat, move)

    def arrived(self, seat: int) -> None:
        for other, client in self.players().items():
            if other != seat:
                client.player_joined(seat, self.view_for(other))

    def departed(self, seat: int, for_good: bool) -> None:
        for client in self.players().values():
            client.player_gone(seat, for_good)

    def broadcast(self, event: Event) -> None:
        if isinstance(event, PLAYS):
            # All but the seat to move are told only what is public, so they share one view.
            table = self.state
            turn, public = table.turn, view_for(table, None)
            for seat, client in tuple(self.clients.items()):
                client.tell(event, view_for(table, seat) if seat == turn else public)
            return
        super().broadcast(event)
        if isinstance(event, (Won, Exhausted)) and self.state.between_deals:
            for seat, client in self.players().items():
                if not self.state.people[seat].extended:
                    self.disconnect(seat)
                    client.freed()

    def set_clocks(self) -> None:
        super().set_clocks()
        if self.released:
            self._deal_pause.close()
        elif not self.state.sheet.scores:
            return  # only a match has a next deal
        elif not self.clients or not self.state.between_deals:
            self._deal_pause.cancel()
        elif not self._deal_pause.running:
            self._deal_pause.start(self.settings[options.DEAL_PAUSE])

    def players(self) -> dict[int, Client]:
        return cast(dict[int, Client], dict(self.clients))

    def view_for(self, seat: int | None) -> SeatView:
        return view_for(self.state, seat)

    def view(self) -> JSONObject:
        view, table = super().view(), self.state
        if table.ending is None and (absent := self.absent_seats):
            view["awaited" if table.room.reserved and table.deal is None else "absent"] = absent
        return view

    def spend_chat(self, seat: int) -> None:
        if not self._chat[seat].take():
            reason = f"after {CHAT_BURST} lines, you may send one every {CHAT_EVERY:g} s"
            raise Refusal("too-much-chat", reason)

    async def give_up(self, arrival: Arrival) -> None:
        """Nobody gives up a seat at a tournament's table: it is only absent."""
        if self.state.ending is None:
            await self.submit(lambda: seating.give_up(self.state, self._seat(arrival)))
        if arrival.match is self:
            self.leave(arrival, rooms.Leaving.ANNOUNCED)

    async def opt_in(self, arrival: Arrival) -> None:
        await self.submit(lambda: turns.opt_in(self.state, self._seat(arrival)))

    async def start_as_host(self, arrival: Arrival) -> None:
        def decide() -> Sequence[Event]:
            seating.require_host(self.state, seat := self._seat(arrival))
            start = self.decide_start(self.state, self.open_seats(self.state))
            return [*turns.opt_in(self.state, seat), *start]

        await self.submit(decide)

    async def remove_as_host(self, arrival: Arrival, seat: int) -> None:
        await self.remove(
            lambda: seating.remove(self.state, self._seat(arrival), seat),
            Refusal("removed", "the host has removed you from the room"),
        )

    def _seat(self, arrival: Arrival) -> int:
        if arrival.match is not self:
            raise not_seated()
        return cast(int, arrival.seat)

    def _decide_next_deal(self) -> Sequence[Event]:
        due = self.state.between_deals and not self.released
        return self.rules.start(self.state, self.random) if due else []
