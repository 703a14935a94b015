"""What the server made of a client's message, in words that need no Python to read."""

import dataclasses
import re
from collections.abc import Iterator, Mapping
from enum import Enum
from typing import Any

import attrs

_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])")


def in_words(command: object) -> str:
    """`Move(piece=1, cell=23)` is `move: piece 1, cell 23`. A tuple is several commands.

    A class with a `__str__` speaks for itself. A field with `repr=False` is never shown.
    """
    if type(command) is tuple:
        return "; ".join(map(in_words, command))
    if isinstance(command, type):  # of a command too large to keep
        return f"{_name(command)} (too long to show)"
    if isinstance(command, str) and not isinstance(command, Enum):
        return command
    if (fields := _fields(command)) is None:
        return _value(command)
    return f"{_name(type(command))}: {fields}" if fields else _name(type(command))


def _value(value: object) -> str:
    match value:
        case Enum():
            return value.name.lower().replace("_", " ")
        case None:
            return "none"
        case bool():
            return "yes" if value else "no"
        case bytes():
            return _value(value.decode(errors="backslashreplace"))
        case str():
            return f'"{value}"'
    if (fields := _fields(value)) is not None:
        return f"({fields})" if fields else _name(type(value))
    match value:
        case Mapping():
            pairs = (f"{in_words(key)} {_value(each)}" for key, each in value.items())
            return f"({', '.join(pairs)})"
        case list() | tuple() | set() | frozenset():
            return f"[{', '.join(map(_value, value))}]"
    kind = type(value)
    is_mute = kind.__str__ is object.__str__ and kind.__repr__ is object.__repr__
    return _name(kind) if is_mute else str(value)


def _fields(value: object) -> str | None:
    """Those that differ from their defaults. None if it is not made of fields."""
    kind = type(value)
    has_fields = attrs.has(kind) or dataclasses.is_dataclass(kind) or hasattr(kind, "_fields")
    if not has_fields or kind.__str__ is not object.__str__:
        return None
    return ", ".join(
        _field(name.replace("_", " "), each)
        for name, default in _shown(kind)
        if (each := getattr(value, name)) != default
    )


def _field(name: str, value: object) -> str:
    """A value's own kind is named where it says more, as in `move throw (tile 3)`."""
    kind, words = _name(type(value)), _value(value)
    says_more = words.startswith("(") and attrs.has(type(value)) and kind != name
    return f"{name} {kind} {words}" if says_more else f"{name} {words}"


def _shown(kind: type) -> Iterator[tuple[str, object]]:
    """Each field's name and default."""
    if attrs.has(kind):
        for field in attrs.fields(kind):
            if field.repr is True:
                factory: Any = getattr(field.default, "factory", None)
                is_plain = factory is None or field.default.takes_self
                yield field.name, field.default if is_plain else factory()
    elif dataclasses.is_dataclass(kind):
        yield from ((each.name, each.default) for each in dataclasses.fields(kind) if each.repr)
    else:
        defaults = getattr(kind, "_field_defaults", {})
        yield from ((name, defaults.get(name, ...)) for name in getattr(kind, "_fields", ()))


def _name(kind: type) -> str:
    return _WORD_START.sub(" ", kind.__name__).lower()
