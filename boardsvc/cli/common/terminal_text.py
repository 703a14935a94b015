"""Stored text on a terminal, where a client's bytes must not act as commands."""


def printable(text: str) -> str:
    """With an escape for each character that would not show, a line break among them."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)
