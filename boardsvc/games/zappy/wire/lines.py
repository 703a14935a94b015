"""Cutting a byte stream into lines, and the greeting that both kinds of client share."""

from collections.abc import Iterator

from boardsvc.core.refusal import Refusal

MAX_LINE = 8192  # bytes before the line feed

WELCOME = b"WELCOME\n"
GRAPHIC = "GRAPHIC"


class LineReader:
    def __init__(self) -> None:
        self._rest = b""

    def feed(self, data: bytes) -> Iterator[bytes]:
        """The lines that `data` completes, without their ends; an overlong one is a Refusal."""
        *lines, self._rest = (self._rest + data).split(b"\n")
        for line in lines:
            if len(line) > MAX_LINE:
                raise _too_long()
            yield line.removesuffix(b"\r")
        if len(self._rest) > MAX_LINE:
            raise _too_long()


def parse_team(line: bytes) -> str:
    """The answer to WELCOME: a team's name, or GRAPHIC."""
    return line.strip().decode("utf-8", "replace")


def _too_long() -> Refusal:
    return Refusal(
        "line-too-long", f"a line is longer than {MAX_LINE:,} bytes; end each with a line feed"
    )
