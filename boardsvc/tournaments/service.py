"""Players and tournaments as a service: what the games ask of it, and the results it collects."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from math import inf
from typing import Any

from twisted.application.service import Service
from twisted.internet.task import deferLater

from boardsvc.core.clock import IClock
from boardsvc.core.flags import Settings
from boardsvc.core.flags.server import BOT_LEVEL
from boardsvc.core.host.players import Player, Players, TournamentGame
from boardsvc.core.interfaces.journal import JournalFailure
from boardsvc.core.interfaces.rows import MatchRow, Query
from boardsvc.core.lifecycle import Phase, StopReason
from boardsvc.core.ports.guess_limit import GuessLimit
from boardsvc.core.record import UnreadableMatch
from boardsvc.core.refusal import Refusal
from boardsvc.core.registry import GameRegistry
from boardsvc.core.scheduling.tasks import Timer, spawn
from boardsvc.tournaments import decisions
from boardsvc.tournaments.events import Created, Event, Registered
from boardsvc.tournaments.log import EventLog
from boardsvc.tournaments.pairing import Pairing, Waiting
from boardsvc.tournaments.state import State, hash_key
from boardsvc.tournaments.tournament import Tournament

LOOK_EVERY = 1.0
# Another node that has begun a game gets this long to store its match.
STORED_WITHIN = 10.0
# At a start, so many are looked at for a result that a crash kept from being noted.
RECENT_MATCHES = 200
# All are held in memory. Past this, only tournaments that are on add more.
MAX_EVENTS = 500_000


class Tournaments(Players, Service):
    """A result counts once, as its event names the match. One that a crash or a full disk has
    kept out is found again, as the matches of running games are looked at every second."""

    def __init__(
        self, registry: GameRegistry, clock: IClock, settings: Settings, workers: Any = None
    ) -> None:
        self.workers = workers
        self.registry = registry
        self.log = EventLog(registry.journal, registry.cluster.shared, self._changed)
        self.state = self.log.state
        self.pairing = Pairing(self.log, clock)
        self._clock = clock
        self._bot_level = settings[BOT_LEVEL]
        self._guesses = GuessLimit(clock, "too many keys from your address were wrong; wait")
        self._pair_timer = Timer(clock, lambda: spawn(self._pair()))
        self._look_timer = Timer(clock, lambda: spawn(self._look()))
        self._pairing = self._pair_again = self._looking = self._subscribed = False
        self._ended: dict[int, MatchRow] = {}  # until their results are stored
        self._missing_since: dict[int, float] = {}
        self._known: set[int] = set()  # the tournaments that the games have been told of

    async def recover(self) -> None:
        self._look_soon()
        await self.log.catch_up()
        if self.state.players:
            query = Query(phase=Phase.FINISHED, limit=RECENT_MATCHES)
            for row in reversed(await self.registry.journal.rows(query)):
                self._heard(row, ())

    def stopService(self) -> None:
        super().stopService()
        self._pair_timer.cancel()
        self._look_timer.cancel()

    def offer(self, game: TournamentGame) -> None:
        self.pairing.offered[game.roster.record.kind] = game

    def identify(self, address: str, key: str | None = None) -> Player | None:
        if not key:
            found = self.state.by_address.get(address)
            return None if found is None else self.state.player(found)
        self._guesses.check(address)
        if (found := self.state.by_key_hash.get(hash_key(self.state.salt, key))) is None:
            self._guesses.failed(address)
            raise Refusal("unknown-key", "no registered player has that key; ask the operator")
        return self.state.player(found)

    def has_key(self, player_id: int) -> bool:
        return player_id in self.state.players and bool(self.state.players[player_id].key_hash)

    def is_entrant(self, kind: str, player: Player | None) -> bool:
        return player is not None and self.state.tournament_of(kind, player.id) is not None

    def awaits_keys(self, kind: str) -> bool:
        return any(
            self.has_key(player)
            for tournament in self.state.unfinished.values()
            if tournament.kind == kind
            for player in tournament.active
        )

    def game_of(self, kind: str, player: Player) -> int | None:
        tournament = self.state.tournament_of(kind, player.id)
        matches = (game.match for game in (tournament.unplayed[player.id] if tournament else ()))
        return next((each for each in matches if each and each not in self._ended), None)

    def wait(
        self,
        kind: str,
        player: Player,
        client: Any,
        release: Callable[[], None],
        seconds: float | None = None,
    ) -> None:
        until = inf if seconds is None else self._clock.seconds() + seconds
        self.pairing.waiting[kind, player.id] = Waiting(client, release, until)
        self._pair_soon()

    def stop_waiting(self, kind: str, player: Player, client: Any) -> None:
        waiting = self.pairing.waiting.get((kind, player.id))
        if waiting is not None and waiting.client == client:
            del self.pairing.waiting[kind, player.id]

    async def next_game(self, kind: str, player: Player) -> int:
        await self.log.catch_up()
        if tournament := self.state.tournament_of(kind, player.id):
            await self._collect_results(tournament)
            await self.log.commit(lambda _: decisions.next_round(tournament))
        if tournament is None or not (games := tournament.unplayed[player.id]):
            raise Refusal("no-pairing", "you have no game in this round; ask again in a moment")
        game = games[0]
        if game.match is None and not tournament.paused:
            await self.pairing.begin(tournament, game)
        if game.match is None:
            raise Refusal("no-pairing", "the tournament is paused; ask again in a moment")
        self.pairing.sent_to[kind, player.id] = game.match
        return game.match

    def awaited(self, tournament: Tournament) -> list[int]:
        """The people with a game to play who are not here."""

        def is_here(player: int) -> bool:
            matches = [game.match for game in tournament.unplayed[player] if game.match]
            return self.pairing.is_waiting(tournament.kind, player) or any(
                self.pairing.sent_to.get((tournament.kind, player)) == match
                or not self._is_waiting(match)
                for match in matches
            )

        people = [each for each in tournament.active if not self.state.players[each].level]
        awaited = [each for each in people if tournament.unplayed[each] and not is_here(each)]
        return [] if tournament.finished else awaited

    async def command(self, decide: Callable[[State], Sequence[Event]]) -> Sequence[Event]:
        """Commit what the operator asks for, and stop any match that no longer counts."""
        before: list[tuple[Tournament, int]] = []

        def note_and_decide(state: State) -> Sequence[Event]:
            before[:] = [(each, id) for each in state.unfinished.values() for id in each.running]
            return decide(state)

        events = await self.log.commit(note_and_decide)
        for tournament, match in before:
            if match not in tournament.running:
                with suppress(Refusal):  # then it is played out, and still does not count
                    await self.registry.stop(match, StopReason.OPERATOR)
        if self.registry.cluster.shared and any(
            isinstance(event, Registered | Created) for event in events
        ):
            # So that a client which connects after the answer is known at every node.
            await deferLater(self._clock, 1.5 * LOOK_EVERY)
        return events

    def _is_waiting(self, match: int) -> bool:
        live = self.registry.live(match)
        return live is not None and live.phase is Phase.WAITING

    def _changed(self) -> None:
        if self.state.players and not self._subscribed:  # till then, moves pay nothing for this
            self._subscribed = True
            self.registry.subscribe(self._heard)
        self._pair_soon()
        self._look_soon()

    def _heard(self, row: MatchRow, events: Sequence[Any]) -> None:
        if row.phase is not Phase.FINISHED or row.id in self.state.played:
            return
        has_player = any(each.player for each in row.participants or ())
        if row.id in self.state.begun or (has_player and self.log.count < MAX_EVENTS):
            self._ended[row.id] = row
            spawn(self._try_to_note(row))

    async def _try_to_note(self, row: MatchRow) -> None:
        self._look_soon()
        with suppress(JournalFailure):
            await self._note(row)

    async def _note(self, row: MatchRow) -> None:
        await self.log.commit(lambda state: decisions.note_match(state, row, self._bot_level))
        self._ended.pop(row.id, None)

    def _pair_soon(self) -> None:
        self._pair_again = True
        if self.running and not (self._pairing or self._pair_timer.running):
            self._pair_timer.start(0)

    async def _pair(self) -> None:
        self._pairing, self._pair_again = True, False
        try:
            self.pairing.release_others()
            known, self._known = self._known, set(self.state.unfinished)
            for tournament in list(self.state.unfinished.values()):
                if tournament.id not in known and tournament.kind in self.pairing.offered:
                    self.pairing.offered[tournament.kind].look_again()
                with suppress(JournalFailure):
                    await self.pairing.begin_all(tournament)
        finally:
            self._pairing = False
        if self._pair_again:
            self._pair_soon()

    def _look_soon(self) -> None:
        if self.running and not (self._looking or self._look_timer.running):
            self._look_timer.start(LOOK_EVERY)

    async def _look(self) -> None:
        self._looking = True
        try:
            with suppress(JournalFailure):
                await self.log.catch_up()
                for row in list(self._ended.values()):
                    await self._note(row)
                for tournament in list(self.state.unfinished.values()):
                    await self._collect_results(tournament)
        finally:
            self._looking = False
        if self.state.unfinished:
            self._pair_soon()
        if self.state.unfinished or self._ended or self.log.behind or self.registry.cluster.shared:
            self._look_soon()

    async def _collect_results(self, tournament: Tournament) -> None:
        for match in list(tournament.running):
            row = None
            with suppress(UnreadableMatch):
                row = await self.registry.row(match)
            if row is None:
                await self._void_if_lost(match)
                continue
            self._missing_since.pop(match, None)
            if row.phase is Phase.FINISHED:
                await self._note(row)

    async def _void_if_lost(self, match: int) -> None:
        now = self._clock.seconds()
        since = self._missing_since.setdefault(match, now)
        if not self.registry.cluster.shared or now - since >= STORED_WITHIN:
            await self.log.commit(lambda state: decisions.void(state, match))
            self._missing_since.pop(match, None)
