"""The board's side of the wire: a game followed in a server's bytes. It does no I/O."""

from collections.abc import Iterator
from typing import TypeAlias

from attrs import frozen

from boardsvc.core.refusal import Refusal, quote
from boardsvc.core.turnrules import LOSS, WIN, Score
from boardsvc.games.einstein import wire
from boardsvc.games.einstein.rules import DEAD, LAST_CELL, START, Cells, Side, victory


@frozen
class Waiting:
    """There is no opponent yet."""


@frozen
class Prompt:
    cells: Cells
    piece: int


@frozen
class Ended:
    score: Score | None  # None if the game was aborted


News: TypeAlias = Waiting | Prompt | Ended

_ONE_WORD: dict[bytes, News] = {
    b"wait": Waiting(),
    b"win": Ended(WIN),
    b"lose": Ended(LOSS),
    b"abort": Ended(None),
}


class Follower:
    """It skips words that it does not know. What cannot be a game raises a Refusal."""

    def __init__(self) -> None:
        self._unfinished = b""
        self._cells = START
        self._word: bytes | None = None  # `update` or `move`, while its numbers are being read
        self._numbers: list[int] = []

    def feed(self, data: bytes) -> Iterator[News]:
        *tokens, rest = wire.SEPARATOR.split(self._unfinished + data)
        self._unfinished = rest[: wire.MAX_TOKEN + 1]
        for token in filter(None, tokens):
            if (news := self._read(token[: wire.MAX_TOKEN + 1].lower())) is not None:
                yield news

    def _read(self, token: bytes) -> News | None:
        if self._word == b"move":
            self._word = None
            return _prompt(self._cells, _number(token, "piece", range(len(START))))
        if self._word == b"update":
            self._numbers.append(_number(token, "cell", range(DEAD, LAST_CELL + 1)))
            if len(self._numbers) == len(START):
                self._cells, self._numbers, self._word = tuple(self._numbers), [], None
        elif token in (b"update", b"move"):
            self._word = token
        return _ONE_WORD.get(token)


def _number(token: bytes, name: str, allowed: range) -> int:
    if not (wire.NUMBER.fullmatch(token) and int(token) in allowed):
        raise Refusal("bad-number", f"the server sent {quote(token)} for a {name}")
    return int(token)


def _prompt(cells: Cells, piece: int) -> Prompt:
    living = [cell for cell in cells if cell != DEAD]
    stacked = len(set(living)) < len(living)
    if cells[piece] == DEAD or stacked or any(victory(cells, side) for side in Side):
        reason = f"the server asked for piece {piece} on an impossible board, {cells}"
        raise Refusal("impossible-board", reason)
    return Prompt(cells, piece)
