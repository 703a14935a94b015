"""The --demo game: the engine plays both sides, slowly enough to follow, for ever."""

from contextlib import suppress
from typing import Any

from twisted.application.service import Service
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from boardsvc.core.refusal import Unavailable
from boardsvc.core.roster import Roster
from boardsvc.core.scheduling.tasks import spawn
from boardsvc.games.chessrobot.match import ChessMatch
from boardsvc.games.chessrobot.rules.events import Colour, Staged

DEMO_ROBOT = "demo"
DEMO_ELO = 1600
SECONDS_A_MOVE = 2.0
SECONDS_BETWEEN_GAMES = 5.0


class ChessDemo(Service):
    def __init__(self, roster: Roster[ChessMatch], clock: IReactorTime) -> None:
        self._roster = roster
        self._clock = clock
        self._playing: Deferred[Any] | None = None

    def startService(self) -> None:
        super().startService()
        self._playing = spawn(self._play_for_ever())

    def stopService(self) -> None:
        super().stopService()
        if self._playing is not None:
            self._playing.cancel()

    async def _play_for_ever(self) -> None:
        while True:
            # With no room or no engine just now, the next game may fare better.
            with suppress(Unavailable):
                await self._play(self._roster.open(recorded=False))
            await deferLater(self._clock, SECONDS_BETWEEN_GAMES)

    async def _play(self, match: ChessMatch) -> None:
        staged = Staged(DEMO_ROBOT, "", DEMO_ELO, Colour.WHITE)
        try:
            await match.submit(lambda: [staged])
            while match.state.end is None:
                await deferLater(self._clock, SECONDS_A_MOVE)
                await match.move_by_engine()
        finally:
            self._roster.discard(match)
