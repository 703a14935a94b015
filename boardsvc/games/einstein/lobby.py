"""Pairs boards in the order in which they connect."""

from boardsvc.core.roster import Roster
from boardsvc.games.einstein.match import EinsteinMatch, Player
from boardsvc.games.einstein.rules import Side


class Lobby:
    def __init__(self, matches: Roster[EinsteinMatch]) -> None:
        self._matches = matches
        self._newest: EinsteinMatch | None = None

    def seat(self, player: Player, address: str) -> tuple[EinsteinMatch, Side]:
        """Seat a player, or raise Unavailable. Whoever is given blue starts the match."""
        if self._newest is None or not self._newest.has_room:
            self._newest = self._matches.open(address)
        return self._newest, self._newest.seat(player)

    def leave(self, match: EinsteinMatch, side: Side) -> None:
        if match.has_room:
            self._matches.discard(match)
        else:
            match.abort(side)
