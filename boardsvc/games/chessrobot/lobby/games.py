"""Finding a game, by its id or its robot, and waiting for something to happen in it."""

import math
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from attrs import frozen

from boardsvc.core.clock import IClock
from boardsvc.core.interfaces.rows import MAX_MATCH_ID, MatchRow, Query
from boardsvc.core.lifecycle import Phase
from boardsvc.core.record import UnreadableMatch
from boardsvc.core.record.reader import RecordReader
from boardsvc.core.refusal import Refusal
from boardsvc.core.registry import GameRegistry
from boardsvc.core.turnclock import Uptime
from boardsvc.games.chessrobot.engines.engine import Engine
from boardsvc.games.chessrobot.lobby.long_polls import LongPolls
from boardsvc.games.chessrobot.match import AskLichess, ChessMatch
from boardsvc.games.chessrobot.record import RECORD
from boardsvc.games.chessrobot.rules import referee
from boardsvc.games.chessrobot.rules.commands import Ticket
from boardsvc.games.chessrobot.rules.events import Colour
from boardsvc.games.chessrobot.rules.game import Game
from boardsvc.games.chessrobot.rules.turns import RULES

#: Other nodes announce only a game's start and end, so in a cluster a held request looks again.
CLUSTER_POLL_SECONDS = 0.25
#: A robot's unfinished games are looked for among this many of the newest.
MOST_GAMES_SEARCHED = 8
TOKEN_BYTES = 16

_NO_GAME = 0


def new_token() -> str:
    return secrets.token_urlsafe(TOKEN_BYTES)


@frozen
class Seat:
    match: ChessMatch
    side: Colour

    @classmethod
    def at(cls, match: ChessMatch, sn: str) -> "Seat":
        [side] = (side for side, robot in match.state.terms.robots.items() if robot == sn)
        return cls(match, side)

    def is_at(self, sn: str) -> bool:
        """In a tournament, a seat may move to another robot while a request waits."""
        return self.match.state.terms.robots.get(self.side) == sn

    @property
    def has_turn(self) -> bool:
        return self.has_turn_in(self.match.state)

    def has_turn_in(self, game: Game) -> bool:
        to_move = RULES.to_move(game)
        return to_move is not None and (to_move is self.side or game.terms.one_board)


class Games:
    def __init__(
        self, registry: GameRegistry, clock: IClock, engine: Engine, ask_lichess: AskLichess
    ) -> None:
        self._uptime = Uptime(clock, registry.journal)
        build = partial(ChessMatch, engine=engine, uptime=self._uptime, ask_lichess=ask_lichess)
        self.roster = registry.enrol(RECORD, build)
        self._journal = registry.journal
        self._clock = clock
        self._watchers = LongPolls[int]()
        self._last_changes: dict[int, tuple[int, float]] = {}  # the count of events, and since when
        self._closed = False
        registry.subscribe(self._changed, kind=RECORD.kind)

    def close(self) -> None:
        self._closed = True
        self._watchers.wake_all()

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
        side = referee.admit(match.state, ticket)
        await match.note_collection(side, certain=True)
        return Seat(match, side)

    async def readable(self, game_id: int) -> ChessMatch | None:
        """A damaged game must not keep its robot from having another."""
        try:
            return await self.roster.get(game_id)
        except UnreadableMatch:
            return None

    async def newest(
        self, sn: str, fits: Callable[[Seat], object] | None = None
    ) -> ChessMatch | None:
        """Of that robot's unfinished games."""
        limit = 1 if fits is None else MOST_GAMES_SEARCHED
        for row in await self._journal.rows(Query(RECORD.kind, key=sn, limit=limit)):
            match = await self.readable(row.id)
            if match and match.is_on(sn) and (fits is None or fits(Seat.at(match, sn))):
                return match
        return None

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

    async def sleep(self, seconds: float) -> None:
        """Until a shutdown at the latest."""
        if seconds > 0 and not self._closed:
            with self._watchers.hold(_NO_GAME) as closing:
                await closing.wait_at_most(seconds, self._clock)

    def quiet_for(self, row: MatchRow) -> float:
        """The playing time since the last event of an unfinished game."""
        now = self._uptime.seconds()
        count, since = self._last_changes.get(row.id, (-1, now))
        if count < row.event_count:
            since = now - self._uptime.since(row.updated)
            self._last_changes[row.id] = row.event_count, since
        return now - since

    async def start_clocks(self, rows: Sequence[MatchRow]) -> None:
        """Load those that have a clock, as a flag must fall though nobody asks about its game."""
        for row in rows:
            with suppress(Refusal):
                reader = RecordReader(RECORD, row.id)
                for stored in await self._journal.events(row.id, 0, 2):  # up to `configured`
                    reader.advance(stored)
                if reader.state.terms.setup.control and not self._closed:
                    await self.roster.get(row.id)

    def _changed(self, row: MatchRow, events: Sequence[object]) -> None:
        if row.phase is Phase.FINISHED or not row.key:
            self._last_changes.pop(row.id, None)
        elif events:
            self._last_changes[row.id] = row.event_count, self._uptime.seconds()
        if row.id in self._watchers:
            # Not at once: a match that is catching up has yet to apply the rest of a commit.
            self._clock.callLater(0, self._watchers.wake, row.id)
