"""A child process, of which the arena wants to know how it ended."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from signal import Signals
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IProcessTransport
from twisted.internet.protocol import ProcessProtocol
from twisted.python.failure import Failure

from boardsvc.core.system.children import spawn_child

KEPT_ERRORS = 2000  # bytes


class Child(ProcessProtocol):
    """Its standard input stays open, and silent."""

    transport: IProcessTransport

    def __init__(self, clock: Any, on_output: Callable[[bytes], object]) -> None:
        #: Fires when it has exited, with what went wrong, if anything did.
        self.exited: Deferred[str | None] = Deferred()
        #: Fires when its output is all here too. A process that it forked can put that off.
        self.ended: Deferred[None] = Deferred()
        self._errors = b""
        self._clock = clock
        self._on_output = on_output

    def outReceived(self, data: bytes) -> None:
        self._on_output(data)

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


class Client(Child):
    """An AI. Both of its streams are its output."""

    def start(self, reactor: Any, command: Sequence[str], folder: Path | None) -> None:
        # It is killed at the game's end, and Python would lose what it had buffered.
        environment = {"PYTHONUNBUFFERED": "1", **os.environ}
        spawn_child(reactor, self, command, environment, folder=folder)

    def errReceived(self, data: bytes) -> None:
        super().errReceived(data)
        self.outReceived(data)
