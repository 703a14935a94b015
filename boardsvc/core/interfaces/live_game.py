"""All that the registry, the console and the operator ask of a game that is on."""

from collections.abc import Awaitable
from typing import Protocol

from boardsvc.core.interfaces.rows import MatchRow
from boardsvc.core.lifecycle import Phase, StopReason
from boardsvc.core.text.json import JSONObject


class LiveGame(Protocol):
    """A Match is one. So is a world with a clock of its own, which runs ahead of its record."""

    @property
    def id(self) -> int: ...

    @property
    def row(self) -> MatchRow:
        """It holds the participants."""

    @property
    def phase(self) -> Phase: ...

    @property
    def recorded(self) -> bool: ...

    def view(self) -> JSONObject:
        """What a spectator may see."""

    def stop(self, reason: StopReason) -> Awaitable[object]:
        """End it, and return once that is stored."""

    def fill_with_bots(self) -> None:
        """Seat bots, or raise a Refusal."""
