"""What the arena asks of the process that plays a game, and what it gets back."""

import pickle
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Any

from attrs import Factory, define, frozen

from boardsvc.core.flags import Settings
from boardsvc.lab.arena.hindsight import Lack
from boardsvc.lab.common.process import Exit
from boardsvc.lab.common.teams import Entrant


@frozen
class Plan:
    number: int  # from 0
    seed: int
    world: Settings
    entrants: Sequence[Entrant]  # in the order that they join
    clients: int | None
    per_egg: bool
    max_ticks: int
    #: Whether a team that does not join forfeits this game. If not, the others play without it.
    forfeits: bool


class Ending(StrEnum):
    WON = "won"
    CAPPED = "capped"
    DIED_OUT = "died-out"
    FORFEIT = "forfeit"


@define
class Tally:
    """What befell one team in one game."""

    players: int = 0
    absence: str | None = None  # why its client did not join
    reached: dict[int, int] = Factory(dict)  # each level, and the tick on which it first did
    gone: int = 0
    starved: int = 0
    crashes: int = 0
    last_crash: Exit | None = None
    ticks: Counter[str] = Factory(Counter)  # of all its players, by command
    food_taken: int = 0
    food_eaten: int = 0
    lack: Lack | None = None
    refusals: Counter[str] = Factory(Counter)
    reasons: dict[str, str] = Factory(dict)  # an example of each code
    #: The share of the game's time in which any of its players was idle, and the worst of those.
    #: Only under turbo.
    held_back: float | None = None
    held_back_by: dict[int, float] = Factory(dict)


@frozen
class Outcome:
    number: int
    seed: int
    ending: Ending
    winner: str | None
    ticks: int
    not_repeatable_because: str | None
    speedup: float | None
    teams: dict[str, Tally]
    #: The ids of its record: more than one if that outgrew a match.
    matches: Sequence[int]
    client_output: str
    log: Path | None = None  # where that has been written, if there was any


def to_line(message: object) -> bytes:
    return b64encode(pickle.dumps(message)) + b"\n"


def from_line(line: bytes | bytearray) -> Any:
    return pickle.loads(b64decode(line))
