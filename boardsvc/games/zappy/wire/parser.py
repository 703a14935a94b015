"""Cutting a client's bytes into lines, and the greeting that AIs and GUIs share."""

from collections.abc import Container
from typing import TypeAlias

from attrs import frozen

from boardsvc.core.lines import LineParser
from boardsvc.games.zappy.rules.commands import Command
from boardsvc.games.zappy.wire.dialect import Dialect
from boardsvc.games.zappy.wire.requests import Request
from boardsvc.games.zappy.wire.vocabulary import ENGLISH, FRENCH

MAX_LINE = 8192  # bytes before the line feed

GRAPHIC = "GRAPHIC"


@frozen
class Hello:
    """The answer to the greeting: a team's name, or GRAPHIC."""

    team: str

    def is_gui(self, dialect: Dialect, teams: Container[str] = ()) -> bool:
        """Some GUIs of the 42 school say GRAPHICAL."""
        if self.team == "GRAPHICAL":
            return dialect is Dialect.FRENCH and self.team not in teams
        return self.team == GRAPHIC


Message: TypeAlias = Hello | Command | Request


def greeting(dialect: Dialect) -> bytes:
    """What a GUI of that dialect waits for."""
    return (FRENCH if dialect.is_french else ENGLISH).greeting


def parse_hello(line: bytes, *, strict: bool = False) -> Hello:
    """The references take a CR for part of the name."""
    return Hello(line.strip(b" \t" if strict else None).decode(errors="replace"))


class ClientParser(LineParser[Message]):
    """Its `parse_line` is replaced once the client has said what it is."""

    optional_ending = b""  # whether a CR is forgiven depends on the variant

    def __init__(self) -> None:
        super().__init__(parse_hello, MAX_LINE)
