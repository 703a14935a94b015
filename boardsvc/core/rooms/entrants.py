"""A tournament's entrants who wait on a connection, until they are seated in their next game."""

from collections.abc import Callable, Mapping
from typing import Any

from boardsvc.core.host.players import Player, Players
from boardsvc.core.lifecycle import Phase
from boardsvc.core.match import Decision
from boardsvc.core.refusal import Refusal
from boardsvc.core.turnmatch import Client, TurnMatch
from boardsvc.core.turnrecord.seating import AnySeat


class WaitingEntrants:
    def __init__(self, players: Players, kind: str) -> None:
        self._players = players
        self._kind = kind
        self._waiting: dict[Player, tuple[Client, Callable[[], None]]] = {}

    def add(self, player: Player, client: Client, release: Callable[[], None]) -> None:
        """`release` is called if it stops being an entrant while it waits."""
        earlier, _ = self._waiting.get(player, (client, None))
        self._waiting[player] = client, release
        if earlier is not client:
            earlier.unseated(Refusal("replaced", "the same player has connected again"))
        self._players.wait(self._kind, player, client, release)

    def remove(self, player: Player | None, client: Client) -> None:
        if player in self._waiting and self._waiting[player][0] is client:
            del self._waiting[player]
            self._players.stop_waiting(self._kind, player, client)

    async def begin(
        self, match: TurnMatch[Any, Any], players: Mapping[AnySeat, Player], start: Decision[Any]
    ) -> None:
        """Commit the start, and seat whoever waits by then: a client may come or go meanwhile."""
        try:
            await match.submit(start)
        finally:
            for seat, player in players.items():
                if player not in self._waiting:
                    continue
                client, release = self._waiting[player]
                if match.phase is Phase.PLAYING:
                    self.remove(player, client)
                    match.connect(seat, client)
                else:
                    self.add(player, client, release)
