"""Begins a tournament's games as their players become free."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from attrs import frozen
from twisted.internet.interfaces import IReactorTime

from boardsvc.core.host.players import Entrant, Fixture, Player, TournamentGame
from boardsvc.core.refusal import Refusal, Unavailable
from boardsvc.core.scheduling.tasks import spawn
from boardsvc.core.strategy import BotLevel
from boardsvc.tournaments import arbiter
from boardsvc.tournaments.desk import Desk
from boardsvc.tournaments.events import Began, Event, Paired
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

    def __init__(self, log: EventLog, desk: Desk, clock: IReactorTime) -> None:
        self.offered: dict[str, TournamentGame] = {}
        #: By kind and player, longest first. There is at most one for each entrant.
        self.waiting: dict[tuple[str, int], Waiting] = {}
        #: The last match that each entrant was there to be given.
        self.sent_to: dict[tuple[str, int], int | None] = {}
        self._log = log
        self._desk = desk
        self._clock = clock
        self._drawing: set[int] = set()

    def is_waiting(self, kind: str, player: int) -> bool:
        waiting = self.waiting.get((kind, player))
        return waiting is not None and waiting.until > self._clock.seconds()

    def release_others(self) -> None:
        """Let go of those who wait, and are entrants no longer."""
        for kind, player in list(self.waiting):
            if self._log.state.tournament_of(kind, player) is None:
                self.waiting.pop((kind, player)).release()

    async def begin_all(self, tournament: Tournament) -> None:
        if tournament.round_due:  # it may take long, and other tournaments go on meanwhile
            spawn(self.pair_round(tournament))
        if tournament.kind in self.offered:
            for game in self._ready(tournament):
                with suppress(Refusal):  # it is tried again
                    await self.begin(tournament, game)

    async def pair_round(self, tournament: Tournament) -> None:
        """Pair a Swiss's next round, if it is due. After a failure it is tried again later."""
        if not tournament.round_due or tournament.paused or tournament.id in self._drawing:
            return
        self._drawing.add(tournament.id)
        version, sheet = tournament.version, tournament.score_sheet()
        try:
            with suppress(Unavailable):
                drawn = await self._desk.run(arbiter.pair, sheet, tournament.round + 1)
                paired = Paired(tournament.id, drawn.tables, drawn.byes, drawn.relaxed)
                await self._log.commit(lambda _: [paired] if tournament.version == version else [])
        finally:
            self._drawing.remove(tournament.id)

    async def begin(self, tournament: Tournament, game: Game) -> None:
        """Nothing happens if it has begun meanwhile."""
        offered = self.offered[tournament.kind]
        match = offered.roster.open()

        def decide(_: State) -> list[Event]:
            is_open = game.match is None and game.scores is None and tournament.state == "playing"
            is_open &= tournament.games[game.number - 1 : game.number] == [game]  # not drawn anew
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
        free = self._free(tournament)
        for player in [player for kind, player in self.waiting if kind == tournament.kind]:
            if player in free and tournament.state == "playing":
                games = tournament.unplayed[player]
                if game := next((it for it in games if self._can_begin(it, free)), None):
                    yield game
                    free = self._free(tournament)
        for player in tournament.active:
            if self._is_bot(player):
                yield from self._first_among_bots(tournament, player)

    def _free(self, tournament: Tournament) -> set[int]:
        busy = {each for game in tournament.running.values() for each in game.players}
        return {
            each
            for each in tournament.entrants
            if self._is_bot(each) or (each not in busy and self.is_waiting(tournament.kind, each))
        }

    def _can_begin(self, game: Game, free: set[int]) -> bool:
        if game.absent:
            return free.issuperset(set(game.players) - game.absent)
        return free.issuperset(game.players)

    def _first_among_bots(self, tournament: Tournament, bot: int) -> Iterator[Game]:
        running = sum(map(self._has_only_bots, tournament.running.values()))
        if running < MAX_GAMES_OF_BOTS and tournament.state == "playing":
            for game in tournament.unplayed[bot]:
                if game.match is None and self._has_only_bots(game):
                    yield game
                    return

    def _has_only_bots(self, game: Game) -> bool:
        return all(each in game.absent or self._is_bot(each) for each in game.players)

    def _is_bot(self, player: int) -> bool:
        return self._log.state.players[player].level is not None

    def _entrant(self, tournament: Tournament, game: Game, player: int) -> Entrant:
        fixture = Fixture(tournament.terms.title, game.round, game.number)
        if player in game.absent:
            return Entrant(Player(0, "Substitute", SUBSTITUTE), fixture=fixture)
        waiting = self.waiting.pop((tournament.kind, player), None)
        if waiting is not None:
            self.sent_to[tournament.kind, player] = game.match
        return Entrant(self._log.state.player(player), waiting and waiting.client, fixture)
