"""Pairs boards in the order in which they connect."""

from boardsvc.core.roster import Roster
from boardsvc.core.turnmatch import Client
from boardsvc.games.einstein.match import EinsteinMatch
from boardsvc.games.einstein.rules import Aborted, Dropped


class Lobby:
    def __init__(self, matches: Roster[EinsteinMatch]) -> None:
        self._matches = matches
        self._newest: EinsteinMatch | None = None

    def seat(self, client: Client, address: str) -> None:
        """Seat a board, and start the match if that fills it. May raise Unavailable."""
        if self._newest is None or not self._newest.free_seats:
            self._newest = self._matches.open(address)
        match = self._newest
        match.connect(match.vacant_seats(match.state)[0], client)
        if not match.free_seats:
            match.fill_with_bots()

    def leave(self, match: EinsteinMatch, client: Client, ending: Aborted | Dropped) -> None:
        if match.free_seats:
            self._matches.discard(match)
        else:
            match.break_off(client, ending)
