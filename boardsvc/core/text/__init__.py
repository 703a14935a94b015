"""Text as people save and type it."""

from json import detect_encoding

# In a Turkish locale, `JOIN` lowers to a dotless i, and `join` rises to a dotted one.
_TURKISH_I = str.maketrans("\N{LATIN SMALL LETTER DOTLESS I}\u0130", "ii")
# They do not show, but shape their neighbours: in Persian, Indic and Mongolian words, and in emoji.
_JOINERS = dict.fromkeys([0x180E, 0x200C, 0x200D, 0x2060, *range(0xE0020, 0xE0080)])
_FOLDED = _TURKISH_I | _JOINERS


def decode(data: bytes, errors: str = "strict") -> str:
    """UTF-8, -16 or -32, with a byte order mark or without. May raise UnicodeDecodeError."""
    return data.decode(detect_encoding(data), errors)


def fold(word: str) -> str:
    """A word in the form in which it is compared, whatever its case, joiners and locale."""
    return word.translate(_FOLDED).lower()


def without_joiners(text: str) -> str:
    return text.translate(_JOINERS)


def is_readable(text: str) -> bool:
    """Whether it has no character that hides, reorders or controls. Joiners do none of that."""
    return text.isprintable() or without_joiners(text).isprintable()


def escaped(text: str) -> str:
    """With an escape for each character that is not readable, and so fit for a terminal."""
    if is_readable(text):
        return text
    return "".join(each if is_readable(each) else repr(each)[1:-1] for each in text)
