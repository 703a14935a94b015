"""What was said on every connection of one check, short enough to be typed into `nc` again."""

from collections import deque

from boardsvc.lab.check.verdicts import shown

WHOLE_LINES = 40  # a longer one has walked its players about, which no second run would repeat
FIRST_LINES = 9
LAST_LINES = 15


class Transcript:
    """`A> text` was sent on connection A, and `A< text` came back."""

    def __init__(self) -> None:
        #: What the program was last sent or had done to it, which a crash is blamed on.
        self.last_input = ""
        self._first: list[str] = []
        self._last: deque[str] = deque(maxlen=WHOLE_LINES - FIRST_LINES)
        self._count = 0

    def add(self, line: str) -> None:
        self.add_printable(shown(line))

    def add_printable(self, line: str) -> None:
        """For a short line with no control characters, whose accents are to be kept."""
        self._count += 1
        (self._first if self._count <= FIRST_LINES else self._last).append(line)

    def __str__(self) -> str:
        rest = list(self._last)
        if self._count > WHOLE_LINES:
            rest = [f"... {self._count - FIRST_LINES - LAST_LINES} more lines", *rest[-LAST_LINES:]]
        return "\n".join([*self._first, *rest])
