"""Keeps a table of four bots going, for `--demo`."""

from contextlib import suppress

from twisted.application.service import Service
from twisted.internet.interfaces import IReactorTime

from boardsvc.core.lifecycle import Phase
from boardsvc.core.refusal import Unavailable
from boardsvc.core.roster import Roster
from boardsvc.core.tasks import Timer
from boardsvc.games.okey.match import OkeyMatch

LOOK_EVERY = 8.0


class DemoTable(Service):
    """Its games have no room number, so nobody can join them, and they are not stored."""

    def __init__(self, roster: Roster[OkeyMatch], clock: IReactorTime) -> None:
        self._roster = roster
        self._match: OkeyMatch | None = None
        self._timer = Timer(clock, self._deal_if_over)

    def startService(self) -> None:
        super().startService()
        self._timer.start(0)

    def stopService(self) -> None:
        super().stopService()
        self._timer.cancel()

    def _deal_if_over(self) -> None:
        self._timer.start(LOOK_EVERY)
        if self._match is None or self._match.phase is Phase.FINISHED:
            with suppress(Unavailable):  # real games have filled the server
                self._match = self._roster.open(recorded=False)
                self._match.fill_with_bots()
