"""A child process, of which the arena wants to know how it ended."""

from collections.abc import Sequence
from signal import Signals
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IProcessTransport
from twisted.internet.protocol import ProcessProtocol
from twisted.python.failure import Failure

from boardsvc.core.system.children import spawn_child

KEPT_ERRORS = 2000  # bytes


class Child(ProcessProtocol):
    """Its standard input stays open, and silent. Only a referee's output is kept."""

    transport: IProcessTransport

    def __init__(self, reactor: Any, command: Sequence[str], *, is_referee: bool = False) -> None:
        self.output = bytearray()
        #: Fires when it has exited, with what went wrong, if anything did.
        self.exited: Deferred[str | None] = Deferred()
        #: Fires when its output is all here too. A process that it forked can put that off.
        self.ended: Deferred[None] = Deferred()
        self._errors = b""
        self._clock = reactor
        self._is_referee = is_referee
        spawn_child(reactor, self, command, discard_output=not is_referee, cleans_up=is_referee)

    def outReceived(self, data: bytes) -> None:
        if self._is_referee:
            self.output += data

    def errReceived(self, data: bytes) -> None:
        self._errors = (self._errors + data)[-KEPT_ERRORS:]

    def processExited(self, reason: Failure) -> None:
        # In the next turn, so that its last words have been read.
        self._clock.callLater(0.01, lambda: self.exited.callback(self._fault(reason.value)))

    def processEnded(self, reason: Failure) -> None:
        self.ended.callback(None)

    def _fault(self, end: Any) -> str | None:
        if not (end.signal or end.exitCode):
            return None
        known = end.signal in set(Signals)
        how = f"signal {Signals(end.signal).name if known else end.signal}"
        last_line = self._errors.decode(errors="replace").strip().rpartition("\n")[2]
        words = "".join(filter(str.isprintable, last_line))[:200]
        return (how if end.signal else f"status {end.exitCode}") + (f": {words}" if words else "")
