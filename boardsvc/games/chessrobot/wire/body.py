"""The fields of a request's body, however it was encoded.

Small HTTP libraries set a wrong Content-Type or none, so only the bytes are looked at.
"""

import re
from urllib.parse import parse_qsl, unquote_to_bytes

from boardsvc.core.jsontext import JSONObject, decode_json
from boardsvc.core.refusal import Refusal, quote

MAX_FORM_FIELDS = 64
MAX_URL_ENCODED = 8 * 1024  # decoding is slow enough to hold other games up

_PADDING = b" \t\r\n\0"
_BOM = b"\xef\xbb\xbf"
_PERCENT_ENCODED_JSON = re.compile(rb"(%EF%BB%BF)?(%20|%0A|%0D|%09|\+)*%7B|\{[+%]", re.IGNORECASE)
_SECRET = re.compile(rb"token|key|nonce", re.IGNORECASE)
_FORM = re.compile(rb"[\w%\[\].-]+=")


def read_fields(body: bytes, keyed: bool = False) -> JSONObject:
    """Reasons are logged, so none quotes a body that names a secret or is from a `keyed` robot."""
    text = body.removeprefix(_BOM).strip(_PADDING)
    if not text:
        return {}
    if _PERCENT_ENCODED_JSON.match(text, 0, MAX_URL_ENCODED):
        # A form encoder that is handed JSON takes it for a field with an empty value.
        text = unquote_to_bytes(_short(text).removesuffix(b"=").replace(b"+", b" "))
    elif text.startswith(b"--"):
        return _collect(_multipart_fields(text))
    elif _FORM.match(text):
        return _collect(_form_fields(_short(text)))
    elif b"\0" in text:
        text = body  # In UTF-16, what looks like padding is half of a character.
    fields = decode_json(text)
    if not isinstance(fields, dict):
        found = "not an object" if keyed or _SECRET.search(text) else quote(text)
        raise Refusal(
            "not-an-object", f'the body is {found}; send a JSON object, such as {{"sn": 1}}'
        )
    return fields


def _short(text: bytes) -> bytes:
    if len(text) > MAX_URL_ENCODED:
        reason = f"a URL-encoded body may have at most {MAX_URL_ENCODED} bytes; send JSON instead"
        raise Refusal("malformed-form", reason)
    return text


def _form_fields(text: bytes) -> list[tuple[str, str]]:
    try:
        return parse_qsl(text.decode(errors="replace"), max_num_fields=MAX_FORM_FIELDS)
    except ValueError:
        raise _too_many_fields() from None


def _multipart_fields(text: bytes) -> list[tuple[str, str]]:
    boundary = text.splitlines()[0]
    parts = text.split(boundary)[1:-1]
    if len(parts) > MAX_FORM_FIELDS:
        raise _too_many_fields()
    fields = [field for part in parts if (field := _multipart_field(part))]
    if not fields:
        raise Refusal("malformed-form", "the multipart form has no whole field; send JSON instead")
    return fields


def _multipart_field(part: bytes) -> tuple[str, str] | None:
    headers, *value = re.split(r"\r?\n\r?\n", part.decode(errors="replace"), maxsplit=1)
    name = re.search(r'[; ]name="?([\w\[\]]+)', headers)
    return (name[1], value[0].strip()) if name and value else None


def _collect(pairs: list[tuple[str, str]]) -> JSONObject:
    """A field that comes twice is a list, as it would be in JSON."""
    values: dict[str, list[str]] = {}
    for name, value in pairs:
        values.setdefault(name.removesuffix("[]"), []).append(value)
    return {name: each[0] if len(set(each)) == 1 else each for name, each in values.items()}


def _too_many_fields() -> Refusal:
    return Refusal("malformed-form", f"a form may have at most {MAX_FORM_FIELDS} fields")
