"""Flags, declared once for the command line, the config file and `--help`."""

import math
from collections.abc import Callable, Mapping
from enum import StrEnum
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

from attrs import field, frozen

T = TypeVar("T")
Choice = TypeVar("Choice", bound=StrEnum)

MAX_SECONDS = 365 * 24 * 3600


class StartupError(Exception):
    """Why the server cannot start, as one line that names the flag or file at fault."""


@frozen
class Flag(Generic[T]):
    """`parse` turns the flag's text into its value, or raises ValueError("must be ...")."""

    name: str
    parse: Callable[[str], T]
    default: T
    help: str
    metavar: str | None = "VALUE"  # None for a switch

    def __str__(self) -> str:
        return f"--{self.name}"

    @property
    def described(self) -> str:
        if self.metavar is None or self.default in (None, ()):
            return self.help
        return f"{self.help} (default: {as_text(self.default)})"


@frozen
class Settings:
    """The value of every flag: what was given, else its default."""

    given: Mapping[str, Any] = field(factory=dict)

    def __getitem__(self, flag: Flag[T]) -> T:
        return cast(T, self.given.get(flag.name, flag.default))


def switch(name: str, help: str) -> Flag[bool]:
    """A flag that takes no value."""
    return Flag(name, on_or_off, False, help, metavar=None)


def choice(name: str, default: Choice, help: str) -> Flag[Choice]:
    """A flag whose value is a member of the same enum as `default`."""
    members = {member.value: member for member in type(default)}

    def parse(text: str) -> Choice:
        if text.lower() not in members:
            raise ValueError(f"must be one of {', '.join(members)}")
        return members[text.lower()]

    return Flag(name, parse, default, help, metavar="|".join(members))


def duration(name: str, default: float, help: str) -> Flag[float]:
    return Flag(name, seconds, default, help, metavar="SECONDS")


def number(name: str, default: int, help: str, *, low: int, high: int) -> Flag[int]:
    return Flag(name, whole_number(low, high), default, help, metavar="N")


def port(name: str, default: int, help: str) -> Flag[int | str | None]:
    """A port number, a Twisted endpoint string, or None for `off`."""
    return Flag(name, _port, default, help, metavar="PORT")


def as_text(value: object) -> str:
    """A value as it would be typed on the command line."""
    match value:
        case bool():
            return "on" if value else "off"
        case list() | tuple():
            return ",".join(map(as_text, value))
        case float():
            return f"{value:.15g}"
    return str(value)


def on_or_off(text: str) -> bool:
    if text.lower() in ("on", "true", "yes"):
        return True
    if text.lower() in ("off", "false", "no"):
        return False
    raise ValueError("must be on or off")


def path(text: str) -> Path:
    if not text or "\0" in text:
        raise ValueError("must be a path")
    try:
        return Path(text).expanduser().absolute()
    except RuntimeError:  # `~name` is the home of a user who may not exist
        raise ValueError("must be a path; begin one in your home folder with ~/") from None


def seconds(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 <= value <= MAX_SECONDS:
        raise ValueError("must be seconds, from 0 to a year, such as 0.5")
    return value


def whole_number(low: int, high: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        try:
            if low <= int(text) <= high:
                return int(text)
        except ValueError:
            pass
        raise ValueError(f"must be a whole number from {low} to {high}")

    return parse


def _port(text: str) -> int | str | None:
    if text.lower() in ("off", "false"):
        return None
    if ":" in text:
        return text
    try:
        return whole_number(0, 65535)(text)
    except ValueError:
        raise ValueError("must be a port from 0 to 65535, an endpoint string, or off") from None
