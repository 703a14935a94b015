"""Starting a game on a robot: for a UI, for a tournament, or to take a mate back."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import reduce
from random import Random

from attrs import frozen

from boardsvc.core.host.players import Entrant
from boardsvc.core.lifecycle import Phase
from boardsvc.core.scheduling.shared_result import SharedResult
from boardsvc.core.text.names import read_name
from boardsvc.games.chessrobot.engines.engine import Engine
from boardsvc.games.chessrobot.lobby.cluster_presence import ClusterPresence
from boardsvc.games.chessrobot.lobby.entrants import Entrants, Identity
from boardsvc.games.chessrobot.lobby.games import Games, Seat, new_token
from boardsvc.games.chessrobot.lobby.robots import NotAvailable, Robots
from boardsvc.games.chessrobot.lobby.standbys import IN_PLAY_SECONDS, Standbys
from boardsvc.games.chessrobot.match import ChessMatch, engine_move
from boardsvc.games.chessrobot.rules import referee
from boardsvc.games.chessrobot.rules.commands import Opponent, OutOfStep, Start
from boardsvc.games.chessrobot.rules.events import (
    Colour,
    Configured,
    Event,
    OneBoard,
    OpponentSeated,
    Staged,
)
from boardsvc.games.chessrobot.rules.reopening import reopen
from boardsvc.games.chessrobot.rules.turns import RULES

_IN_PLAY = (
    "that robot is in the middle of a game that was started from another address; end that game, "
    f"or wait until it has had no move for {IN_PLAY_SECONDS / 60:g} minutes"
)


@frozen
class Starter:
    """Who asks for a game. The operator, or the robot by its key, is `trusted`."""

    address: str
    trusted: bool = False


class Staging:
    def __init__(
        self,
        games: Games,
        standbys: Standbys,
        robots: Robots | ClusterPresence,
        entrants: Entrants,
        engine: Engine,
        rng: Random,
    ) -> None:
        self._games = games
        self._standbys = standbys
        self._robots = robots
        self._entrants = entrants
        self._engine = engine
        self._rng = rng
        self._starting: dict[Start, SharedResult[ChessMatch]] = {}
        entrants.offer_games(games.roster, self._stage_pairing)

    async def start(self, start: Start, starter: Starter) -> ChessMatch:
        if start.nonce is None:
            return await SharedResult[ChessMatch]().run(self._stage(start, starter))
        if shared := self._starting.get(start):
            return await shared.outcome()
        shared = self._starting[start] = SharedResult()
        return await shared.run(self._stage_once(start, starter))

    async def start_elsewhere(
        self,
        start: Start,
        starter: Starter,
        find: Callable[[], Awaitable[tuple[Colour, Sequence[Event]]]],
    ) -> ChessMatch:
        """The robot is kept while `find` gets the person a colour, and the rest of the terms."""
        who = self._entrants.identify(starter.address, start.who)
        async with self._reserve(start.sn, starter) as address:
            person, terms = await find()
            staged = Staged(
                start.sn, new_token(), start.elo, person, None, address, starter.address
            )
            return await self._games.roster.begin(
                starter.address, staged, *terms, *who.naming(person)
            )

    async def reopen(self, seat: Seat, starter: Starter) -> ChessMatch:
        """Stage a new game on the same robot, from before the move that walked into mate."""
        return await SharedResult[ChessMatch]().run(self._reopen(seat, starter))

    async def _stage_once(self, start: Start, starter: Starter) -> ChessMatch:
        try:
            match = await self._games.newest(start.sn)
            if match and referee.started_by(match.state, start):
                return match
            return await self._stage(start, starter)
        finally:
            del self._starting[start]

    async def _stage(self, start: Start, starter: Starter) -> ChessMatch:
        who = self._entrants.identify(starter.address, start.who)
        other = Identity(read_name(start.opponent_name))
        async with AsyncExitStack() as reservations:
            address = await reservations.enter_async_context(self._reserve(start.sn, starter))
            person = start.person or self._rng.choice(list(Colour))
            events: list[Event] = [
                Staged(
                    start.sn, new_token(), start.elo, person, start.nonce, address, starter.address
                )
            ]
            if start.setup != Configured():
                events.append(start.setup)
            if start.opponent is Opponent.BOARD:
                events.append(OneBoard())
            elif start.opponent is Opponent.PERSON:
                events.append(await self._seat_opponent(reservations, start.opponent_sn, starter))
            events += who.naming(person)
            if start.opponent is not Opponent.ENGINE:
                events += other.naming(person.other)
            events = await self._with_opening(events)
            return await self._games.roster.begin(starter.address, *events)

    @asynccontextmanager
    async def _reserve(self, sn: str, starter: Starter) -> AsyncIterator[str]:
        """Gives the address that the game is staged for."""
        self._entrants.require_free(sn)
        await self._standbys.make_way(sn)
        match = await self._standbys.current_game(sn)
        in_play = match is not None and match.phase is Phase.PLAYING
        if (
            match
            and in_play
            and not starter.trusted
            and match.state.terms.origin != starter.address
        ):
            raise NotAvailable(_IN_PLAY)
        async with self._robots.reserve(sn):
            yield await self._robots.address_of(sn) or ""

    async def _seat_opponent(
        self, reservations: AsyncExitStack, sn: str | None, starter: Starter
    ) -> OpponentSeated:
        if sn is None:
            return OpponentSeated(None, new_token())
        try:
            if sn in self._robots.simulated:
                raise NotAvailable('that robot collects no game; send "opponent": "person" instead')
            address = await reservations.enter_async_context(self._reserve(sn, starter))
        except NotAvailable as refusal:
            raise NotAvailable(f"`opponent_sn`: {refusal.reason}") from None
        return OpponentSeated(sn, new_token(), address)

    async def _stage_pairing(self, match: ChessMatch, entrants: Sequence[Entrant]) -> None:
        events = await self._with_opening(self._entrants.pairing_events(entrants, new_token))
        for sn in (entrant.client for entrant in entrants if entrant.client is not None):
            if await self._standbys.collect(sn, available=False):
                raise NotAvailable("that robot already has a game waiting")
        await match.submit(lambda: events)

    async def _with_opening(self, events: list[Event]) -> list[Event]:
        """And the engine's first move, if it is to begin."""
        game = reduce(RULES.apply, events, RULES.initial())
        if game.turn in game.terms.seating.people:
            return events
        return events + await engine_move(self._engine, game, self._rng)

    async def _reopen(self, seat: Seat, starter: Starter) -> ChessMatch:
        earlier, terms = seat.match, seat.match.state.terms
        events = reopen(earlier.id, earlier.state, seat.side, new_token(), starter.address)
        sn, address = terms.robots[seat.side], terms.seating.people[seat.side].address
        busy = OutOfStep("cannot-reopen", "the robot has been given another game since")
        if (newest := await self._games.newest(sn)) and newest.id > earlier.id:
            if newest.state.terms.reopens == earlier.id:
                return newest
            if sn not in self._robots.simulated:
                raise busy
        if sn not in self._robots.simulated and await self._robots.address_of(sn) not in (
            None,
            address,
        ):
            raise OutOfStep("cannot-reopen", "a robot at another address has that `sn` now")
        # Its game has only just ended, so it may not be standing by yet.
        await self._robots.stand_by(sn)
        try:
            async with self._robots.reserve(sn):
                return await self._games.roster.begin(starter.address, *events)
        except NotAvailable:
            raise busy from None
