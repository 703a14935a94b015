"""The teams that enter the arena, from `--team` or from a `--teams` file."""

import os
import re
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from boardsvc.core import flags
from boardsvc.core.flags.text_file import read_toml
from boardsvc.core.refusal import quote
from boardsvc.core.strategy import BotLevel
from boardsvc.core.system.commands import split_command

BUILTIN = "builtin"
MAX_CLIENTS = 10_000
TEAMS = flags.Flag[Path | None](
    "teams", flags.path, None, "TOML with a [[team]] for each: name, command, dir, clients", "FILE"
)

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_FILLED_IN = ("host", "port", "team", "seed")
_SHELL_WORDS = {"|", "||", "&", "&&", ";", "<", ">", ">>", "2>", "2>&1"}
_KEYS = {"name": str, "command": str, "dir": str, "clients": int}


@frozen
class Entrant:
    team: str
    command: tuple[str, ...] | None  # None for the built-in bots
    level: BotLevel | None = None  # theirs, if it is not that of `--bot-level`
    folder: Path | None = None
    clients: int | None = None

    @classmethod
    def parse(cls, text: str) -> "Entrant":
        team, _, line = (part.strip() for part in text.partition("="))
        if not team or not line:
            raise ValueError(f"must read NAME=COMMAND or NAME={BUILTIN}")
        return cls.playing(team, line)

    @classmethod
    def playing(cls, team: str, line: str, folder: Path | None = None) -> "Entrant":
        """Raises ValueError("must ...") about the command's line."""
        word, colon, level = line.lower().partition(":")
        if word != BUILTIN:
            return cls(team, _command(line, folder), folder=folder)
        if colon and level not in list(BotLevel):
            raise ValueError(f"must follow {BUILTIN}: with one of {', '.join(BotLevel)}")
        return cls(team, None, BotLevel(level) if colon else None)

    def filled_in(self, **values: object) -> list[str]:
        words = self.command or ()
        return [_PLACEHOLDER.sub(lambda name: str(values[name[1]]), word) for word in words]


def read_teams(path: Path) -> Iterator[Entrant]:
    """Raises StartupError."""
    match list(read_toml(path, TEAMS).items()):
        case [("team" | "teams", [_, *_] as tables)] if all(type(t) is dict for t in tables):
            pass
        case _:
            raise flags.StartupError(f"{TEAMS}: {path} must hold only tables headed [[team]]")
    for number, table in enumerate(tables, 1):
        try:
            yield _entrant(table, path.parent)
        except ValueError as error:
            raise flags.StartupError(
                f"{TEAMS}: {path}: [[team]] number {number}: {error}"
            ) from None


def _entrant(table: Mapping[str, Any], base: Path) -> Entrant:
    for key, value in table.items():
        if key not in _KEYS:
            raise ValueError(f"{quote(key)} is unknown; use {', '.join(_KEYS)}")
        if type(value) is not _KEYS[key]:
            raise ValueError(f"`{key}` must be {'a number' if key == 'clients' else 'a string'}")
    for key in ("name", "command"):
        if not table.get(key, "").strip():
            raise ValueError(f"`{key}` is missing")
    if not 1 <= table.get("clients", 1) <= MAX_CLIENTS:
        raise ValueError(f"`clients` must be from 1 to {MAX_CLIENTS}")
    folder = base / os.path.expanduser(table["dir"]) if "dir" in table else None  # noqa: PTH111
    if folder is not None and not folder.is_dir():
        raise ValueError(f"`dir` must be a folder, which {folder} is not")
    try:
        entrant = Entrant.playing(table["name"].strip(), table["command"].strip(), folder)
    except ValueError as error:
        raise ValueError(f"`command` {error}") from None
    return evolve(entrant, clients=table.get("clients"))


def _command(line: str, folder: Path | None) -> tuple[str, ...]:
    try:
        program, *arguments = split_command(line)
    except ValueError:
        raise ValueError("must close its quotes") from None
    used = _PLACEHOLDER.findall(line)
    if unknown := [name for name in used if name not in _FILLED_IN]:
        raise ValueError(f"must use {{host}}, {{port}}, {{team}} or {{seed}} for {{{unknown[0]}}}")
    if _SHELL_WORDS.intersection(arguments):
        raise ValueError("must be one command, as no shell runs it")
    program = os.path.expanduser(program)  # noqa: PTH111 - Path would drop a ./
    is_path = Path(program).name != program
    found = shutil.which(folder / program if folder and is_path else program)
    if found is None:
        raise ValueError("must begin with a program that exists and is executable")
    if "port" not in used:
        raise ValueError("must pass {port} on, since each game has its own")
    return str(Path(found).absolute()), *arguments
