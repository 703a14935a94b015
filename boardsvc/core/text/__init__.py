"""Text as people save and type it."""

from json import detect_encoding

# In a Turkish locale, `JOIN` lowers to a dotless i, and `join` rises to a dotted one.
_TURKISH_I = str.maketrans("\N{LATIN SMALL LETTER DOTLESS I}\u0130", "ii")


def decode(data: bytes, errors: str = "strict") -> str:
    """UTF-8, -16 or -32, with a byte order mark or without. May raise UnicodeDecodeError."""
    return data.decode(detect_encoding(data), errors)


def fold(word: str) -> str:
    """A word in the form in which it is compared, whatever its case and its writer's locale."""
    return word.translate(_TURKISH_I).lower()
