"""Comma tokens: a board's bytes to commands, and the server's instructions to bytes."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TypeAlias

from attrs import frozen

from boardsvc.core.refusal import Oversized, Refusal, quote
from boardsvc.games.einstein.introduction import END_OF_TEXT, MAX_TEXT, Key, Name, read_text
from boardsvc.games.einstein.rules import Cells, Move

MAX_TOKEN = 32
LONGEST_MOVE = len(b"move,11,24,")
MAX_NOISE = 64 * 1024

WAIT = b"wait,"
WIN = b"win,"
LOSE = b"lose,"
ABORT = b"abort,"

SEPARATOR = re.compile(rb"[,\s\0]")
NUMBER = re.compile(rb"[+-]?[0-9]+")
# What is left of the word `move` when bytes are lost, or others are run into it.
REMAINS_OF_MOVE = re.compile(rb"(.*move|m?o?v?e?)[0-9]*", re.DOTALL)
# A key is a secret even if a modem's bytes are run into the word before it.
BEFORE_TEXT = re.compile(rb"^name$|key$")
PLAIN_MOVE = re.compile(rb"move,([0-9]{1,2}),([0-9]{1,2}),")


@frozen
class Abort:
    pass


@frozen
class Start:
    pass


@frozen
class CallBot:
    """A board that waits asks for a bot to play."""


@frozen
class Explain:
    """From now on each refusal is also sent, as a line."""


@frozen
class MalformedMove:
    """It counts as an illegal move, so it is a command rather than noise."""

    reason: str


Command: TypeAlias = Move | MalformedMove | Abort | Start | CallBot | Explain | Name | Key

_ONE_WORD: dict[bytes, Command] = {b"abort": Abort(), b"start": Start()}
# These need their comma, as a sketch's chatter may hold such words.
_REQUESTS: dict[bytes, Command] = {b"bot": CallBot(), b"explain": Explain()}


@lru_cache(maxsize=1)  # both boards are sent the same, unless one's view is mirrored
def update(cells: Cells) -> bytes:
    return b"update," + b"%d," * len(cells) % cells


def prompt(piece: int) -> bytes:
    return b"move,%d," % piece


def explanation(refusal: Refusal) -> bytes:
    return f"#{refusal.code}: {refusal.reason}\n".encode()


def reply(move: Move) -> bytes:
    """What a board answers to a prompt."""
    return b"move,%d,%d," % (move.piece, move.cell)


class TokenParser:
    def __init__(self) -> None:
        self._token = b""  # cut off one byte past the limit
        self._move: list[bytes] | None = None  # the arguments so far of an unfinished `move`
        self._text_of: bytes | None = None  # `name` or `key`, while its text is being read
        self._since_command = 0
        self._skipped: deque[bytes] = deque(maxlen=3)  # the last words since a command

    @property
    def unparsed(self) -> bytes:
        if self._text_of is not None:
            return self._text_of + b"," + b"*" * len(self._token)
        if self._move is None:
            return self._token
        return b",".join([b"move", *self._move, self._token])

    @property
    def is_between_commands(self) -> bool:
        return not (self._since_command or self._token) and self._move is None

    @property
    def skipped_a_move(self) -> bool:
        """Whether the last words to be skipped were a damaged move, not a modem's or a log's."""
        if not self._skipped:
            return False
        words = list(self._skipped)
        while words and NUMBER.fullmatch(words[-1]):
            words.pop()
        numbers = len(self._skipped) - len(words)
        if numbers < 2:
            return not words or REMAINS_OF_MOVE.fullmatch(words[-1]) is not None
        return numbers == 2

    @property
    def inside_a_move(self) -> bool:
        """Whether a move has begun, whose rest may be lost or only late."""
        begun = self._token and not self._text_of and REMAINS_OF_MOVE.fullmatch(self._token.lower())
        return self._move is not None or bool(begun)

    def forget_skipped(self) -> None:
        self._skipped.clear()

    def feed(self, data: bytes) -> Iterable[Command | Refusal]:
        if len(data) <= LONGEST_MOVE and self.is_between_commands and (move := _plain_move(data)):
            return (move,)  # as nearly every read is
        return self._scan(data)

    def _scan(self, data: bytes) -> Iterator[Command | Refusal]:
        start = 0
        while start < len(data) and self._since_command <= MAX_NOISE:
            ends, limit = (END_OF_TEXT, MAX_TEXT) if self._text_of else (SEPARATOR, MAX_TOKEN)
            end = ends.search(data, start)
            piece = data[start : end.start()] if end else data[start:]
            self._token = (self._token + piece)[: limit + 1]
            start += len(piece) + 1
            self._since_command += len(piece) + bool(end)
            if self._since_command > MAX_NOISE:
                yield Oversized("noise", f"{MAX_NOISE} bytes came with no instruction among them")
            elif end and self._text_of:
                word, text, self._text_of, self._token = self._text_of, self._token, None, b""
                yield read_text(word, text)
            elif end and end[0] == b"," and (before := BEFORE_TEXT.search(self._token.lower())):
                self._text_of, self._token = before[0], b""
            elif end and end[0] == b"," and self._move is None and self._token.lower() in _REQUESTS:
                request, self._token = _REQUESTS[self._token.lower()], b""
                yield self._heard(request)
            elif end:
                yield from self._end_token()

    def flush(self) -> Iterator[Command | Refusal]:
        """Supply a missing last comma. Anything less complete may yet be finished."""
        if self._text_of:
            return
        word = self._token.lower()
        if word in _ONE_WORD or (self._move is not None and self._ends_the_move(word)):
            yield from self._end_token()
        # Nothing can mend the likes of `move,3;7`, and its sender is waiting for an answer.
        if self._move and not NUMBER.fullmatch(self._move[0]):
            piece, self._move = self._move[0], None
            yield self._heard(_move(piece, b""))

    def _ends_the_move(self, word: bytes) -> bool:
        if any(known.startswith(word) for known in (b"move", *_ONE_WORD)):
            return False
        return bool(self._move) or not NUMBER.fullmatch(word)

    def _end_token(self) -> Iterator[Command | Refusal]:
        token, self._token = self._token, b""
        word = token.lower()
        if not token:
            return
        if len(token) > MAX_TOKEN:
            yield Refusal("long-token", f"{quote(token, 16)} is over {MAX_TOKEN} bytes; skipped")
        elif word == b"move" or word in _ONE_WORD:
            if self._move is not None:
                reason = f"an unfinished `move` was dropped for {quote(token)}; send `move,3,7,`"
                yield Refusal("unfinished-move", reason)
            self._move = [] if word == b"move" else None
            if word in _ONE_WORD:
                yield self._heard(_ONE_WORD[word])
        elif self._move is None or word.startswith(b"at+"):  # a modem may chatter anywhere
            if not word.startswith(b"at+"):
                self._skipped.append(word)
            reason = f"unknown word {quote(token)} was skipped; a board says `move` or `abort`"
            yield Refusal("unknown-word", reason)
        elif not self._move:
            self._move.append(token)
        else:
            piece, self._move = self._move[0], None
            yield self._heard(_move(piece, token))

    def _heard(self, command: Command) -> Command:
        self._since_command = 0
        self._skipped.clear()
        return command


@lru_cache(maxsize=1024)
def _plain_move(data: bytes) -> Move | None:
    move = PLAIN_MOVE.fullmatch(data)
    return move and Move(int(move[1]), int(move[2]))


def _move(piece: bytes, cell: bytes) -> Move | MalformedMove:
    for name, token in (("piece", piece), ("cell", cell)):
        if not NUMBER.fullmatch(token):
            return MalformedMove(f"the {name} must be a number, not {quote(token)}")
    return Move(int(piece), int(cell))
