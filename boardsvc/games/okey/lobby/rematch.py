"""A table after its game has ended, whose people may ask to play again."""

from collections.abc import Awaitable, Callable
from typing import cast

from boardsvc.core.refusal import Refusal
from boardsvc.core.scheduling.tasks import Timer, spawn
from boardsvc.core.turnrecord.seating import BotSeated
from boardsvc.games.okey.match import Client, OkeyMatch
from boardsvc.games.okey.rules import seating
from boardsvc.games.okey.rules.events import Event, Seated
from boardsvc.games.okey.rules.seats import SEATS

OPEN_FOR = 600.0


class Rematch:
    """A client of the original protocol may never ask, so it is waited for only for `grace`."""

    def __init__(
        self,
        finished: OkeyMatch,
        grace: float,
        open_room: Callable[[OkeyMatch, str, "Rematch"], Awaitable[OkeyMatch]],
        on_closed: Callable[[], object],
    ) -> None:
        self._finished = finished
        self._grace = grace
        self._open_room = open_room
        self._on_closed = on_closed
        self._asked: set[int] = set()
        self._starting = False
        self._grace_timer = Timer(finished.clock, self._start)
        self._closing_timer = Timer(finished.clock, self._send_everyone_away)
        self._closing_timer.start(OPEN_FOR)

    def ask(self, seat: int) -> None:
        if seat not in self._asked:
            self._asked.add(seat)
            for client in self._finished.players():
                client.player_wants_rematch(seat)
        self.review()

    def review(self) -> None:
        """Someone has asked, or gone."""
        clients = self._clients
        self._asked &= clients.keys()
        awaited = [client for seat, client in clients.items() if seat not in self._asked]
        if not clients:
            self.close()
        elif not self._asked or any(client.extended for client in awaited):
            self._grace_timer.cancel()
        elif not awaited:
            self._start()
        elif not self._grace_timer.running:
            self._grace_timer.start(self._grace)

    def seats(self, new_token: Callable[[], str]) -> list[Event]:
        """Everyone who has asked keeps their seat, and bots get the others."""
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
                used_token=people[seat].used_token,
                player=people[seat].player,
            )
            if seat in self._asked
            else BotSeated(seat)
            for seat in SEATS
        ]

    def close(self) -> None:
        self._grace_timer.cancel()
        self._closing_timer.cancel()
        self._on_closed()

    @property
    def _clients(self) -> dict[int, Client]:
        return cast(dict[int, Client], self._finished.clients)

    def _start(self) -> None:
        self._grace_timer.cancel()
        if not self._starting:
            self._starting = True
            spawn(self._play_again())

    async def _play_again(self) -> None:
        address = self._clients[min(self._asked)].address
        try:
            match = await self._open_room(self._finished, address, self)
        except Refusal as refusal:
            asked, self._asked, self._starting = self._asked, set(), False
            for seat in asked & self._clients.keys():
                self._clients[seat].refused(refusal)
            return
        people = match.state.people
        staying = {seat: self._clients.pop(seat) for seat in people if seat in self._clients}
        self._send_everyone_away()
        for seat, client in staying.items():
            match.connect(seat, client)
        for seat in people.keys() - staying.keys():  # they went while it was being stored
            match.insist(lambda seat=seat: seating.give_up(match.state, seat))  # type: ignore[misc]

    def _send_everyone_away(self) -> None:
        self.close()
        while self._clients:
            self._clients.popitem()[1].freed()
