"""Where robots meet their games: standing by, staging a game, and finding it again."""

import secrets
from collections.abc import Sequence
from functools import partial
from random import Random

import chess
from twisted.internet.interfaces import IReactorTime

from boardsvc.core.interfaces.rows import MAX_MATCH_ID, MatchRow, Query
from boardsvc.core.lifecycle import Phase, Stopped, StopReason
from boardsvc.core.record import UnreadableMatch
from boardsvc.core.refusal import Refusal
from boardsvc.core.registry import GameRegistry
from boardsvc.core.scheduling.shared_result import SharedResult
from boardsvc.games.chessrobot.engines.engine import Engine, Position
from boardsvc.games.chessrobot.lobby.fleet import Fleet
from boardsvc.games.chessrobot.lobby.robots import Robots
from boardsvc.games.chessrobot.match import ChessMatch
from boardsvc.games.chessrobot.record import RECORD, STAGED_SECONDS
from boardsvc.games.chessrobot.rules import referee
from boardsvc.games.chessrobot.rules.game import Colour, Event, Staged
from boardsvc.games.chessrobot.rules.referee import Start, Ticket

TOKEN_BYTES = 16


class Lobby:
    def __init__(
        self,
        registry: GameRegistry,
        clock: IReactorTime,
        robots: Robots | Fleet,
        opponent: Engine,
        rng: Random,
    ) -> None:
        self.roster = registry.enrol(RECORD, partial(ChessMatch, opponent=opponent))
        self._journal = registry.journal
        self._clock = clock
        self._robots = robots
        self._opponent = opponent
        self._rng = rng
        self._staging: dict[Start, SharedResult[ChessMatch]] = {}
        registry.subscribe(self._match_changed)

    async def recover(self) -> None:
        """Learn which games are staged, so that no standby has to ask the journal."""
        for row in await self.roster.stored(Phase.WAITING):
            self._match_changed(row)

    async def stand_by(self, sn: str, wait: float, resume: bool) -> ChessMatch | None:
        """The robot's staged game, or one in play if it may `resume`. Else it is available."""
        if resume and (match := await self._newest_game(sn)) and match.phase is Phase.PLAYING:
            match.touch()
            await self._robots.resume(sn, match.row)
            return match
        if (match := await self._collect(sn)) or not wait:
            return match
        await self._robots.wait_for_game(sn, wait)
        return await self._collect(sn)

    async def start(self, start: Start, address: str) -> ChessMatch:
        if start.nonce is None:
            return await SharedResult[ChessMatch]().run(self._stage(start, address))
        if shared := self._staging.get(start):
            return await shared.outcome()
        shared = self._staging[start] = SharedResult()
        return await shared.run(self._stage_once(start, address))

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

    async def _collect(self, sn: str) -> ChessMatch | None:
        while (game_id := await self._robots.stand_by(sn)) is not None:
            if match := await self._still_staged(game_id):
                return match
            await self._robots.withdraw(game_id)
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
            del self._staging[start]

    async def _stage(self, start: Start, address: str) -> ChessMatch:
        async with self._robots.reserve(start.sn):
            person = start.person or self._rng.choice(list(Colour))
            token = secrets.token_urlsafe(TOKEN_BYTES)
            events: list[Event] = [Staged(start.sn, token, start.elo, person, start.nonce)]
            if person is Colour.BLACK:
                board = chess.Board()
                events += referee.make(
                    board, await self._opponent.choose(Position.of(board), start.elo)
                )
            return await self.roster.begin(address, *events)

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

    def _match_changed(self, row: MatchRow, events: Sequence[object] = ()) -> None:
        if row.kind == RECORD.kind:
            self._robots.game_changed(row)
