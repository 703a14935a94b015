"""A table after its game has ended, whose people may ask to play again."""

from collections.abc import Awaitable, Callable, Set
from functools import partial

from boardsvc.core.refusal import Refusal
from boardsvc.core.rooms import Arrival
from boardsvc.core.scheduling.tasks import Timer, spawn
from boardsvc.core.turnrecord.seating import BotSeated
from boardsvc.games.okey.match import OkeyMatch
from boardsvc.games.okey.rules import seating
from boardsvc.games.okey.rules.events import Event, Seated
from boardsvc.games.okey.rules.seats import SEATS
from boardsvc.games.okey.wire import messages

OPEN_FOR = 600.0


class Rematch:
    """A client of the original protocol may never ask, and a held seat that dropped may never
    come back, so these are waited for only for `grace`."""

    def __init__(
        self,
        finished: OkeyMatch,
        grace: float,
        open_room: Callable[[OkeyMatch, str, "Rematch"], Awaitable[OkeyMatch]],
        on_closed: Callable[[], object],
    ) -> None:
        self.asked: set[int] = set()
        self._finished = finished
        self._grace = grace
        self._open_room = open_room
        self._on_closed = on_closed
        self._dropped: set[int] = set()
        self._starting = False
        self._grace_timer = Timer(finished.clock, self._start)
        self._closing_timer = Timer(finished.clock, self._send_everyone_away)
        self._closing_timer.start(OPEN_FOR)

    def ask(self, seat: int) -> None:
        if seat not in self.asked:
            self.asked.add(seat)
            for client in self._finished.players().values():
                if client.extended:
                    client.say(messages.wants_rematch(seat))
        self.review()

    def take_back(self, seat: int, arrival: Arrival) -> None:
        self._finished.connect(seat, arrival)
        self._dropped.discard(seat)
        self._finished.players()[seat].say(*map(messages.wants_rematch, sorted(self.asked)))
        self.review()

    def review(self, dropped: int | None = None) -> None:
        """Someone has asked, or gone."""
        if dropped is not None and self._finished.state.people[dropped].hold:
            self._dropped.add(dropped)
        clients = self._finished.players()
        self.asked &= clients.keys()
        awaited = [client for seat, client in clients.items() if seat not in self.asked]
        if not clients:
            self.close()
        elif not self.asked or any(client.extended for client in awaited):
            self._grace_timer.cancel()
        elif not (awaited or self._dropped):
            self._start()
        elif not self._grace_timer.running:
            self._grace_timer.start(self._grace)

    def seats(self, staying: Set[int], new_token: Callable[[], str]) -> list[Event]:
        """Those people keep their seats, and bots get the others."""
        people = self._finished.state.people
        return [
            Seated(
                seat,
                new_token(),
                people[seat].address,
                name=people[seat].name,
                declare=people[seat].declare,
                extended=True,
                hold=people[seat].hold,
                player=people[seat].player,
            )
            if seat in staying
            else BotSeated(seat)
            for seat in SEATS
        ]

    def close(self) -> None:
        self._grace_timer.close()
        self._closing_timer.close()
        self._on_closed()

    def _start(self) -> None:
        self._grace_timer.cancel()
        if not self._starting:
            self._starting = True
            spawn(self._play_again())

    async def _play_again(self) -> None:
        finished = self._finished
        try:
            match = await self._open_room(finished, finished.clients[min(self.asked)].address, self)
        except Refusal as refusal:
            asked, self.asked, self._starting = self.asked, set(), False
            for seat, client in finished.players().items():
                if seat in asked:
                    client.say(messages.error(refusal))
            return
        people = match.state.people
        staying = {seat: finished.disconnect(seat) for seat in people if seat in finished.clients}
        self._send_everyone_away()
        for seat, arrival in staying.items():
            match.connect(seat, arrival)
        for seat in people.keys() - staying.keys():  # they went while it was being stored
            match.insist(partial(_give_up, match, seat))

    def _send_everyone_away(self) -> None:
        self.close()
        for seat, client in self._finished.players().items():
            self._finished.disconnect(seat)
            client.freed()


def _give_up(match: OkeyMatch, seat: int) -> list[Event]:
    return seating.give_up(match.state, seat)
