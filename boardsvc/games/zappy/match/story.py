"""What has happened to each player of a running world, for a spectator who comes late."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from itertools import count, takewhile
from typing import TypeAlias

MAX_LINE = 500  # bytes
MAX_OF_A_KIND = 50
# In a crowd each player has fewer, so that they add up to about this many, but never none.
MAX_OF_A_KIND_IN_ALL = 5000
MIN_OF_A_KIND = 2
MAX_GONE = 200  # players

#: Its number, from 1; its tick; its text, in the `table` dialect.
Line: TypeAlias = tuple[int, int, bytes]
#: The numbers of one player's lines, by their first word.
Life: TypeAlias = defaultdict[bytes, deque[int]]


class Story:
    """A player's lines are pushed out only by its own of the same kind, for as long as it lives."""

    def __init__(self) -> None:
        self._numbers = count(1)
        self._lines: dict[int, Line] = {}
        self._holders: Counter[int] = Counter()  # a ritual's line belongs to all who are in it
        self._server: Life = defaultdict(deque)
        self._lives: defaultdict[bytes, Life] = defaultdict(lambda: defaultdict(deque))
        self._gone: deque[bytes] = deque()

    def add(self, tick: int, lines: Iterable[bytes]) -> None:
        for line in lines:
            kind, *words = line[:-1].split(b" ", -1 if line.startswith(b"pic") else 2)
            if lives := self._lives_told_of(kind, words):
                number = next(self._numbers)
                self._lines[number] = number, tick, _shortened(line[:-1])
                self._holders[number] = len(lives)
                for life in lives:
                    self._keep(life[kind], number)
            if kind == b"why" and words[1].startswith(b"gone"):
                self._bury(words[0])

    def after(self, number: int) -> list[Line]:
        return [*takewhile(lambda line: line[0] > number, reversed(self._lines.values()))][::-1]

    def _lives_told_of(self, kind: bytes, words: list[bytes]) -> list[Life]:
        match kind:
            case b"smg":
                return [self._server]
            case b"pie":  # it names nobody; each player's `plv` or `why` tells how it went
                return []
        players = words[3:] if kind == b"pic" else [words[0].removeprefix(b"#")]
        return [self._lives[player] for player in players]

    def _keep(self, numbers: deque[int], number: int) -> None:
        numbers.append(number)
        share = MAX_OF_A_KIND_IN_ALL // max(1, len(self._lives) - len(self._gone))
        while len(numbers) > min(MAX_OF_A_KIND, max(MIN_OF_A_KIND, share)):
            self._release(numbers.popleft())

    def _bury(self, player: bytes) -> None:
        self._gone.append(player)
        if len(self._gone) > MAX_GONE:
            for numbers in self._lives.pop(self._gone.popleft()).values():
                for number in numbers:
                    self._release(number)

    def _release(self, number: int) -> None:
        self._holders[number] -= 1
        if not self._holders[number]:
            del self._holders[number], self._lines[number]


def _shortened(text: bytes) -> bytes:
    """A ritual's line stays whole, as half of a player's number would be another's."""
    return text if text.startswith(b"pic") else text[:MAX_LINE]
