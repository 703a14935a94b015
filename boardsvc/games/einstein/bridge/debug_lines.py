"""Taking the lines that begin with `#` out of a stream of comma tokens."""

import re
from collections.abc import Callable

from boardsvc.core.text import escaped

MAX_SHOWN = 500  # bytes of one line

# The game's own text has no line ends, so a line also begins after an instruction. A name or a key
# may begin with anything.
_START = re.compile(rb"(?<=[,\r\n])(?<!name,)(?<!key,)#", re.IGNORECASE)
_CONTEXT = len(b"name,")


class DebugLines:
    def __init__(self, show: Callable[[str], None]) -> None:
        self._show = show
        self._before = b"\n"
        self._line: bytes | None = None

    def strip(self, data: bytes) -> bytes:
        """The rest of `data`. Each line is shown, without its `#`, once it has ended."""
        kept = bytearray()
        while data:
            if self._line is not None:
                part, ended, data = data.partition(b"\n")
                self._line = (self._line + part)[:MAX_SHOWN]
                if ended:
                    line, self._line, self._before = self._line, None, b"\n"
                    self._show(readable(line.rstrip(b"\r")))
            else:
                text, known = self._before + data, len(self._before)
                start = _START.search(text, known)
                kept += text[known : start.start()] if start else data
                self._line, data = (b"", text[start.end() :]) if start else (None, b"")
                self._before = text[-_CONTEXT:]
        return bytes(kept)


def readable(data: bytes) -> str:
    """With an escape for each character that could drive a terminal."""
    return escaped(data.decode(errors="backslashreplace"))
