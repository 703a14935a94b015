"""Pairs boards in the order in which they connect."""

from boardsvc.core.roster import Roster
from boardsvc.games.einstein.match import EinsteinMatch, Player
from boardsvc.games.einstein.rules import Side


class Lobby:
    def __init__(self, matches: Roster[EinsteinMatch]) -> None:
        self._matches = matches
        self._waiting: EinsteinMatch | None = None

    def seat(self, player: Player, address: str) -> tuple[EinsteinMatch, Side]:
        """Seat a player, or raise Unavailable. Whoever is given blue starts the match."""
        if self._waiting is None or self._waiting.id not in self._matches.live:
            match = self._waiting = self._matches.open(address)
            side = Side.RED
        else:
            match, side, self._waiting = self._waiting, Side.BLUE, None
        match.players[side] = player
        return match, side

    def leave(self, match: EinsteinMatch, side: Side) -> None:
        if match is self._waiting:
            self._waiting = None
            self._matches.discard(match)
        else:
            match.abort(side)
