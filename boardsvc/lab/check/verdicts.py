"""The ways in which a check can end."""

from collections.abc import Sequence
from enum import StrEnum

from attrs import frozen

from boardsvc.lab.common.process import Exit

MAX_SHOWN = 240  # characters of one line
# Causes of failures.
CRASH = "a crash after"
NO_START = "no start"
EARLY_DEATH = "early death"
STARVED = "a player starved before the check was set up"


class Verdict(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    WARN = "warn"
    SKIP = "skip"


@frozen
class Result:
    name: str
    verdict: Verdict
    rule: str
    expected: str = ""
    #: For a skipped check, why it was skipped.
    got: str = ""
    transcript: str = ""
    #: Failures with the same cause are reported once.
    cause: str = ""
    seconds: float = 0
    #: Whether a failure is of a kind that no busy machine can cause.
    certain: bool = False
    #: Whether it was skipped only because another check failed.
    blocked: bool = False
    #: Whether `--expect` lists it.
    known: bool = False


def has_new_failure(results: Sequence[Result]) -> bool:
    return any(result.verdict is Verdict.FAIL and not result.known for result in results)


class Failure(Exception):
    """The program under test broke a rule."""

    #: On how many fresh starts in a row it must happen to be believed.
    attempts = 1
    certain = False

    def __init__(self, expected: str, got: str, cause: str = "") -> None:
        super().__init__(expected, got)
        self.expected = expected
        self.got = got
        self.cause = cause


class Silence(Failure):
    """Nothing came in time, for which a busy machine could be to blame."""

    attempts = 2


class Unconfirmed(Failure):
    """Chance could explain it once: a refill may have landed on the very tile."""

    def __init__(self, expected: str, got: str, attempts: int = 4) -> None:
        super().__init__(expected, got)
        self.attempts = attempts


class HungUp(Failure):
    """The program closed a connection, perhaps by crashing."""


class Crash(Failure):
    """The program ended, and `culprit` is the kind of input that it had last."""

    def __init__(self, expected: str, got: str, culprit: str, exit: Exit | None) -> None:
        place = f" at {exit.place}" if exit and exit.place else ""
        super().__init__(expected, got, f"{CRASH} {culprit}{place}")
        # A machine that is short of memory sends SIGKILL.
        self.certain = exit is not None and exit.signal not in (None, "SIGKILL")


class Disturbed(Exception):
    """The check could not be set up, through no fault of the program. It is tried again."""


class Skipped(Exception):
    """This program does not allow the check."""


def shown(text: str) -> str:
    """A program's text, made short and safe for a terminal and for XML."""
    short = text if len(text) <= MAX_SHOWN else f"{text[:MAX_SHOWN]}... ({len(text):,} bytes)"
    return "".join(char if " " <= char <= "~" else ascii(char)[1:-1] for char in short)


def quoted(text: str) -> str:
    return f"`{shown(text)}`" if text else "an empty line"
