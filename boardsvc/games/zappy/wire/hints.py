"""Why a word was not understood, found cheaply enough to do it for every bad line."""

import re
import unicodedata

from boardsvc.core.refusal import Refusal, quote

_NOT_PLAIN = re.compile(r"[\0\r]|[^\0-\x7f]")
_HIDDEN = {
    "\0": "a NUL byte, as ends a C string; send strlen() bytes, not sizeof",
    "\r": "a carriage return; end each line with a line feed alone",
    "\ufeff": "a byte order mark; write UTF-8 without one",
}


def hidden_byte(text: str | bytes) -> str | None:
    """What a text "holds" that its author cannot see, if anything, and the cure."""
    if isinstance(text, bytes):
        text = text.decode(errors="replace")
    for found in _NOT_PLAIN.finditer(text[:100]):
        if (character := found[0]) in _HIDDEN:
            return f"holds {_HIDDEN[character]}"
        if not character.isprintable():
            name = unicodedata.name(character, "unnamed").lower()
            return f"holds the hidden character U+{ord(character):04X} ({name}); leave it out"
    return None


def unknown(kind: str, word: bytes, known: tuple[bytes, ...]) -> Refusal:
    """The refusal of a word that is not among the known ones of its kind."""
    hidden = hidden_byte(word)
    cure = f"it {hidden}" if hidden else _likely(kind, word, known)
    return Refusal(f"unknown-{kind}", f"unknown {kind} {quote(word)}; {cure}")


def _likely(kind: str, word: bytes, known: tuple[bytes, ...]) -> str:
    # Most slips are in the case or the ending, so the longest shared beginning finds the word.
    for length in (4, 3, 2):
        beginning = word[:length].lower()
        likely = [name for name in known if name[:length].lower() == beginning]
        if len(likely) == 1:
            return f"did you mean `{likely[0].decode()}`?"
    return f"the {kind}s are {b', '.join(known).decode()}"
