"""The time by which a board's readings are judged."""

#: An Arduino's `millis()` starts again from 0 here.
_WRAP = 2**32


class SensorTime:
    """It is the board's own while the board stamps its readings, and otherwise the server's.

    The board's passes only as readings come, so a network that stalls cannot look like a piece
    that rests, and a request that is sent again adds nothing.
    """

    def __init__(self) -> None:
        self._seconds = self._arrived = 0.0
        self._millis = 0

    @property
    def is_the_boards(self) -> bool:
        return bool(self._millis)

    def advance(self, millis: int, now: float) -> float:
        """To a reading that has arrived `now`, with that stamp or with 0."""
        if millis and self._millis:
            step = (millis - self._millis) % _WRAP
            self._seconds += step / 1000 if step < _WRAP // 2 else 0  # else it has started anew
        elif not (millis or self._millis):
            self._seconds += now - self._arrived
        self._millis, self._arrived = millis, now
        return self._seconds

    def at(self, now: float) -> float:
        return self._seconds + (0 if self._millis else now - self._arrived)
