"""The name that a client or a player is shown by."""

import unicodedata

from boardsvc.core.refusal import Refusal, quote
from boardsvc.core.text import is_readable, without_joiners

MAX_NAME = 32


def read_name(text: str) -> str:
    """A name as it is stored and shown, or a Refusal."""
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if not is_readable(name) or (name and not without_joiners(name).strip()):
        raise Refusal("bad-name", f"the name {quote(name)} has a character that does not show")
    if len(name) > MAX_NAME:
        raise Refusal("bad-name", f"the name {quote(name)} is over {MAX_NAME} characters")
    return name
