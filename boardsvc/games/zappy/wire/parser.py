"""Cutting a client's bytes into lines, and the greeting that AIs and GUIs share."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from attrs import frozen

from boardsvc.core.refusal import Oversized, Refusal
from boardsvc.games.zappy.rules.commands import Command
from boardsvc.games.zappy.wire.requests import Request

MAX_LINE = 8192  # bytes before the line feed

WELCOME = b"WELCOME\n"
GRAPHIC = "GRAPHIC"


@frozen
class Hello:
    """The answer to WELCOME: a team's name, or GRAPHIC."""

    team: str


Message: TypeAlias = Hello | Command | Request


def parse_hello(line: bytes) -> Hello:
    return Hello(line.strip().decode("utf-8", "replace"))


class ClientParser:
    """Lines are parsed only as they are asked for, so `parse_line` may change between two."""

    def __init__(self) -> None:
        self.parse_line: Callable[[bytes], Message | Refusal] = parse_hello
        self.unparsed = b""
        self._overrun = False

    def feed(self, data: bytes) -> Iterator[Message | Refusal]:
        if self._overrun:
            return
        *lines, self.unparsed = (self.unparsed + data).split(b"\n")
        if len(self.unparsed) > MAX_LINE:
            lines.append(self.unparsed)
        for line in lines:
            if len(line) > MAX_LINE:
                self._overrun, self.unparsed = True, b""
                reason = f"a line is longer than {MAX_LINE:,} bytes; end each with a line feed"
                yield Oversized("line-too-long", reason)
                return
            yield self.parse_line(line.removesuffix(b"\r"))

    def flush(self) -> tuple[()]:
        """Silence ends no line."""
        return ()
