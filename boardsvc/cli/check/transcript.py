"""What was said on every connection of one check, short enough to be typed into `nc` again."""

from collections import deque

from boardsvc.cli.check.verdicts import shown

FIRST_LINES = 9
LAST_LINES = 15


class Transcript:
    """`A> text` was sent on connection A, and `A< text` came back."""

    def __init__(self) -> None:
        #: What the server was last sent or had done to it, which a crash is blamed on.
        self.last_input = ""
        self._first: list[str] = []
        self._last: deque[str] = deque(maxlen=LAST_LINES)
        self._count = 0

    def add(self, line: str) -> None:
        self._count += 1
        (self._first if self._count <= FIRST_LINES else self._last).append(shown(line))

    def __str__(self) -> str:
        left_out = self._count - FIRST_LINES - LAST_LINES
        gap = [f"... {left_out} more lines"] if left_out > 0 else []
        return "\n".join([*self._first, *gap, *self._last])
