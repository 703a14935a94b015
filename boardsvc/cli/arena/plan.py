"""What the arena asks of the process that plays one game, and what it gets back."""

import os
import re
import shutil
from collections import Counter
from collections.abc import Sequence
from enum import StrEnum

from attrs import Factory, define, frozen

from boardsvc.core.flags import Settings
from boardsvc.core.interfaces.rows import MatchRow, StoredEvent
from boardsvc.core.system.commands import split_command

BUILTIN = "builtin"
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_FILLED_IN = ("host", "port", "team", "seed")
_SHELL_WORDS = {"|", "||", "&", "&&", ";", "<", ">", ">>", "2>", "2>&1"}


@frozen
class Entrant:
    team: str
    command: tuple[str, ...] | None  # None for the built-in bots

    @classmethod
    def parse(cls, text: str) -> "Entrant":
        team, _, line = (part.strip() for part in text.partition("="))
        if not team or not line:
            raise ValueError(f"must read NAME=COMMAND or NAME={BUILTIN}")
        if line == BUILTIN:
            return cls(team, None)
        try:
            program, *arguments = split_command(line)
        except ValueError:
            raise ValueError("must close its quotes") from None
        used = _PLACEHOLDER.findall(line)
        if unknown := [name for name in used if name not in _FILLED_IN]:
            raise ValueError(
                f"must use {{host}}, {{port}}, {{team}} or {{seed}} for {{{unknown[0]}}}"
            )
        if _SHELL_WORDS.intersection(arguments):
            raise ValueError("must be one command, as no shell runs it")
        found = shutil.which(os.path.expanduser(program))  # noqa: PTH111 - Path would drop a ./
        if found is None:
            raise ValueError("must begin with a program that exists and is executable")
        if "port" not in used:
            raise ValueError("must pass {port} on, since each game has its own")
        return cls(team, (found, *arguments))

    def filled_in(self, **values: object) -> list[str]:
        words = self.command or ()
        return [_PLACEHOLDER.sub(lambda name: str(values[name[1]]), word) for word in words]


@frozen
class Plan:
    number: int  # from 0
    seed: int
    world: Settings
    entrants: Sequence[Entrant]
    clients: int | None
    per_egg: bool
    max_ticks: int


class Ending(StrEnum):
    WON = "won"
    CAPPED = "capped"
    DIED_OUT = "died-out"


@define
class Tally:
    """What befell one team in one game."""

    players: int = 0
    reached: dict[int, int] = Factory(dict)  # each level, and the tick on which it first did
    gone: int = 0
    starved: int = 0
    crashes: int = 0
    last_crash: str | None = None
    refusals: Counter[str] = Factory(Counter)
    reasons: dict[str, str] = Factory(dict)  # an example of each code


@frozen
class Outcome:
    number: int
    seed: int
    ending: Ending
    winner: str | None
    ticks: int
    repeatable: bool
    teams: dict[str, Tally]
    row: MatchRow
    events: Sequence[StoredEvent]
