"""A request's flat keys. Unity sends every field, so `0`, `false` and `""` mean "not given"."""

import unicodedata

from boardsvc.core.refusal import Refusal, quote
from boardsvc.core.text import fold
from boardsvc.core.text.json import JSONObject
from boardsvc.games.okey.wire.tiles import read_integer

# TextMeshPro ends the text of an input field with the first.
_ZERO_WIDTH = dict.fromkeys(map(ord, "\N{ZERO WIDTH SPACE}\N{ZERO WIDTH NO-BREAK SPACE}"))
# These would turn round whatever a screen shows after them.
_DIRECTION_CONTROLS = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def given(message: JSONObject, key: str) -> object:
    return message.get(key) or None


def read_number(message: JSONObject, key: str, highest: int) -> int:
    number = read_integer(value := given(message, key) or 0)
    if number is None or not 0 <= number <= highest:
        raise Refusal(
            _code(key), f"{key} is {quote(str(value))}; use 1 to {highest}, or leave it out"
        )
    return number


def read_switch(message: JSONObject, key: str) -> bool:
    if (value := given(message, key)) is None:
        return False
    word = fold(str(value))
    if word not in ("true", "1", "false", "0"):
        raise Refusal(_code(key), f"{key} is {quote(str(value))}; use true or false")
    return word in ("true", "1")


def read_text(message: JSONObject, key: str, longest: int) -> str:
    """One line that other players will be shown."""
    value = given(message, key) or ""
    if not isinstance(value, str):
        raise Refusal(_code(key), f"{key} is {quote(str(value))}; send it as a string")
    text = unicodedata.normalize("NFC", " ".join(value.translate(_ZERO_WIDTH).split()))
    if len(text) > longest:
        raise Refusal(_code(key), f"{key} has {len(text)} characters; the limit is {longest}")
    for character in text:
        kind = unicodedata.category(character)
        if kind == "Cc" or unicodedata.bidirectional(character) in _DIRECTION_CONTROLS:
            raise Refusal(_code(key), f"{key} has the control character {quote(character)}")
    return text


def read_secret(message: JSONObject, key: str) -> str | None:
    """As a person may have typed or pasted it."""
    value = given(message, key) or ""
    if not isinstance(value, str):
        raise Refusal(_code(key), f"{key} is not a string; put it in quotation marks")
    return value.translate(_ZERO_WIDTH).strip() or None


def _code(key: str) -> str:
    return f"bad-{key.replace('_', '-')}"
