"""The newest of what a program has sent, within a limit of memory however long its lines are."""

from collections import deque
from collections.abc import Iterator
from typing import Generic, TypeVar

T = TypeVar("T")

ENTRY_BYTES = 350  # what Python spends on a short line and on what was read from it


class Backlog(Generic[T]):
    """Texts, each with a value. The oldest are forgotten."""

    def __init__(self, max_bytes: int) -> None:
        self._entries: deque[tuple[str, T]] = deque()
        self._room = self._max_bytes = max_bytes

    def __len__(self) -> int:
        return len(self._entries)

    def __iter__(self) -> Iterator[tuple[str, T]]:
        return iter(self._entries)

    def __reversed__(self) -> Iterator[tuple[str, T]]:
        return reversed(self._entries)

    def append(self, text: str, value: T) -> None:
        self._entries.append((text, value))
        self._room -= _bytes(text)
        while self._room < 0 and len(self._entries) > 1:
            self._room += _bytes(self._entries.popleft()[0])

    def remove(self, text: str, value: T) -> None:
        self._entries.remove((text, value))
        self._room += _bytes(text)

    def clear(self) -> None:
        self._entries.clear()
        self._room = self._max_bytes


def _bytes(text: str) -> int:
    return ENTRY_BYTES + 2 * len(text)  # a value may hold a copy
