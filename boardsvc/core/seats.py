"""A match for a game that needs no more than seats: each player hears of each event."""

from collections.abc import Hashable
from typing import Any, Protocol

from boardsvc.core.lifecycle import Phase
from boardsvc.core.match import Match, MatchContext
from boardsvc.core.refusal import Refusal


class Player(Protocol):
    """A Connection that can put an event on its wire."""

    def tell(self, event: Any, state: Any) -> None: ...

    def engage(self, role: str, match_id: int) -> None: ...

    def expel(self, refusal: Refusal) -> None: ...

    def close(self) -> None: ...


class SeatedMatch(Match[Any, Any]):
    """It stays in memory while anyone is seated, and hangs up on them all when it is over."""

    def __init__(self, context: MatchContext[Any, Any]) -> None:
        super().__init__(context)
        self.players: dict[Hashable, Player] = {}

    @property
    def in_use(self) -> bool:
        return bool(self.players)

    def sit(self, seat: Hashable, player: Player) -> None:
        if seat in self.players:
            raise Refusal("seat-taken", f"someone is in seat {seat} already")
        self.players[seat] = player
        player.engage(f"seat {seat}", self.id)

    def stand(self, seat: Hashable) -> None:
        del self.players[seat]

    def announce(self, event: Any) -> None:
        for player in list(self.players.values()):
            player.tell(event, self.state)
            if self.phase is Phase.FINISHED:
                player.close()

    def dismiss(self, refusal: Refusal) -> None:
        for player in list(self.players.values()):
            player.expel(refusal)
