"""The fields of a request's body, however it was encoded.

Small HTTP libraries set a wrong Content-Type or none, so only the bytes are looked at.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any
from urllib.parse import parse_qsl, unquote_to_bytes

import multipart  # type: ignore[import-untyped]

from boardsvc.core.refusal import Refusal, quote
from boardsvc.core.text import decode
from boardsvc.core.text.json import JSONObject, decode_json

MAX_FORM_FIELDS = 64
MAX_URL_ENCODED = 8 * 1024  # decoding is slow enough to hold other games up
#: What clients leave around a body: line ends, and the rest of a C string's buffer.
PADDING = " \t\r\n\0"

_PERCENT_ENCODED_JSON = re.compile(r"(%EF%BB%BF)?(%20|%0A|%0D|%09|\+)*%7B|\{[+%]", re.IGNORECASE)
_FORM = re.compile(r"[\w%\[\].-]+=", re.ASCII)
# cmd.exe keeps single quotes and drops double ones. PowerShell 5 drops both, and PowerShell 7
# keeps the backslashes that 5 needed.
_SHELL_QUOTED = re.compile(r"""'\s*\{|\{\s*(\w+\s*:|\\["\w])""")
_SECRET = re.compile(r"token|(?<!o)key|nonce|secret|csv", re.IGNORECASE)


class FormFields(dict[str, Any]):
    """The fields of a form. It has no types, so each is text, or a list if it came twice."""


def read_fields(body: bytes, keyed: bool = False) -> JSONObject:
    """A JSON object, plain or percent-encoded, or a form, URL-encoded or multipart.

    Reasons are logged, so none quotes a secret. Any part of a `keyed` client's body may be one.
    """
    text = decode(body, "replace").strip(PADDING)
    if not text:
        return {}
    if text.startswith("--"):
        return _collect(_multipart_fields(text))
    if _FORM.match(text):
        return _collect(_form_fields(_short(text)))
    source: bytes | str = body if "\ufffd" in text else text  # so that a bad byte is named
    if _PERCENT_ENCODED_JSON.match(text, 0, MAX_URL_ENCODED):
        # A form encoder that is handed JSON takes it for a field with an empty value.
        source = unquote_to_bytes(_short(text).removesuffix("=").replace("+", " "))
    elif _SHELL_QUOTED.match(text):
        raise _mangled_by_a_shell(text, keyed)
    fields = decode_json(source)
    if not isinstance(fields, dict):
        found = "not an object" if keyed or _SECRET.search(text) else quote(text)
        raise Refusal(
            "not-an-object", f'the body is {found}; send a JSON object: {{"name": value, ...}}'
        )
    return fields


def names_a_secret(body: bytes) -> bool:
    return bool(_SECRET.search(decode(body, "replace")))


def _mangled_by_a_shell(text: str, keyed: bool) -> Refusal:
    if secret := re.search(":" if keyed else _SECRET, text):
        text = f"{text[: secret.end()]}..."
    return Refusal(
        "malformed-json",
        f"the body arrived as {quote(text, 80)}, which is not JSON; a Windows shell changes the "
        "quotes in a command, so send form fields (-d name=value), which need no quoting",
    )


def _short(text: str) -> str:
    if len(text) > MAX_URL_ENCODED:
        reason = f"a URL-encoded body may have at most {MAX_URL_ENCODED} bytes; send JSON instead"
        raise Refusal("malformed-form", reason)
    return text


def _form_fields(text: str) -> list[tuple[str, str]]:
    try:
        return parse_qsl(text, max_num_fields=MAX_FORM_FIELDS)
    except ValueError:
        raise _too_many_fields() from None


def _multipart_fields(text: str) -> list[tuple[str, str]]:
    try:
        fields = list(_segments(text.encode().splitlines()))
    except multipart.ParserLimitReached:
        raise _too_many_fields() from None
    except multipart.MultipartError:
        fields = []
    if not fields:
        raise Refusal("malformed-form", "the multipart form has no whole field; send JSON instead")
    return fields


def _segments(lines: list[bytes]) -> Iterator[tuple[str, str]]:
    parser = multipart.PushMultipartParser(lines[0][2:], max_segment_count=MAX_FORM_FIELDS)
    name, value = "", b""
    # Forms that are written by hand often have bare line feeds, which the parser refuses.
    for event in parser.parse(b"\r\n".join([*lines, b""])):
        if isinstance(event, multipart.MultipartSegment):
            name, value = event.name, b""
        elif event is None:
            yield name, value.decode().strip()
        else:
            value += event


def _collect(pairs: Iterable[tuple[str, str]]) -> FormFields:
    values: dict[str, list[str]] = {}
    for name, value in pairs:
        values.setdefault(name.removesuffix("[]"), []).append(value)
    return FormFields(
        {name: each[0] if len(set(each)) == 1 else each for name, each in values.items()}
    )


def _too_many_fields() -> Refusal:
    return Refusal("malformed-form", f"a form may have at most {MAX_FORM_FIELDS} fields")
