"""Signs that a client was written for another server, each with the flag that it needs."""

import re
from collections.abc import Iterator
from functools import lru_cache

from twisted.internet.defer import Deferred

from boardsvc.core.connection.inspector import Trace
from boardsvc.core.refusal import quote
from boardsvc.games.zappy.protocol.gui import GUI
from boardsvc.games.zappy.rules.commands import Command, Invalid
from boardsvc.games.zappy.variants import DEFAULT, VARIANTS, Variant

JUST_AFTER = 2.0  # seconds

_REFERENCE = VARIANTS["newer"]
_TRY_A_REFERENCE = "test with --zappy-like older or --zappy-like newer"
# A name that only lacks its capital is a slip, and no sign of another language.
_ENGLISH = {name.lower() for name in DEFAULT.vocabulary.commands.values()}
_FOREIGN = {
    name: like
    for like in ("42", "42-english")
    for name in VARIANTS[like].vocabulary.commands.values()
    if name not in _ENGLISH
}
_NUMBERED = b"enw eht pnw pin plv ebo ppo pgt pdr pbc pex pfk edi pic pdi".split()


def check_hello(trace: Trace, variant: Variant, line: bytes) -> None:
    if variant is DEFAULT and line.endswith(b"\r"):
        reason = "both reference servers take the CR of a CRLF for part of the team's name"
        trace.warn("reference-refuses", f"{reason}; {_TRY_A_REFERENCE}")


def check_command(trace: Trace, variant: Variant, line: bytes, command: Command) -> None:
    if isinstance(command, Invalid):
        name = line.strip().partition(b" ")[0]
        if command.refusal.code == "unknown-command" and (like := _FOREIGN.get(name)):
            reason = f"{quote(name)} is a command of another Zappy; use --zappy-like {like}"
            trace.warn("other-variant", reason)
    elif variant is DEFAULT and isinstance(theirs := _REFERENCE.parser.parse(line), Invalid):
        reason = f"both reference servers answer `ko` here: {theirs.refusal.reason}"
        trace.warn("reference-refuses", f"{reason}; {_TRY_A_REFERENCE}")


class GUIInDoubt(GUI):
    """Nobody chose its dialect. One that cannot read it dies at its first line of some kind."""

    _unsent = frozenset(_NUMBERED)
    _first: tuple[float, bytes] | None = None

    def send(self, message: bytes) -> None:
        super().send(self._noted(message))

    def stream(self, chunks: Iterator[bytes]) -> Deferred[None]:
        return super().stream(map(self._noted, chunks))

    def hung_up(self) -> None:
        if self._first and self.connection.clock.seconds() - self._first[0] <= JUST_AFTER:
            self.connection.trace.warn(
                "gui-dialect",
                f"the GUI hung up just after {quote(self._first[1])}. If it could not read that, "
                "use --zappy-like newer or --zappy-dialect hash (`#` before every player's and "
                "egg's number), or --zappy-dialect table (`#` only in `pnw`)",
            )

    def _noted(self, lines: bytes) -> bytes:
        new = _kinds_in(lines, self._unsent)
        if new and (line := re.search(rb"\n((%s).*)" % b"|".join(new), b"\n" + lines)):
            self._unsent -= new
            self._first = self.connection.clock.seconds(), line[1]
        return lines


@lru_cache(maxsize=4)  # a whole audience is sent the same lines
def _kinds_in(lines: bytes, kinds: frozenset[bytes]) -> frozenset[bytes]:
    text = b"\n" + lines
    return frozenset(kind for kind in kinds if b"\n" + kind in text)
