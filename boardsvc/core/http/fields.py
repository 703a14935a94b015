"""Reading a query or a body into a typed class, with msgspec, and saying what is wrong with it."""

import math
import re
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar, cast

import msgspec
from msgspec import inspect

from boardsvc.core import flags
from boardsvc.core.refusal import Refusal, quote
from boardsvc.core.text import fold

T = TypeVar("T")

_NAMED_FIELD = re.compile(r"Object (missing required|contains unknown) field `(.*)`", re.DOTALL)
_STEP = re.compile(r"\.([^.\[]+)|\[(\d+|\.\.\.)\]")


class Fields(msgspec.Struct):
    """A request's query or body. A subclass may add `forbid_unknown_fields=True`."""


def about(description: str) -> msgspec.Meta:
    """A field's line in the OpenAPI document, for `Annotated`."""
    return msgspec.Meta(description=description)


def between(low: float, high: float) -> msgspec.Meta:
    return msgspec.Meta(ge=low, le=high)


def convert(given: Mapping[str, Any], wanted: type[T], *, secret: bool = False) -> T:
    """Raises `missing-field`, `unknown-field` or `wrong-field`, which quotes nothing `secret`.

    A form has only text, so text is taken for a number, a switch or a choice.
    """
    shape = _shape(cast(Hashable, wanted))
    types = _fields(shape)
    values = {name: _as_typed(value, types.get(name)) for name, value in given.items()}
    try:
        read = msgspec.convert(values, wanted, strict=False)
    except msgspec.ValidationError as error:
        raise _explain(str(error), shape, given, secret) from None
    if (place := _beyond_json(read)) is not None:
        raise Refusal("wrong-field", f"{quote(place[1:])} is too large, or is not a number")
    return read


def _beyond_json(value: Any) -> str | None:
    """The place of a number that JSON cannot hold. Text can: `nan`, or twenty digits."""
    parts: Iterable[tuple[object, Any]]
    match value:
        case None | str():
            return None
        case int():
            return None if -(2**63) <= value < 2**64 else ""
        case float():
            return None if math.isfinite(value) else ""
        case msgspec.Struct():
            names = value.__struct_encode_fields__
            step, parts = ".{}", zip(names, msgspec.structs.astuple(value), strict=True)
        case list() | tuple():
            step, parts = "[{}]", enumerate(value)
        case dict():
            step, parts = "[...]", value.items()
        case _:
            return None
    for key, part in parts:
        if (place := _beyond_json(part)) is not None:
            return step.format(key) + place
    return None


@cache
def _shape(wanted: Any) -> inspect.Type:
    return inspect.type_info(wanted)


def _choices(shape: inspect.Type | None) -> list[inspect.Type]:
    """What a value may be, apart from null."""
    match shape:
        case inspect.Metadata():
            return _choices(shape.type)
        case inspect.UnionType():
            return [each for member in shape.types for each in _choices(member)]
        case None | inspect.NoneType():
            return []
    return [shape]


def _fields(shape: inspect.Type | None) -> dict[str, inspect.Type]:
    fields = (field for each in _choices(shape) for field in getattr(each, "fields", ()))
    return {field.encode_name: field.type for field in fields}


def _as_typed(value: Any, shape: inspect.Type | None) -> Any:
    """What flags take, and msgspec does not: `on`, `yes`, and a choice in any case."""
    match value, _choices(shape):
        case str(), [inspect.BoolType()]:
            with suppress(ValueError):
                return flags.on_or_off(value.strip())
        case str(), [inspect.EnumType() | inspect.LiteralType() as choice]:
            return {fold(str(each)): each for each in _members(choice)}.get(fold(value), value)
        case str(), [inspect.IntType() | inspect.FloatType()]:
            return value.strip()
    return value


def _members(choice: inspect.EnumType | inspect.LiteralType) -> list[Any]:
    if isinstance(choice, inspect.EnumType):
        return [member.value for member in choice.cls]
    return [*choice.values]


def _explain(error: str, whole: inspect.Type, value: Any, secret: bool) -> Refusal:
    """msgspec's message names Python's types and a JSONPath. A refusal says what to send."""
    problem, at, path = error.rpartition(" - at `$")
    if not at or ((named := _NAMED_FIELD.fullmatch(error)) and named[2] in value):
        problem, path = error, ""
    shape: inspect.Type | None = whole
    for name, index in _STEP.findall(path.removesuffix("`")):
        if name:
            shape, value = _fields(shape).get(name), _child(value, name)
        else:
            shape, value = _item(shape), _child(value, int(index) if index.isdigit() else None)
    place = path.removesuffix("`").lstrip(".")
    if named := _NAMED_FIELD.fullmatch(problem):
        known, name = _fields(shape), f"{place}.{named[2]}".lstrip(".")
        if named[1] == "contains unknown":
            shown = "a field" if secret else quote(name)
            return Refusal("unknown-field", f"{shown} is unknown; use {', '.join(known)}")
        kinds = _in_words(known.get(named[2]))
        return Refusal("missing-field", f"{quote(name)} is missing; it must be {kinds}")
    found = "" if secret or value is msgspec.UNSET else f", not {quote(_as_text(value))}"
    return Refusal("wrong-field", f"{quote(place)} must be {_in_words(shape)}{found}")


def _child(value: Any, key: str | int | None) -> Any:
    try:
        return value[key]
    except (LookupError, TypeError):
        return msgspec.UNSET


def _item(shape: inspect.Type | None) -> inspect.Type | None:
    items = (getattr(s, n, None) for s in _choices(shape) for n in ("item_type", "value_type"))
    return next(filter(None, items), None)


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


def _in_words(shape: inspect.Type | None) -> str:
    return " or ".join(map(_kind_in_words, _choices(shape))) or "something else"


def _kind_in_words(shape: inspect.Type) -> str:
    match shape:
        case inspect.BoolType():
            return "true or false"
        case inspect.IntType():
            return f"a whole number{_range(shape.ge, shape.le)}"
        case inspect.FloatType():
            return f"a number{_range(shape.ge, shape.le)}"
        case inspect.StrType():
            size = _range(shape.min_length, shape.max_length)
            return f"a string{size} characters long" if size else "a string"
        case inspect.EnumType() | inspect.LiteralType():
            return f"one of {', '.join(map(str, _members(shape)))}"
        case inspect.CollectionType():
            size = _range(shape.min_length, shape.max_length)
            return f"a list{size} items long" if size else "a list"
        case inspect.TupleType():
            return f"a list of {len(shape.item_types)} items"
    return "an object"


def _range(low: float | None, high: float | None) -> str:
    start = "" if low is None else f" from {low}"
    return start if high is None else f"{start} {'to' if start else 'up to'} {high}"
