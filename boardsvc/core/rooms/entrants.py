"""A tournament's entrants who wait on a connection, until they are seated in their next game."""

from collections.abc import Mapping

from boardsvc.core.host.players import Player, Players
from boardsvc.core.refusal import Refusal
from boardsvc.core.rooms.client import Arrival


class WaitingEntrants:
    def __init__(self, players: Players, kind: str) -> None:
        self._players = players
        self._kind = kind
        self._waiting: dict[int, Arrival] = {}

    @property
    def by_player(self) -> Mapping[int, Arrival]:
        return self._waiting

    def add(self, player: Player, arrival: Arrival) -> None:
        earlier = self._waiting.get(player.id, arrival)
        self._waiting[player.id] = arrival
        if earlier is not arrival:
            earlier.client.unseated(Refusal("replaced", "the same player has connected again"))
        self._players.wait(self._kind, player, arrival.client, arrival.client.look_again)

    def remove(self, arrival: Arrival) -> None:
        player = arrival.player
        if player is not None and self._waiting.get(player.id) is arrival:
            del self._waiting[player.id]
            self._players.stop_waiting(self._kind, player, arrival.client)
