"""The spellings of the GUI wire. Lines are written and recorded in `table`."""

import re
from enum import StrEnum

_NUMBER_FIRST = b"ppo plv pin pex pbc pfk pdr pgt pdi ebo edi".split()
_EGG_LAID = re.compile(rb"\nenw (\d+) ")
_EGG_MATURED = re.compile(rb"\neht (\d+)")
_RITUAL = re.compile(rb"(\npic \d+ \d+ \d+)([ \d]*)")


class Dialect(StrEnum):
    TABLE = "table"
    BARE = "bare"
    HASH = "hash"
    FRENCH = "42"
    EPITECH_FRENCH = "epitech-french"

    @property
    def is_french(self) -> bool:
        return self in (Dialect.FRENCH, Dialect.EPITECH_FRENCH)

    @property
    def repeats_map(self) -> bool:
        """Whether its GUIs expect the whole map after a refill."""
        return self in (Dialect.TABLE, Dialect.BARE)

    def spell(self, lines: bytes) -> bytes:
        """Whole lines of the `table` dialect, in this one."""
        if self is Dialect.TABLE:
            return lines
        # Every pattern begins with a line feed, the one byte that no client's text can hold.
        text = b"\n" + lines
        if self in (Dialect.BARE, Dialect.EPITECH_FRENCH):
            return text.replace(b"\npnw #", b"\npnw ")[1:]
        for name in _NUMBER_FIRST:
            text = text.replace(b"\n%s " % name, b"\n%s #" % name)
        text = _EGG_LAID.sub(rb"\nenw #\1 #", text)
        text = _EGG_MATURED.sub(b"" if self is Dialect.HASH else rb"\neht #\1", text)
        return _RITUAL.sub(lambda pic: pic[1] + pic[2].replace(b" ", b" #"), text)[1:]
