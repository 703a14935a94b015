"""What a board may say of itself, `name,Team 3,` and `key,SECRET,`, and how a key is hidden."""

import re

from attrs import field, frozen

from boardsvc.core.lines import SecretMask
from boardsvc.core.refusal import Refusal
from boardsvc.core.text.names import read_name

MAX_TEXT = 128

#: Unlike a token, a name or key keeps its spaces.
END_OF_TEXT = re.compile(rb"[,\r\n\0]")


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


class KeyMask(SecretMask):
    def __init__(self) -> None:
        super().__init__(b"key,", b",\r\n\0")
