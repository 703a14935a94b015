"""Cutting a client's bytes into lines, for a game whose wire has them."""

import re
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

from boardsvc.core.refusal import Oversized, Refusal

Command = TypeVar("Command")


class LineParser(Generic[Command]):
    """A line ends in LF or CRLF, and has at most `limit` bytes before the LF.

    `parse_line` returns or raises a Refusal for what it cannot read. Lines are parsed only as they
    are asked for, so it may be replaced between two.
    """

    optional_ending = b"\r"

    def __init__(self, parse_line: Callable[[bytes], Command | Refusal], limit: int = 1024) -> None:
        self.parse_line = parse_line
        self.unparsed = b""
        self._limit = limit
        self._overrun = False

    def feed(self, data: bytes) -> Iterator[Command | Refusal]:
        if self._overrun:
            return
        *lines, self.unparsed = (self.unparsed + data).split(b"\n")
        if len(self.unparsed) > self._limit:
            lines.append(self.unparsed)
        for line in lines:
            if len(line) > self._limit:
                self._overrun, self.unparsed = True, b""
                reason = f"a line is longer than {self._limit:,} bytes; end each with a line feed"
                yield Oversized("line-too-long", reason)
                return
            try:
                yield self.parse_line(line.removesuffix(self.optional_ending))
            except Refusal as refusal:
                yield refusal

    def flush(self) -> tuple[()]:
        """Silence ends no line."""
        return ()


class SecretMask:
    """Stars out all between `marker`, in any case, and the next of `ends`, however the stream is
    cut. With no marker it hides nothing."""

    def __init__(self, marker: bytes, ends: bytes = b"\r\n") -> None:
        self._marker = marker.lower()
        self._ends = ends
        self._before = b""

    def mask(self, data: bytes) -> bytes:
        marker, text = self._marker, self._before + data
        if not marker:
            return data
        self._before = text[-len(marker) :]
        if marker not in text.lower():
            return data
        pattern = re.compile(b"(?i)(%s)([^%s]*)" % (re.escape(marker), re.escape(self._ends)))
        if list(pattern.finditer(text))[-1].end() == len(text):
            self._before = marker
        return pattern.sub(lambda m: m[1] + b"*" * len(m[2]), text)[len(text) - len(data) :]
