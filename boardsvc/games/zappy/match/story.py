"""What has happened to each player of a running world, for a spectator who comes late."""

from collections import deque
from collections.abc import Iterable
from heapq import merge
from itertools import count, takewhile
from typing import TypeAlias

MAX_LINES = 20_000
MAX_LINE = 500  # bytes
# What a player can repeat at will is kept apart, so that it pushes nothing else out.
REPEATABLE = (b"pbc ", b"pex ", b"pfk ", b"why ")
MAX_REPEATED = 50
MAX_APART = 512  # pairs of such a kind and a player

#: Its number, from 1; its tick; its text, in the `table` dialect.
Line: TypeAlias = tuple[int, int, bytes]


class Story:
    def __init__(self) -> None:
        self._numbers = count(1)
        self._lines: deque[Line] = deque(maxlen=MAX_LINES)
        self._repeated: dict[bytes, deque[Line]] = {}  # by kind and player

    def add(self, tick: int, lines: Iterable[bytes]) -> None:
        for line in lines:
            text = line[:-1][:MAX_LINE]
            kept = self._kind_of(text) if text.startswith(REPEATABLE) else self._lines
            kept.append((next(self._numbers), tick, text))

    def after(self, number: int) -> list[Line]:
        newest_first = (
            takewhile(lambda line: line[0] > number, reversed(lines))
            for lines in (self._lines, *self._repeated.values())
        )
        return list(merge(*newest_first, reverse=True))[::-1]

    def _kind_of(self, text: bytes) -> deque[Line]:
        key = b" ".join(text.split(b" ", 2)[:2])
        if key not in self._repeated:
            if len(self._repeated) == MAX_APART:
                del self._repeated[next(iter(self._repeated))]
            self._repeated[key] = deque(maxlen=MAX_REPEATED)
        return self._repeated[key]
