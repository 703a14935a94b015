"""The ways in which a check can end."""

from enum import StrEnum

from attrs import frozen

MAX_SHOWN = 240  # characters of one line
EARLY_DEATH = "early death"  # a failure's cause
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


class Failure(Exception):
    """The server broke a rule."""

    #: On how many fresh servers in a row it must happen to be believed.
    attempts = 1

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
    """The server closed a connection, perhaps by crashing."""


class Disturbed(Exception):
    """The check could not be set up, through no fault of the server. It is tried again, slower."""


class Skipped(Exception):
    """This server does not allow the check."""


def shown(text: str) -> str:
    """A server's text, made short and safe for a terminal and for XML."""
    short = text if len(text) <= MAX_SHOWN else f"{text[:MAX_SHOWN]}... ({len(text):,} bytes)"
    return "".join(char if " " <= char <= "~" else ascii(char)[1:-1] for char in short)


def quoted(text: str) -> str:
    return f"`{shown(text)}`" if text else "an empty line"
