"""Where robots meet their games: standing by, staging a game, finding it again, and waiting."""

import math
import secrets
from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack
from functools import partial, reduce
from random import Random

from attrs import frozen
from twisted.internet.interfaces import IReactorTime

from boardsvc.core.host.players import Entrant
from boardsvc.core.interfaces.rows import MAX_MATCH_ID, MatchRow, Query
from boardsvc.core.lifecycle import Phase, Stopped, StopReason
from boardsvc.core.record import UnreadableMatch
from boardsvc.core.refusal import Refusal
from boardsvc.core.registry import GameRegistry
from boardsvc.core.scheduling.shared_result import SharedResult
from boardsvc.games.chessrobot.downtime import Downtime
from boardsvc.games.chessrobot.engines.engine import Engine
from boardsvc.games.chessrobot.lobby.cluster_presence import ClusterPresence
from boardsvc.games.chessrobot.lobby.entrants import Entrants, Explain, Identity
from boardsvc.games.chessrobot.lobby.long_polls import LongPolls
from boardsvc.games.chessrobot.lobby.robots import NotAvailable, Robots, robots_of
from boardsvc.games.chessrobot.match import ChessMatch, engine_move
from boardsvc.games.chessrobot.record import RECORD, STAGED_SECONDS
from boardsvc.games.chessrobot.rules import referee
from boardsvc.games.chessrobot.rules.commands import OutOfStep, Standby, Start, Ticket
from boardsvc.games.chessrobot.rules.events import Colour, Configured, Event, OpponentSeated, Staged
from boardsvc.games.chessrobot.rules.game import Game
from boardsvc.games.chessrobot.rules.reopening import reopen
from boardsvc.games.chessrobot.rules.turns import RULES

TOKEN_BYTES = 16
#: Other nodes announce only a game's start and end, so in a cluster a held request looks again.
CLUSTER_POLL_SECONDS = 0.25

_NOT_THE_ENTRANT = (
    "a tournament's game waits on that `sn` for another player; "
    "send that player's `player_key`, or give this robot an `sn` of its own"
)


@frozen
class Seat:
    match: ChessMatch
    side: Colour

    @property
    def has_turn(self) -> bool:
        return RULES.to_move(self.match.state) is self.side

    def is_open_to(self, who: Identity) -> bool:
        """A tournament's game goes only to its entrant, whoever else gives that `sn`."""
        terms = self.match.state.terms
        entrant = terms.seating.people[self.side].player
        return not terms.in_tournament or (who.player is not None and who.player.id == entrant)


class Lobby:
    def __init__(
        self,
        registry: GameRegistry,
        clock: IReactorTime,
        robots: Robots | ClusterPresence,
        entrants: Entrants,
        engine: Engine,
        rng: Random,
    ) -> None:
        downtime = Downtime(clock, registry.journal)
        self.roster = registry.enrol(RECORD, partial(ChessMatch, engine=engine, downtime=downtime))
        self._journal = registry.journal
        self._clock = clock
        self._robots = robots
        self._entrants = entrants
        self._engine = engine
        self._rng = rng
        self._starting: dict[Start, SharedResult[ChessMatch]] = {}
        self._watchers = LongPolls[int]()
        self._closed = False
        registry.subscribe(self._game_changed, kind=RECORD.kind)
        entrants.offer_games(self.roster, self._stage_pairing)

    async def recover(self) -> None:
        """Learn which games are staged, so that no standby has to ask the journal."""
        for row in await self.roster.stored(Phase.WAITING):
            self._game_changed(row)
        # An entrant's flag must fall even if no robot ever comes back to ask about its game.
        for row in await self.roster.stored(Phase.PLAYING):
            if any(each.player for each in row.participants or ()):
                await self._readable(row.id)

    def close(self) -> None:
        self._closed = True
        self._robots.standbys.wake_all()
        self._watchers.wake_all()

    async def stand_by(
        self, standby: Standby, address: str, has_robot_key: bool, explain: Explain
    ) -> Seat | None:
        """The robot's staged game, or one in play that it may resume. Else it is available.

        A robot is given its game only on its person's turn, as it then asks for a move.
        """
        sn, deadline = standby.sn, self._clock.seconds() + standby.wait
        who = self._entrants.identify(address, standby.who)
        available = not self._entrants.includes(who)
        if standby.resume and available and not has_robot_key:
            reason = "`resume` is ignored, as this server has no robot keys to tell who is asking"
            explain(Refusal("resume-needs-keys", reason))

        async def find_seat() -> Seat | None:
            resumed = await self._resume(sn, who, has_robot_key) if standby.resume else None
            return resumed or await self._collect(sn, available)

        seat = await find_seat()
        if seat is None and who.player and not available:
            self._entrants.stand_by(who.player, sn, standby.wait, explain)
        if seat is None and standby.wait:
            await self._robots.wait_for_game(sn, standby.wait, available)
            seat = await self._collect(sn, available)
        if seat and not seat.has_turn and (left := deadline - self._clock.seconds()) > 0:
            other = seat.side.other
            await self.watch(seat.match.id, left, lambda game: RULES.to_move(game) is not other)
            seat = await find_seat()
        if seat and not seat.is_open_to(who):
            explain(Refusal("not-the-entrant", _NOT_THE_ENTRANT))
            return None
        if seat is None or not seat.has_turn:
            return None
        await seat.match.name(seat.side, who.naming(seat.side))
        return seat

    async def start(self, start: Start, address: str) -> ChessMatch:
        if start.nonce is None:
            return await SharedResult[ChessMatch]().run(self._stage(start, address))
        if shared := self._starting.get(start):
            return await shared.outcome()
        shared = self._starting[start] = SharedResult()
        return await shared.run(self._stage_once(start, address))

    async def reopen(self, seat: Seat, address: str) -> ChessMatch:
        """Stage a new game on the same robot, from before the move that walked into mate."""
        return await SharedResult[ChessMatch]().run(self._reopen(seat, address))

    async def find(self, game_id: int) -> ChessMatch:
        match = await self.roster.get(game_id) if 0 < game_id <= MAX_MATCH_ID else None
        if match is None or not match.row.event_count:
            raise Refusal(
                "unknown-game",
                f"there is no chess game {game_id}; send the id that came with the token",
            )
        return match

    async def admit(self, ticket: Ticket) -> Seat:
        match = await self.find(ticket.game_id)
        return Seat(match, referee.admit(match.state, ticket))

    async def watch(
        self, game_id: int, seconds: float, is_ready: Callable[[Game], object]
    ) -> ChessMatch:
        """The game once it `is_ready`, or as it is after `seconds` or at a shutdown."""
        deadline = self._clock.seconds() + seconds
        step = CLUSTER_POLL_SECONDS if self.roster.holds_copies else math.inf
        # Held before looking, so that what happens meanwhile is not missed.
        with self._watchers.hold(game_id) as changed:
            while True:
                match = await self.find(game_id)
                left = deadline - self._clock.seconds()
                if is_ready(match.state) or left <= 0 or self._closed:
                    return match
                pause = min(left, step)
                await (
                    changed.wait_at_most(pause, self._clock) if pause < math.inf else changed.wait()
                )

    async def _resume(self, sn: str, who: Identity, has_robot_key: bool) -> Seat | None:
        """A robot's key gets any game of that robot, and an entrant's proof only its own."""
        own = self._entrants.game_of(who)
        if not (has_robot_key or own):
            return None
        match = await self._newest_game(sn)
        if match is None or match.phase is not Phase.PLAYING:
            return None
        if not (has_robot_key or match.id == own):
            return None
        match.touch()
        await self._robots.resume(sn, match.row)
        return _seat_at(match, sn)

    async def _collect(self, sn: str, available: bool) -> Seat | None:
        while (game_id := await self._robots.stand_by(sn, available)) is not None:
            if (match := await self._still_staged(game_id)) is None:
                await self._robots.withdraw(game_id)
            elif sn in robots_of(match.row):
                return _seat_at(match, sn)
            else:
                break  # Its person has made a first move just now.
        return None

    async def _newest_game(self, sn: str) -> ChessMatch | None:
        """Of that robot's unfinished games."""
        rows = await self._journal.rows(Query(RECORD.kind, key=sn, limit=1))
        return await self._readable(rows[0].id) if rows else None

    async def _readable(self, game_id: int) -> ChessMatch | None:
        """A damaged game must not keep its robot from having another."""
        try:
            return await self.roster.get(game_id)
        except UnreadableMatch:
            return None

    async def _stage_once(self, start: Start, address: str) -> ChessMatch:
        try:
            match = await self._newest_game(start.sn)
            if match and referee.started_by(match.state, start):
                return match
            return await self._stage(start, address)
        finally:
            del self._starting[start]

    async def _stage(self, start: Start, address: str) -> ChessMatch:
        who = self._entrants.identify(address, start.who)
        self._entrants.require_free(start.sn)
        async with AsyncExitStack() as reservations:
            await reservations.enter_async_context(self._robots.reserve(start.sn))
            if start.opponent_sn is not None:
                await self._reserve_opponent(reservations, start.opponent_sn)
            person = start.person or self._rng.choice(list(Colour))
            events: list[Event] = [Staged(start.sn, _new_token(), start.elo, person, start.nonce)]
            if start.setup != Configured():
                events.append(start.setup)
            if start.between_people:
                events.append(OpponentSeated(start.opponent_sn, _new_token()))
            events += who.naming(person)
            return await self.roster.begin(address, *await self._with_opening(events))

    async def _stage_pairing(self, match: ChessMatch, entrants: Sequence[Entrant]) -> None:
        events = await self._with_opening(self._entrants.pairing_events(entrants, _new_token))
        for sn in (entrant.client for entrant in entrants if entrant.client is not None):
            if await self._collect(sn, available=False):
                raise NotAvailable("that robot already has a game waiting")
        await match.submit(lambda: events)

    async def _with_opening(self, events: list[Event]) -> list[Event]:
        """And the engine's first move, if it is to begin."""
        game = reduce(RULES.apply, events, RULES.initial())
        if game.turn in game.terms.seating.people:
            return events
        return events + await engine_move(self._engine, game, self._rng)

    async def _reserve_opponent(self, reservations: AsyncExitStack, sn: str) -> None:
        try:
            self._entrants.require_free(sn)
            if sn in self._robots.simulated:
                raise NotAvailable('that robot collects no game; send "opponent": "person" instead')
            await reservations.enter_async_context(self._robots.reserve(sn))
        except NotAvailable as refusal:
            raise NotAvailable(f"`opponent_sn`: {refusal.reason}") from None

    async def _reopen(self, seat: Seat, address: str) -> ChessMatch:
        earlier = seat.match
        events = reopen(earlier.id, earlier.state, seat.side, _new_token())
        sn = earlier.state.terms.robots[seat.side]
        busy = OutOfStep("cannot-reopen", "the robot has been given another game since")
        if (newest := await self._newest_game(sn)) and newest.id > earlier.id:
            if newest.state.terms.reopens == earlier.id:
                return newest
            if sn not in self._robots.simulated:
                raise busy
        # Its game has only just ended, so it may not be standing by yet.
        await self._robots.stand_by(sn)
        try:
            async with self._robots.reserve(sn):
                return await self.roster.begin(address, *events)
        except NotAvailable:
            raise busy from None

    async def _still_staged(self, game_id: int) -> ChessMatch | None:
        match = await self._readable(game_id)
        if match is None or match.phase is not Phase.WAITING:
            return None
        # Standbys keep the match loaded, but must not keep it from lapsing.
        if self._clock.seconds() - match.row.updated >= STAGED_SECONDS and not match.busy:
            lapsed = Stopped(StopReason.ABANDONED)
            await match.submit(lambda: [lapsed] if match.phase is Phase.WAITING else [])
            return None
        return match

    def _game_changed(self, row: MatchRow, events: Sequence[object] = ()) -> None:
        self._robots.game_changed(row)
        if row.id in self._watchers:
            # Not at once: a match that is catching up has yet to apply the rest of a commit.
            self._clock.callLater(0, self._watchers.wake, row.id)


def _seat_at(match: ChessMatch, sn: str) -> Seat:
    [side] = (side for side, robot in match.state.terms.robots.items() if robot == sn)
    return Seat(match, side)


def _new_token() -> str:
    return secrets.token_urlsafe(TOKEN_BYTES)
