"""Begins a tournament's games as their players become free."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from attrs import frozen
from twisted.internet.interfaces import IReactorTime

from boardsvc.core.host.players import Entrant, Player, TournamentGame
from boardsvc.core.refusal import Refusal
from boardsvc.core.strategy import BotLevel
from boardsvc.tournaments import decisions
from boardsvc.tournaments.events import Began, Event
from boardsvc.tournaments.log import EventLog
from boardsvc.tournaments.state import State
from boardsvc.tournaments.tournament import Game, Tournament

# So that bots among themselves leave the workers time for those who play people.
MAX_GAMES_OF_BOTS = 4

SUBSTITUTE = BotLevel.NORMAL


@frozen
class Waiting:
    client: Any
    release: Callable[[], None]
    until: float


class Pairing:
    """It knows only the entrants who wait at this node."""

    def __init__(self, log: EventLog, clock: IReactorTime) -> None:
        self.offered: dict[str, TournamentGame] = {}
        #: By kind and player, longest first. There is at most one for each entrant.
        self.waiting: dict[tuple[str, int], Waiting] = {}
        #: The last match that each entrant was there to be given.
        self.sent_to: dict[tuple[str, int], int | None] = {}
        self._log = log
        self._clock = clock

    def is_waiting(self, kind: str, player: int) -> bool:
        waiting = self.waiting.get((kind, player))
        return waiting is not None and waiting.until > self._clock.seconds()

    def release_others(self) -> None:
        """Let go of those who wait, and are entrants no longer."""
        for kind, player in list(self.waiting):
            if self._log.state.tournament_of(kind, player) is None:
                self.waiting.pop((kind, player)).release()

    async def begin_all(self, tournament: Tournament) -> None:
        if tournament.round_due:
            await self._log.commit(lambda _: decisions.next_round(tournament))
        if tournament.kind in self.offered:
            for game in self._ready(tournament):
                with suppress(Refusal):  # it is tried again
                    await self.begin(tournament, game)

    async def begin(self, tournament: Tournament, game: Game) -> None:
        """Nothing happens if it has begun meanwhile."""
        offered = self.offered[tournament.kind]
        match = offered.roster.open()

        def decide(_: State) -> list[Event]:
            is_open = game.match is None and game.scores is None and tournament.state == "playing"
            return [Began(tournament.id, game.number, match.id)] if is_open else []

        try:
            if await self._log.commit(decide):
                entrants = [self._entrant(tournament, game, player) for player in game.players]
                await offered.begin(match, entrants)
        finally:
            if not (match.row.event_count or match.busy or match.in_use):
                offered.roster.discard(match)

    def _ready(self, tournament: Tournament) -> Iterator[Game]:
        """Each is looked for only when the one before it has begun."""
        for player in [player for kind, player in self.waiting if kind == tournament.kind]:
            if player in tournament.terms.entrants:
                yield from self._first_ready(tournament, player)
        for player in tournament.active:
            if self._is_bot(player):
                yield from self._first_among_bots(tournament, player)

    def _first_ready(self, tournament: Tournament, player: int) -> Iterator[Game]:
        busy = self._busy(tournament)

        def is_free(each: int) -> bool:
            return self._is_bot(each) or (
                self.is_waiting(tournament.kind, each) and each not in busy
            )

        if is_free(player) and tournament.state == "playing":
            for game in tournament.unplayed[player]:
                if all(each in game.absent or is_free(each) for each in game.players):
                    yield game
                    return

    def _first_among_bots(self, tournament: Tournament, bot: int) -> Iterator[Game]:
        running = sum(map(self._has_only_bots, tournament.running.values()))
        if running < MAX_GAMES_OF_BOTS and tournament.state == "playing":
            for game in tournament.unplayed[bot]:
                if game.match is None and self._has_only_bots(game):
                    yield game
                    return

    def _has_only_bots(self, game: Game) -> bool:
        return all(each in game.absent or self._is_bot(each) for each in game.players)

    def _busy(self, tournament: Tournament) -> set[int]:
        return {each for game in tournament.running.values() for each in game.players}

    def _is_bot(self, player: int) -> bool:
        return self._log.state.players[player].level is not None

    def _entrant(self, tournament: Tournament, game: Game, player: int) -> Entrant:
        if player in game.absent:
            return Entrant(Player(0, "Substitute", SUBSTITUTE))
        waiting = self.waiting.pop((tournament.kind, player), None)
        if waiting is not None:
            self.sent_to[tournament.kind, player] = game.match
        return Entrant(self._log.state.player(player), waiting and waiting.client)
