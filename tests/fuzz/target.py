"""What every target shares."""

import re
from collections.abc import Callable
from itertools import pairwise

from attrs import frozen
from twisted.logger import LogLevel, formatEvent, globalLogPublisher

#: An input is steps with this between them. A step's first byte chooses who acts, and how.
STEP = b"\x1e"

AWKWARD = (
    STEP,
    *(b"\r\n", b"\0", b"\xef\xbb\xbf", b"\xff\xfe", b"\xed\xa0\x80", b"\\ud800", b"\\u0000"),
    *("²".encode(), "٣".encode(), "İ".encode(), "\N{LINE SEPARATOR}".encode()),
    *(b"-1", b"1e999", b"1e30", b"0.5", b"9" * 19, b"9" * 20, b"nan", b"inf"),
    *(b"null", b"true", b"[]", b"{}", b'""', b"[" * 17, b"]" * 17),
)


@frozen
class Target:
    check: Callable[[bytes], None]
    seeds: tuple[bytes, ...]
    #: For a parser alone: its modules, classes and functions, which guide the fuzzer.
    parts: tuple[object, ...] = ()
    #: A slower check, which a fuzzer makes of only some inputs.
    thorough_check: Callable[[bytes], None] | None = None
    longest: int = 2048

    @property
    def words(self):
        """What a fuzzer may splice in."""
        return sorted({*AWKWARD, *re.findall(rb"\$?[A-Za-z_-]{2,40}", b" ".join(self.seeds))})

    def run(self, data):
        """Both checks, during which nothing may be logged as an error."""
        errors = []

        def observe(event):
            if event["log_level"] in (LogLevel.error, LogLevel.critical):
                failure = event.get("log_failure")
                errors.append(failure.getTraceback() if failure else formatEvent(event))

        globalLogPublisher.addObserver(observe)
        try:
            self.check(data)
            if self.thorough_check is not None:
                self.thorough_check(data)
        finally:
            globalLogPublisher.removeObserver(observe)
        assert not errors, "\n".join(errors)


def lines_of(text):
    """Seeds, one to a line. Each may have escapes, as in a Python string."""
    lines = (line.strip().encode() for line in text.strip().split("\n"))
    return tuple(line.decode("unicode_escape").encode("latin-1") for line in lines)


def assert_plain(refusal):
    """A reason goes into a header, a log and a terminal."""
    assert refusal.reason and refusal.reason.isprintable(), repr(refusal.reason)


def parsed(parser, pieces):
    return [*(each for piece in pieces for each in parser.feed(piece)), *parser.flush()]


def assert_cuts_make_no_difference(make_parser, data):
    cuts = [*range(0, len(data), max(1, len(data) // 7)), len(data)]
    whole, cut = [data], [data[start:end] for start, end in pairwise(cuts)]
    assert repr(parsed(make_parser(), whole)) == repr(parsed(make_parser(), cut))


def script(*parts):
    return STEP.join(part.encode() if isinstance(part, str) else part for part in parts)


def steps(data, most=24):
    return [(step[0], step[1:]) for step in data.split(STEP, most) if step]


def fill(text, **values):
    """Put in, for `$NAME`, what no fuzzer could guess."""
    for name, value in values.items():
        text = text.replace(b"$" + name.encode(), str(value).encode())
    return text


def record_of(server):
    """All that is stored, and the state of each match in memory."""
    (stored,) = server.disk.sql("SELECT count(*) FROM events").fetchone()
    return stored, [(match.id, match.state) for match in server.registry]


def assert_all_can_leave(server, clients):
    for client in clients:
        client.hang_up()
    server.advance(1)
    assert not server.connections.open, server.connections.open
