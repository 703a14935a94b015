"""Guessing which word a client meant, cheaply enough to do it for every bad line."""

from boardsvc.core.refusal import Refusal, quote


def unknown(kind: str, word: bytes, known: tuple[bytes, ...]) -> Refusal:
    """The refusal of a word that is not among the known ones of its kind."""
    # Most slips are in the case or the ending, so the longest shared beginning finds the word.
    for length in (4, 3, 2):
        beginning = word[:length].lower()
        likely = [name for name in known if name[:length].lower() == beginning]
        if len(likely) == 1:
            cure = f"did you mean `{likely[0].decode()}`?"
            break
    else:
        cure = f"the {kind}s are {b', '.join(known).decode()}"
    return Refusal(f"unknown-{kind}", f"unknown {kind} {quote(word)}; {cure}")
