"""Match ids, given out without asking the database."""

#: How many ids the journal has on record as used before they are. A crash skips these.
RESERVED_AHEAD = 1000
#: The reserve is topped up once this many are gone, long before it could run out.
TOP_UP_AFTER = 100


class MatchIds:
    """They count up. Nodes that share a journal keep to one lane each, and skip past the ids
    that they hear of, so a later match has a higher id whichever node opens it."""

    def __init__(self) -> None:
        self.last = 0
        self.reserved = 0
        self._lane, self._lanes = 0, 1

    def keep_to(self, lane: int, lanes: int) -> None:
        """From now on, give only ids that leave `lane` when divided by `lanes`."""
        self._lane, self._lanes = lane, lanes

    def skip_past(self, match_id: int) -> None:
        self.last = max(self.last, match_id)

    def take(self) -> int:
        self.last += 1 + (self._lane - self.last - 1) % self._lanes
        return self.last

    def to_reserve(self) -> int | None:
        """The id up to which to reserve, if it is time to."""
        wanted = self.last + RESERVED_AHEAD * self._lanes
        return wanted if wanted - self.reserved >= TOP_UP_AFTER * self._lanes else None
