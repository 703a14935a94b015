"""Keeps a match between bots going, for `--demo`."""

from contextlib import suppress
from typing import Any, Protocol

from twisted.application.service import Service
from twisted.internet.interfaces import IReactorTime

from boardsvc.core.lifecycle import Phase
from boardsvc.core.refusal import Unavailable
from boardsvc.core.roster import Roster
from boardsvc.core.scheduling.tasks import Timer

LOOK_EVERY = 4.0


class _BotMatch(Protocol):
    @property
    def phase(self) -> Phase: ...

    def fill_with_bots(self) -> None: ...


class Demo(Service):
    """Its matches pass through no lobby, so nobody joins them, and they are not stored."""

    def __init__(self, roster: Roster[Any], clock: IReactorTime) -> None:
        """The roster's matches must have `fill_with_bots`."""
        self._roster = roster
        self._match: _BotMatch | None = None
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
                match: _BotMatch = self._roster.open(recorded=False)
                self._match = match
                match.fill_with_bots()
