"""Cutting a client's bytes into lines, and the greeting that AIs and GUIs share."""

from typing import TypeAlias

from attrs import frozen

from boardsvc.core.lines import LineParser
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


class ClientParser(LineParser[Message]):
    """Its `parse_line` is replaced once the client has said what it is."""

    def __init__(self) -> None:
        super().__init__(parse_hello, MAX_LINE)
