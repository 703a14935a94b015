"""What a board may say of itself, `name,Team 3,` and `key,SECRET,`, and how a key is hidden."""

import re

from attrs import field, frozen

from boardsvc.core.refusal import Refusal
from boardsvc.core.text.names import read_name

MAX_TEXT = 128

#: Unlike a token, a name or key keeps its spaces.
END_OF_TEXT = re.compile(rb"[,\r\n\0]")

_KEY = re.compile(rb"(key,)([^,\r\n\0]*)", re.IGNORECASE)


@frozen
class Name:
    text: str


@frozen
class Key:
    text: str = field(repr=False)


def read_text(word: bytes, raw: bytes) -> Name | Key | Refusal:
    """`word` is `name` or `key`."""
    if len(raw) > MAX_TEXT:
        return Refusal("long-token", f"the {word.decode()} is over {MAX_TEXT} bytes; skipped")
    try:
        text = raw.decode().strip()
        return Key(text) if word == b"key" else Name(read_name(text))
    except UnicodeDecodeError:
        return Refusal("not-utf-8", f"the {word.decode()} is not UTF-8; save the sketch as that")
    except Refusal as refusal:
        return refusal


class KeyMask:
    """Stars out each key in a stream, however it is cut."""

    def __init__(self) -> None:
        self._before = b""

    def mask(self, data: bytes) -> bytes:
        text = self._before + data
        if b"key," not in text.lower():
            self._before = text[-3:]
            return data
        keys = list(_KEY.finditer(text))
        self._before = b"key," if keys[-1].end() == len(text) else text[-3:]
        return _KEY.sub(lambda key: key[1] + b"*" * len(key[2]), text)[len(text) - len(data) :]
