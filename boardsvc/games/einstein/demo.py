"""Keeps a game between two bots going, for `--demo`."""

from contextlib import suppress

from twisted.application.service import Service
from twisted.internet.interfaces import IReactorTime

from boardsvc.core.lifecycle import Phase
from boardsvc.core.refusal import Unavailable
from boardsvc.core.roster import Roster
from boardsvc.core.tasks import Timer
from boardsvc.games.einstein.match import EinsteinMatch

LOOK_EVERY = 4.0


class DemoGame(Service):
    """Its games never pass through the lobby, so no board joins them, and they are not stored."""

    def __init__(self, matches: Roster[EinsteinMatch], clock: IReactorTime) -> None:
        self._matches = matches
        self._match: EinsteinMatch | None = None
        self._timer = Timer(clock, self._begin_if_over)

    def startService(self) -> None:
        super().startService()
        self._timer.start(0)

    def stopService(self) -> None:
        super().stopService()
        self._timer.cancel()

    def _begin_if_over(self) -> None:
        self._timer.start(LOOK_EVERY)
        if self._match is None or self._match.phase is Phase.FINISHED:
            with suppress(Unavailable):  # real games have filled the server
                self._match = self._matches.open(recorded=False)
                self._match.fill_with_bots()
