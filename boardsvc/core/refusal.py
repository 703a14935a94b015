"""The one way in which anything says no to a client."""


class Refusal(Exception):
    """A message that was not carried out, and changed nothing.

    `code` is stable, for programs and metrics. `reason` is a sentence that tells the client's
    author what to change. Each wire shows as much of the two as its protocol can.
    """

    def __init__(self, code: str, reason: str) -> None:
        super().__init__(code, reason)
        self.code = code
        self.reason = reason

    def __str__(self) -> str:
        return self.reason


class Unavailable(Refusal):
    """The server is at fault or full, not the client: the same message may work later."""


class Oversized(Refusal):
    """A message past its size limit. The stream cannot be trusted after it, so it is closed."""


def quote(text: str | bytes, limit: int = 40) -> str:
    """A client's text as it may stand in a reason: short, in backticks, and with an escape for
    each character that would not show."""
    start = text[:limit]
    if isinstance(start, bytes):
        start = start.decode(errors="surrogateescape")
    shown = "".join(map(_visible, start))
    return f"`{shown}...`" if len(text) > limit else f"`{shown}`"


def _visible(character: str) -> str:
    if "\udc80" <= character <= "\udcff":  # a byte that is not UTF-8
        return f"\\x{ord(character) & 0xFF:02x}"
    return repr(character)[1:-1]
