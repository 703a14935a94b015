"""The teams of a class, from a teams file or from the arena's `--team`."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from attrs import evolve, frozen

from boardsvc.core import flags
from boardsvc.core.flags.text_file import read_toml
from boardsvc.core.refusal import quote
from boardsvc.core.strategy import BotLevel
from boardsvc.lab.common.command import Command, MissingProgram

T = TypeVar("T")

BUILTIN = "builtin"
MAX_CLIENTS = 10_000
PLACEHOLDERS = ("host", "port", "team", "seed")
#: What a Zappy AI's command is given if it has no placeholder.
AI_ARGUMENTS = ("-p", "{port}", "-n", "{team}", "-h", "{host}")
TEAMS = flags.Flag[Path | None](
    "teams", flags.path, None, "TOML with a [[team]] for each: name, command, dir, clients", "FILE"
)

_KEYS = {"name": str, "command": str, "dir": str, "clients": int}
_KINDS = {str: "a string", int: "a number", float: "a number", list: "a list of strings"}


@frozen
class Entrant:
    team: str
    command: Command | None  # None for the built-in bots
    level: BotLevel | None = None  # theirs, if it is not that of `--bot-level`
    clients: int | None = None

    @classmethod
    def parse(cls, text: str) -> "Entrant":
        """Raises ValueError("must ...")."""
        team, _, line = (part.strip() for part in text.partition("="))
        if not team or not line:
            raise ValueError(f"must read NAME=COMMAND or NAME={BUILTIN}")
        entrant = cls.playing(team, line).for_the_arena()
        try:
            if entrant.command:
                entrant.command.program()
        except MissingProgram:
            raise ValueError("must begin with a program that exists and is executable") from None
        return entrant

    @classmethod
    def playing(cls, team: str, line: str, folder: Path | None = None) -> "Entrant":
        """Raises ValueError("must ...") about the command's line. Its program need not exist."""
        word, colon, level = line.lower().partition(":")
        if word != BUILTIN:
            return cls(team, Command.parse(line, folder))
        if colon and level not in list(BotLevel):
            raise ValueError(f"must follow {BUILTIN}: with one of {', '.join(BotLevel)}")
        return cls(team, None, BotLevel(level) if colon else None)

    def for_the_arena(self) -> "Entrant":
        """Raises ValueError("must ...")."""
        if self.command is None:
            return self
        command = self.command.or_with(AI_ARGUMENTS)
        command.require_placeholders(PLACEHOLDERS)
        return evolve(self, command=command)


class TeamsFile:
    """`[[team]]` tables, and the `[[check]]` tables of `boardsvc grade`. Raises StartupError."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._tables = read_toml(path, TEAMS)
        are_tables = all(
            type(tables) is list and all(type(table) is dict for table in tables)
            for tables in self._tables.values()
        )
        headings = self._tables.keys() - {"check"}
        if not are_tables or headings not in ({"team"}, {"teams"}):
            raise flags.StartupError(
                f"{TEAMS}: {path} must hold only tables headed [[team]], and perhaps [[check]]"
            )
        self._tables["team"] = self._tables[headings.pop()]

    def teams(
        self, finish: Callable[[Entrant], Entrant] = lambda entrant: entrant
    ) -> list[Entrant]:
        def read(table: Mapping[str, Any]) -> Entrant:
            for key in ("name", "command"):
                if not table.get(key, "").strip():
                    raise ValueError(f"`{key}` is missing")
            if not 1 <= table.get("clients", 1) <= MAX_CLIENTS:
                raise ValueError(f"`clients` must be from 1 to {MAX_CLIENTS}")
            named = os.path.expanduser(table.get("dir", ""))  # noqa: PTH111 - it may not exist
            folder = self.path.parent / named if "dir" in table else None
            try:
                entrant = finish(
                    Entrant.playing(table["name"].strip(), table["command"].strip(), folder)
                )
            except ValueError as error:
                raise ValueError(f"`command` {error}") from None
            return evolve(entrant, clients=table.get("clients"))

        return self.each("team", _KEYS, read)

    def each(
        self, heading: str, keys: Mapping[str, type], read: Callable[[Mapping[str, Any]], T]
    ) -> list[T]:
        """`read` may raise ValueError."""
        values = []
        for number, table in enumerate(self._tables.get(heading, ()), 1):
            try:
                _require_kinds(table, keys)
                values.append(read(table))
            except ValueError as error:
                place = f"{self.path}: [[{heading}]] number {number}"
                raise flags.StartupError(f"{TEAMS}: {place}: {error}") from None
        return values


def _require_kinds(table: Mapping[str, Any], keys: Mapping[str, type]) -> None:
    for key, value in table.items():
        if key not in keys:
            raise ValueError(f"{quote(key)} is unknown; use {', '.join(keys)}")
        fits = type(value) is keys[key] or (keys[key], type(value)) in ((float, int), (list, str))
        if not fits or (type(value) is list and not all(type(each) is str for each in value)):
            raise ValueError(f"`{key}` must be {_KINDS[keys[key]]}")
        if type(value) is str and "\0" in value:  # which no path or argument can hold
            raise ValueError(f"`{key}` must have no NUL character")
