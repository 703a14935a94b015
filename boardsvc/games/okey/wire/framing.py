"""Finds JSON objects in a byte stream that has no separators, and may have mistakes."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TypeAlias

from boardsvc.core.refusal import Oversized, Refusal
from boardsvc.core.text.json import MAX_NESTING, JSONObject, decode_json

MAX_MESSAGE = 16 * 1024

Frame: TypeAlias = JSONObject | Refusal

_BLANKS = b" \t\r\n\0\xef\xbb\xbf"  # the last three are a BOM, which may arrive in pieces
_BLANK = re.compile(b"[%s]*" % _BLANKS)
_NOISE = re.compile(rb"[^{\n]*")
# `(?>(?:X)*)` means `(?:X)*+`, which Debian 12's Python 3.11.2 matches wrongly.
_STRING = rb'"(?>(?:[^"\\]++|\\.)*)"'
# Only a message's own kind of bracket is counted, so that a wrong one inside cannot hold it open.
_UP_TO_BRACKET = {
    ord("{"): re.compile(rb'(?>(?:[^"{}]++|%s)*)' % _STRING, re.DOTALL),
    ord("["): re.compile(rb'(?>(?:[^"\[\]]++|%s)*)' % _STRING, re.DOTALL),
}
_JSON_TOKENS = re.compile(rb"(?>(?:[\s{}\[\],:0-9.eE+-]++|true|false|null|%s)*)" % _STRING)


def _object_pattern(depth: int) -> bytes:
    inner = b"|" + _object_pattern(depth - 1) if depth > 1 else b""
    return rb'\{(?>(?:[^"{}]++|%s%s)*)\}' % (_STRING, inner)


_OBJECT_START = re.compile(rb'\{\s*"')
_WHOLE_OBJECT = re.compile(_object_pattern(MAX_NESTING))
# Each brace may begin a scan to the end, which would be quadratic.
_MOST_SEARCHED = 4 * MAX_MESSAGE


class Framer:
    """Bytes in, objects and refusals out. How the bytes were cut makes no difference.

    `on_lines` is called if a newline follows the first message.
    """

    def __init__(self, on_lines: Callable[[], None] = lambda: None) -> None:
        self._on_lines = on_lines
        self._buffer = bytearray()
        self._scanned = 0
        self._depth = 0
        self._frames = 0
        self._noise = b""  # how a line that is no JSON began, while the rest of it is skipped

    @property
    def unparsed(self) -> bytes:
        return self._noise or bytes(self._buffer)

    def feed(self, data: bytes) -> Iterable[Frame]:
        """Past the second, frames are found only as they are asked for: there may be hundreds."""
        frames: list[Frame] = []
        if not (self._buffer or self._noise) and (whole := _one_object(data)) is not None:
            self._frames += 1
            frames.append(whole)
            if self._frames > 1:
                return frames
            data = data[data.rindex(b"}") + 1 :]
        self._buffer += data
        found = self._find_frames()
        # A newline after the first must be seen before that is answered.
        return chain(frames, list(islice(found, 2)), found)

    def peek(self, waiting: bytes | bytearray) -> None:
        """Notice that newline in bytes that are yet to be fed."""
        if self._frames == 1 and not self.unparsed and b"\n" in waiting[: _end_of(_BLANK, waiting)]:
            self._on_lines()

    def flush(self) -> list[Frame]:
        """The client has gone silent: give up on an open object that will never close."""
        self._noise = b""
        pending = bytes(self._buffer)
        frames: list[Frame] = []
        heard = 0
        for start, end, request in _requests_within(pending):
            if pending[heard:start].strip(_BLANKS):
                frames.append(_left_open())
            frames.append(request)
            heard = end
        if not frames and _is_beyond_repair(pending):
            frames, heard = [_decode(pending)], len(pending)
        if not frames:
            return []
        self._frames += len(frames)
        self._consume(heard)
        return [*frames, *self.feed(b"")]

    def _find_frames(self) -> Iterator[Frame]:
        while (frame := self._next_frame()) is not None:
            self._frames += 1
            yield frame

    def _next_frame(self) -> Frame | None:
        if not self._depth:
            self._skip_to_message()
            if not self._buffer:
                return None
            if self._buffer[0] not in _UP_TO_BRACKET:
                self._noise = bytes(self._buffer[:1])
                return _not_an_object()
            self._depth = self._scanned = 1
        if self._scan_to_close():
            return _decode(self._consume(self._scanned))
        if len(self._buffer) > MAX_MESSAGE:
            self._consume(len(self._buffer))
            return Oversized(
                "too-large",
                f"a message is still open after {MAX_MESSAGE} bytes, which is the limit",
            )
        return None

    def _skip_to_message(self) -> None:
        if self._noise:
            self._consume(_end_of(_NOISE, self._buffer))
            if self._buffer:
                self._noise = b""
        blanks = self._consume(_end_of(_BLANK, self._buffer))
        if self._frames == 1 and b"\n" in blanks:
            self._on_lines()

    def _scan_to_close(self) -> bool:
        buffer = self._buffer
        up_to_bracket = _UP_TO_BRACKET[buffer[0]]
        limit = min(len(buffer), MAX_MESSAGE)
        while self._depth:
            self._scanned = _end_of(up_to_bracket, buffer, self._scanned, limit)
            if self._scanned == limit or buffer[self._scanned] == ord('"'):
                return False
            self._depth += 1 if buffer[self._scanned] == buffer[0] else -1
            self._scanned += 1
        return True

    def _consume(self, length: int) -> bytes:
        taken = bytes(self._buffer[:length])
        del self._buffer[:length]
        self._depth = self._scanned = 0
        return taken


def _end_of(
    pattern: re.Pattern[bytes], data: bytes | bytearray, start: int = 0, stop: int | None = None
) -> int:
    found = pattern.match(data, start, len(data) if stop is None else stop)
    return found.end() if found else start


def _one_object(data: bytes) -> JSONObject | None:
    """Nearly every read is one sound message, and decoding is far quicker than a scan."""
    if not data.startswith(b'{"') or len(data) > MAX_MESSAGE:
        return None
    frame = _decode(data)
    return None if isinstance(frame, Refusal) else frame


def _decode(message: bytes) -> Frame:
    try:
        value = decode_json(message)
    except Refusal as refusal:
        return refusal
    return value if isinstance(value, dict) else _not_an_object()


def _requests_within(pending: bytes) -> Iterator[tuple[int, int, JSONObject]]:
    """Whole objects that name an action. A tile in an unfinished `throw` is not one."""
    start, searched = 1, 0
    while searched < _MOST_SEARCHED and (brace := _OBJECT_START.search(pending, start)):
        found = _WHOLE_OBJECT.match(pending, brace.start())
        searched += (found.end() if found else len(pending)) - brace.start()
        frame = _decode(found[0]) if found and b'"action"' in found[0] else None
        if found and isinstance(frame, dict) and "action" in frame:
            yield found.start(), found.end(), frame
            start = found.end()
        else:
            start = brace.start() + 1


def _is_beyond_repair(pending: bytes) -> bool:
    """Whether this looks finished, yet no JSON begins so: a lost quotation mark does that."""
    text = pending.rstrip(_BLANKS)
    return text.endswith(b"}") and text[_end_of(_JSON_TOKENS, text) :][:1] not in (b"", b'"')


def _not_an_object() -> Refusal:
    return Refusal("malformed-json", "a message is a JSON object in UTF-8, so it begins with {")


def _left_open() -> Refusal:
    return Refusal(
        "malformed-json",
        "a message was still open when the next began; close its quotes and braces",
    )
