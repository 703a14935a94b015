"""JSON as it comes from clients: any common encoding in, bounded depth, compact UTF-8 out."""

from typing import Any, TypeAlias

import orjson

from boardsvc.core.refusal import Refusal
from boardsvc.core.text import decode

JSONObject: TypeAlias = dict[str, Any]

MAX_NESTING = 16


def encode_json(value: object) -> bytes:
    """A key that is a number or an enum becomes a string."""
    # A copy, as orjson's result holds 4 KiB however short it is, and limits count lengths.
    return memoryview(orjson.dumps(value, option=orjson.OPT_NON_STR_KEYS)).tobytes()


def decode_json(data: bytes | str) -> Any:
    """The value in `data`, or a Refusal coded `malformed-json` or `too-deep`."""
    try:
        text = data if isinstance(data, str) else decode(data)
        value = orjson.loads(text)
    except UnicodeDecodeError as error:
        raise Refusal(
            "malformed-json", f"the JSON is not {error.encoding.upper()} at byte {error.start}"
        ) from None
    except orjson.JSONDecodeError as error:
        raise Refusal(
            "malformed-json", f"the JSON is malformed at character {error.pos}: {error.msg}"
        ) from None
    openings = text.count("[") + text.count("{")
    if openings > MAX_NESTING:  # an object that opens as another closes adds no depth
        openings -= text.count("},{") + text.count("}, {")
    if openings > MAX_NESTING and _deeper_than(MAX_NESTING, value):
        raise Refusal("too-deep", f"the JSON is nested more than {MAX_NESTING} deep")
    return value


def _deeper_than(depth: int, value: object) -> bool:
    level: list[Any] = [value]
    for _ in range(depth):
        level = [
            child
            for each in level
            if type(each) in (dict, list)
            for child in (each.values() if type(each) is dict else each)
        ]
    return any(type(each) in (dict, list) for each in level)
