"""Where robots meet their games: standing by, staging a game, and finding it again."""

import secrets
from collections.abc import Sequence
from functools import partial
from random import Random

import chess
from twisted.internet.interfaces import IReactorTime

from boardsvc.core.journal import MAX_MATCH_ID, MatchRow
from boardsvc.core.lifecycle import Phase, StopReason
from boardsvc.core.record import UnreadableMatch
from boardsvc.core.refusal import Refusal
from boardsvc.core.registry import GameRegistry
from boardsvc.games.chessrobot.engines.strength import Opponent
from boardsvc.games.chessrobot.errand import Errand
from boardsvc.games.chessrobot.match import ChessMatch
from boardsvc.games.chessrobot.record import RECORD, STAGED_SECONDS
from boardsvc.games.chessrobot.robots import Robots
from boardsvc.games.chessrobot.rules import referee
from boardsvc.games.chessrobot.rules.game import Colour, Event, Staged
from boardsvc.games.chessrobot.rules.referee import Start, Ticket

TOKEN_BYTES = 16


class Lobby:
    def __init__(
        self,
        registry: GameRegistry,
        clock: IReactorTime,
        robots: Robots,
        opponent: Opponent,
        rng: Random,
    ) -> None:
        self.roster = registry.enrol(RECORD, partial(ChessMatch, opponent=opponent))
        self._clock = clock
        self._robots = robots
        self._opponent = opponent
        self._rng = rng
        registry.subscribe(self._match_changed)

    async def recover(self) -> None:
        """Learn which games are staged, so that no standby has to ask the journal."""
        for row in await self.roster.stored(Phase.WAITING):
            self._match_changed(row)

    async def stand_by(self, sn: str) -> ChessMatch | None:
        """The robot's staged game. If it has none, it is now available."""
        while (game_id := self._robots.staged_game(sn)) is not None:
            if match := await self._still_staged(game_id):
                return match
            self._robots.unstage(game_id)
        self._robots.stand_by(sn)
        return None

    async def start(self, start: Start, address: str) -> ChessMatch:
        return await Errand[ChessMatch]().run(self._stage(start, address))

    async def find(self, game_id: int) -> ChessMatch:
        match = await self.roster.get(game_id) if 0 < game_id <= MAX_MATCH_ID else None
        if match is None or not match.row.event_count:
            raise Refusal(
                "unknown-game",
                f"there is no chess game {game_id}; send the id that came with the token",
            )
        return match

    async def admit(self, ticket: Ticket) -> ChessMatch:
        match = await self.find(ticket.game_id)
        referee.admit(match.state, ticket)
        return match

    async def _stage(self, start: Start, address: str) -> ChessMatch:
        with self._robots.reserve(start.sn):
            person = start.person or self._rng.choice(list(Colour))
            token = secrets.token_urlsafe(TOKEN_BYTES)
            events: list[Event] = [Staged(start.sn, token, start.elo, person)]
            if person is Colour.BLACK:
                board = chess.Board()
                events += referee.make(board, await self._opponent.choose(board, start.elo))
            match = self.roster.open(address)
            try:
                await match.submit(lambda: events)
            except Refusal:
                self.roster.discard(match)
                raise
            return match

    async def _still_staged(self, game_id: int) -> ChessMatch | None:
        try:
            match = await self.roster.get(game_id)
        except UnreadableMatch:
            return None
        if match is None or match.phase is not Phase.WAITING:
            return None
        # Standbys keep the match loaded, but must not keep it from lapsing.
        if self._clock.seconds() - match.row.updated >= STAGED_SECONDS and not match.busy:
            await match.stop(StopReason.ABANDONED)
            return None
        return match

    def _match_changed(self, row: MatchRow, events: Sequence[object] = ()) -> None:
        if row.kind != RECORD.kind:
            return
        if row.key:
            self._robots.stage(row.key, row.id)
        else:
            self._robots.unstage(row.id)
