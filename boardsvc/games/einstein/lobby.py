"""Finds a board its game: the one that it left, a tournament's, or one with the next to connect."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from twisted.internet.task import deferLater

from boardsvc.core.host import Host
from boardsvc.core.host.players import Entrant, Player, TournamentGame
from boardsvc.core.interfaces.cluster import OwnedByAnotherNode
from boardsvc.core.lifecycle import Phase
from boardsvc.core.refusal import Refusal
from boardsvc.core.rooms.entrants import WaitingEntrants
from boardsvc.games.einstein import options
from boardsvc.games.einstein.match import Board, EinsteinMatch
from boardsvc.games.einstein.record import RECORD, key_of
from boardsvc.games.einstein.rules import Aborted, Dropped, Side

# After a node's death, its lease on a match takes a few seconds to run out.
LEASE_TRIES = 30
LEASE_TRY_EVERY = 0.5

KIND = RECORD.kind


class Lobby:
    def __init__(self, host: Host) -> None:
        self.players = host.players
        #: The matches that a board may come back to, by id. Each adds and removes itself.
        self._with_grace: dict[int, EinsteinMatch] = {}
        build = partial(EinsteinMatch, host=host, with_grace=self._with_grace)
        self.matches = host.registry.enrol(RECORD, build)
        self._clock = host.clock
        self._shared = host.registry.cluster.shared
        self._grace = host.settings[options.GRACE]
        self._newest: EinsteinMatch | None = None
        self.entrants = WaitingEntrants(self.players, KIND)
        self.players.offer(
            TournamentGame(
                roster=self.matches,
                seats=list(Side),
                begin=self._begin,
                look_again=self._look_again,
            )
        )

    @property
    def awaits_keys(self) -> bool:
        """Whether a new board should get a moment to say who it is."""
        if self._shared and self._grace:  # a node that has died may have left such a match
            return True
        absent = (player for match in self._with_grace.values() for player in match.absent_players)
        return any(map(self.players.has_key, absent)) or self.players.awaits_keys(KIND)

    async def recover(self) -> None:
        """Load the matches that can go on, so that their grace runs. In a cluster, that is for the
        node to which their boards come."""
        for row in [] if self._shared else await self.matches.stored(Phase.PLAYING):
            with suppress(Refusal):
                await self.matches.get(row.id)

    async def game_to_resume(self, player: Player) -> EinsteinMatch | None:
        for _ in range(LEASE_TRIES):
            with suppress(OwnedByAnotherNode):
                if self._game_of(player) is None:
                    await self.matches.find(key_of(player.id))
                return self._game_of(player)
            await deferLater(self._clock, LEASE_TRY_EVERY)
        return await self.matches.find(key_of(player.id))

    def is_entrant(self, board: Board) -> bool:
        return self.players.is_entrant(KIND, board.player)

    def seat(self, board: Board) -> None:
        """Seat a board, and start the match if that fills it. May raise Unavailable."""
        if board.player is not None and self.is_entrant(board):
            board.await_pairing()
            self.entrants.add(board.player, board, board.find_game)
            return
        if self._newest is None or not self._newest.free_seats:
            self._newest = self.matches.open(board.address)
        match = self._newest
        match.connect(match.vacant_seats(match.state)[0], board)
        if not match.free_seats:
            match.fill_with_bots()

    def leave(self, match: EinsteinMatch, board: Board, ending: Aborted | Dropped) -> None:
        if match.free_seats:
            self.matches.discard(match)
        else:
            match.break_off(board, ending)

    def _game_of(self, player: Player) -> EinsteinMatch | None:
        return next((each for each in self._with_grace.values() if each.side_of(player)), None)

    async def _begin(self, match: EinsteinMatch, entrants: Sequence[Entrant]) -> None:
        players = dict(zip(Side, (each.player for each in entrants), strict=True))
        await self.entrants.begin(match, players, lambda: match.decide_tournament_start(players))
        match.await_absent()

    def _look_again(self) -> None:
        if self._newest is not None and self._newest.free_seats:
            for board in self._newest.boards.values():
                board.find_game()
