"""Match ids, given out without asking the database."""


class MatchIds:
    """They count up. Nodes that share a journal keep to one lane each, and skip past the ids
    that they hear of, so a later match has a higher id whichever node opens it."""

    def __init__(self) -> None:
        self._last = 0
        self._lane, self._lanes = 0, 1

    def keep_to(self, lane: int, lanes: int) -> None:
        """From now on, give only ids that leave `lane` when divided by `lanes`."""
        self._lane, self._lanes = lane, lanes

    def skip_past(self, match_id: int) -> None:
        self._last = max(self._last, match_id)

    def take(self) -> int:
        self._last += 1 + (self._lane - self._last - 1) % self._lanes
        return self._last
