"""Players and tournaments as a service: what the games ask of it, and the results it collects."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from math import inf
from typing import Any

from twisted.application.service import Service
from twisted.internet.defer import Deferred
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
from boardsvc.core.scheduling.shared_result import SharedResult
from boardsvc.core.scheduling.tasks import Timer, spawn
from boardsvc.core.workers import WorkerPool
from boardsvc.tournaments.amendments import Amendments
from boardsvc.tournaments.desk import Desk
from boardsvc.tournaments.events import Corrected, Created, Entered, Event, Registered
from boardsvc.tournaments.log import Decision, EventLog
from boardsvc.tournaments.pairing import Pairing, Waiting
from boardsvc.tournaments.results import Account, note_match, read_account, void
from boardsvc.tournaments.state import State, hash_key
from boardsvc.tournaments.tournament import Game, Tournament

LOOK_EVERY = 1.0
# An entrant who waits by `next_game` counts as here for this long after each call.
ASKS_AGAIN_WITHIN = 3.0
# What a crash or a full disk has kept out of the stored matches is tried after this long, and
# then ever more rarely, as erasing holds all moves up.
AMEND_WITHIN = 10.0
AMEND_AT_LEAST_EVERY = 3600.0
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
        self, registry: GameRegistry, clock: IClock, settings: Settings, workers: WorkerPool
    ) -> None:
        self.registry = registry
        self.log = EventLog(registry.journal, clock, registry.cluster.shared, self._changed)
        self.state = self.log.state
        self.desk = Desk(workers)
        self.pairing = Pairing(self.log, self.desk, clock)
        self.amendments = Amendments(self.log, registry)
        self._clock = clock
        self._bot_level = settings[BOT_LEVEL]
        self._guesses = GuessLimit(clock, "too many keys from your address were wrong; wait")
        self._pair_timer = Timer(clock, lambda: spawn(self._pair()))
        self._look_timer = Timer(clock, lambda: spawn(self._look()))
        self._amend_timer = Timer(clock, lambda: spawn(self._amend()))
        self._amend_after = AMEND_WITHIN
        self._asked: dict[tuple[str, int], float] = {}  # when each last called `next_game`
        self._pairing = self._pair_again = self._looking = self._subscribed = False
        self._ended: dict[int, MatchRow] = {}  # until their results are stored
        self._substituted: defaultdict[int, set[int]] = defaultdict(set)  # by match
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
        self._amend_timer.cancel()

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
        self._asked[kind, player.id] = self._clock.seconds()
        await self.log.catch_up()
        if tournament := self.state.tournament_of(kind, player.id):
            await self._collect_results(tournament)
            await self.pairing.pair_round(tournament)
        if tournament is None or not (games := tournament.unplayed[player.id]):
            raise Refusal("no-pairing", "you have no game in this round; ask again in a moment")
        game = next((each for each in games if each.match), games[0])
        if game.match is None and not tournament.paused:
            others = (each for each in game.players if each not in game.absent)
            people = (each for each in others if not self.state.players[each].level)
            if any(self.next_of(tournament, each) is not game for each in people):
                raise Refusal(
                    "no-pairing", "others of your next table are still playing; ask again"
                )
            await self.pairing.begin(tournament, game)
        if game.match is None:
            raise Refusal("no-pairing", "the tournament is paused; ask again in a moment")
        self.pairing.sent_to[kind, player.id] = game.match
        return game.match

    def next_of(self, tournament: Tournament, player: int) -> Game | None:
        """The game that it is playing, or else its first that has no result."""
        games = tournament.unplayed[player]
        return next((each for each in games if each.match), games[0] if games else None)

    def present(self, tournament: Tournament) -> tuple[int, ...]:
        """The entrants who are here: bots, and people who wait or play."""
        kind = tournament.kind
        playing = {
            player
            for match, game in tournament.running.items()
            for player in game.players
            if self.pairing.sent_to.get((kind, player)) == match or not self._is_waiting(match)
        }
        return tuple(
            each
            for each in tournament.active
            if self.state.players[each].level
            or each in playing
            or self.pairing.is_waiting(kind, each)
            or self._asked.get((kind, each), -inf) + ASKS_AGAIN_WITHIN > self._clock.seconds()
        )

    def awaited(self, tournament: Tournament) -> list[int]:
        """The people with a game to play who are not here."""
        here = set(self.present(tournament))
        awaited = [it for it in tournament.active if tournament.unplayed[it] and it not in here]
        return [] if tournament.finished else awaited

    def command(self, decide: Decision) -> Deferred[Sequence[Event]]:
        """Commit what the operator asks for, and see it through, even if the operator leaves."""
        return SharedResult[Sequence[Event]]().run(self._command(decide))

    async def _command(self, decide: Decision) -> Sequence[Event]:
        before: list[tuple[Tournament, int]] = []

        def note_and_decide(state: State) -> Sequence[Event] | Awaitable[Sequence[Event]]:
            before[:] = [(each, id) for each in state.unfinished.values() for id in each.running]
            return decide(state)

        events = await self.log.commit(note_and_decide)
        for tournament, match in before:
            if match in tournament.running:
                await self._substitute(tournament, match)
            else:
                with suppress(Refusal):  # then it is played out, and still does not count
                    await self.registry.stop(match, StopReason.OPERATOR)
        if any(isinstance(event, Corrected) for event in events):
            await self._try_to_amend()
        if self.registry.cluster.shared and any(
            isinstance(event, Registered | Created | Entered) for event in events
        ):
            # So that a client which connects after the answer is known at every node.
            await deferLater(self._clock, 1.5 * LOOK_EVERY)
        return events

    async def _substitute(self, tournament: Tournament, match: int) -> None:
        """Give a bot the seat of each who has forfeited a game that goes on."""
        offered, game = self.pairing.offered.get(tournament.kind), tournament.running.get(match)
        if not (game and game.unseated and offered):
            return
        for player in game.unseated - self._substituted[match]:
            with suppress(Refusal):  # it is tried again
                if offered.substitute is None:  # then the game begins anew, with a bot
                    await self.registry.stop(match, StopReason.OPERATOR)
                else:
                    await offered.substitute(match, player)
                self._substituted[match].add(player)

    async def _try_to_amend(self) -> None:
        with suppress(JournalFailure):  # it is tried again
            await self.amendments.make()

    def _amend_soon(self) -> None:
        if self.running and self.amendments.due and not self._amend_timer.running:
            self._amend_timer.start(self._amend_after)

    async def _amend(self) -> None:
        if not self.amendments.make.running:
            await self._try_to_amend()
            later = min(2 * self._amend_after, AMEND_AT_LEAST_EVERY)
            self._amend_after = later if self.amendments.due else AMEND_WITHIN
        self._amend_soon()

    def _is_waiting(self, match: int) -> bool:
        live = self.registry.live(match)
        return live is not None and live.phase is Phase.WAITING

    def _changed(self) -> None:
        if self.state.players and not self._subscribed:  # till then, moves pay nothing for this
            self._subscribed = True
            self.registry.subscribe(self._heard)
        self._pair_soon()
        self._look_soon()
        self._amend_soon()

    def _heard(self, row: MatchRow, events: Sequence[Any]) -> None:
        if row.phase is not Phase.FINISHED or row.id in self.state.played:
            return
        has_player = any(each.player for each in row.participants or ())
        if row.id in self.state.begun or (has_player and self.state.version < MAX_EVENTS):
            self._ended[row.id] = row
            spawn(self._try_to_note(row))

    async def _try_to_note(self, row: MatchRow) -> None:
        self._look_soon()
        with suppress(JournalFailure):
            await self._note(row)

    async def _note(self, row: MatchRow) -> None:
        account, offered = Account(), self.pairing.offered.get(row.kind)
        if offered and not row.stopped and row.id not in self.state.played:
            account = await read_account(self.registry.journal, offered.roster.record, row.id)
        await self.log.commit(lambda state: note_match(state, row, account, self._bot_level))
        self._ended.pop(row.id, None)
        self._substituted.pop(row.id, None)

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
        if self.state.unfinished or self._ended or self.log.behind:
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
            else:
                await self._substitute(tournament, match)

    async def _void_if_lost(self, match: int) -> None:
        now = self._clock.seconds()
        since = self._missing_since.setdefault(match, now)
        if not self.registry.cluster.shared or now - since >= STORED_WITHIN:
            await self.log.commit(lambda state: void(state, match))
            self._missing_since.pop(match, None)
