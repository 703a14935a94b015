"""What every target shares."""

import re
from collections.abc import Callable
from itertools import pairwise
from random import Random

from attrs import frozen
from twisted.logger import LogLevel, formatEvent, globalLogPublisher

from boardsvc.core.refusal import Refusal

#: An input is steps with this between them. A step's first byte chooses who acts, and how.
STEP = b"\x1e"

AWKWARD = (
    STEP,
    *(b"\r\n", b"\0", b"\xef\xbb\xbf", b"\xff\xfe", b"\xed\xa0\x80", b"\\ud800", b"\\u0000"),
    *("²".encode(), "٣".encode(), "İ".encode(), "\N{LINE SEPARATOR}".encode()),
    *(b"-1", b"1e999", b"1e30", b"0.5", b"9" * 19, b"9" * 20, b"nan", b"inf"),
    *(b"null", b"true", b"[]", b"{}", b'""', b"[" * 17, b"]" * 17),
)
VALUES = (
    *(b"null", b"true", b"[]", b"{}", b"[1]", b'["a"]', b'{"a":1}', b"0", b"-1", b"0.5", b"1e308"),
    *(b"nan", b"9" * 9, b"9" * 19, b"9" * 20),
    *(b'"%s"' % text for text in (b"", b" ", b"a", b"nan", b"9" * 9, b"\\u0000", b"\\u001b")),
)
_VALUE = re.compile(rb'[:=,\[](?=("[^"]*"|\{[^{}]*\}|\[[^\[\]]*\]|[\w.+-]+))')


@frozen
class Target:
    check: Callable[[bytes], None]
    seeds: tuple[bytes, ...]
    #: For a parser alone: its modules, classes and functions, which guide the fuzzer.
    parts: tuple[object, ...] = ()
    #: A slower check, which a fuzzer makes of only some inputs.
    thorough_check: Callable[[bytes], None] | None = None
    longest: int = 2048
    #: Whether it runs far more than its parts, so that it gets a time and not a count of inputs.
    slow: bool = False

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


def with_another_value(data, random):
    """One value of its JSON, TOML, XML or form is replaced whole. None if it has no value."""
    if not (places := [each.span(1) for each in _VALUE.finditer(data)]):
        return None
    start, end = random.choice(places)
    return data[:start] + random.choice(VALUES) + data[end:]


def lines_of(text):
    """Seeds, one to a line. Each may have escapes, as in a Python string."""
    lines = (line.strip().encode() for line in text.strip().split("\n"))
    return tuple(line.decode("unicode_escape").encode("latin-1") for line in lines)


def assert_plain(refusal):
    """A reason goes into a header, a log and a terminal."""
    assert refusal.reason and refusal.reason.isprintable(), repr(refusal.reason)


def parsed(parser, pieces):
    return [*(each for piece in pieces for each in parser.feed(piece)), *parser.flush()]


def cut_up(data):
    cuts = [*range(0, len(data), max(1, len(data) // 7)), len(data)]
    return [data[start:end] for start, end in pairwise(cuts)]


def assert_cuts_make_no_difference(make_parser, data):
    assert repr(parsed(make_parser(), [data])) == repr(parsed(make_parser(), cut_up(data)))


def unless_refused(read, *arguments, **options):
    """What `read` gives, or None if it refuses in plain words."""
    try:
        return read(*arguments, **options)
    except Refusal as refusal:
        assert_plain(refusal)
        return None


def saved_by_notepad(data):
    """None unless it is ASCII with bare line feeds."""
    if not data.isascii() or b"\0" in data or b"\r" in data:
        return None
    encoding = Random(data).choice(["utf-8-sig", "utf-16", "utf-32"])
    return data.decode().replace("\n", "\r\n").encode(encoding)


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
