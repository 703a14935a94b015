"""Somebody's program as a child process: how it ended, what it said last, and its use of CPU."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from signal import Signals
from typing import Any

import psutil
from attrs import frozen
from twisted.internet.defer import Deferred
from twisted.internet.protocol import ProcessProtocol
from twisted.python.failure import Failure

from boardsvc.core.system.children import spawn_child
from boardsvc.lab.common.backtrace import place_of_crash

KEPT_BYTES = 2000  # of each stream
LAST_LINES = 6
MAX_LINE = 200  # characters
LAST_WORDS_WITHIN = 0.02  # seconds: the news of an exit can overtake them

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
# How Python, Java, C#, Rust, C++, Go and Node.js tell of an error that nothing caught.
_UNCAUGHT = re.compile(
    r'^Traceback \(most|^\s+File ".*", line \d|^Exception in thread|Unhandled Exception'
    r"|panicked at|^terminate called|^panic: |^Node\.js v",
    re.MULTILINE | re.IGNORECASE,
)


@frozen
class Exit:
    status: int | None
    signal: str | None = None
    #: The end of its standard error or, if it wrote none, of its standard output.
    last_lines: tuple[str, ...] = ()
    #: Where in its source it crashed, if it left a backtrace.
    place: str = ""

    def __str__(self) -> str:
        return self.how + (f" (it said: {self.last_words})" if self.last_words else "")

    @property
    def how(self) -> str:
        return (
            f"was killed by {self.signal}" if self.signal else f"exited with status {self.status}"
        )

    @property
    def last_words(self) -> str:
        summary = [
            line for line in self.last_lines if line.startswith("SUMMARY: ")
        ]  # a sanitizer's
        return (summary or self.last_lines or ("",))[-1]

    @property
    def is_crash(self) -> bool:
        """As against an end that the program chose, with whatever status."""
        return bool(self.signal or (self.status and _UNCAUGHT.search("\n".join(self.last_lines))))


@frozen
class Usage:
    cpu_seconds: float
    #: Whether it is on a core or waiting for one, and so not asleep.
    runnable: bool


class Process(ProcessProtocol):
    """Its standard input stays open and silent, as a terminal's would."""

    transport: Any

    def __init__(self, reactor: Any, on_output: Callable[[bytes], object] = len) -> None:
        #: None while it runs.
        self.exit: Exit | None = None
        self.on_exit: Callable[[Exit], object] = str
        self._reactor = reactor
        self._on_output = on_output
        self._output = self._errors = b""
        self._exited: Deferred[None] = Deferred()

    def start(
        self, command: Sequence[str], folder: Path | None = None, *, discard_output: bool = False
    ) -> None:
        """Raises OSError. Standard error is never discarded."""
        # It is killed in the end, and Python would lose what it had buffered.
        environment = {"PYTHONUNBUFFERED": "1", **os.environ}
        self._tree = spawn_child(
            self._reactor, self, command, environment, folder=folder, discard_output=discard_output
        )

    async def stop(self) -> None:
        self._tree.kill()
        await self._exited
        self.transport.loseConnection()

    def usage(self) -> Usage:
        seconds, runnable = 0.0, False
        with suppress(psutil.Error):
            if self.transport.pid is not None:
                root = psutil.Process(self.transport.pid)
                for process in (root, *root.children(recursive=True)):
                    seconds += sum(process.cpu_times()[:2])
                    # Where there is no such state, every process is said to be running.
                    runnable |= psutil.LINUX and process.status() == psutil.STATUS_RUNNING
        return Usage(seconds, runnable)

    def outReceived(self, data: bytes) -> None:
        self._output = (self._output + data)[-KEPT_BYTES:]
        self._on_output(data)

    def errReceived(self, data: bytes) -> None:
        self._errors = (self._errors + data)[-KEPT_BYTES:]
        self._on_output(data)

    def processExited(self, reason: Failure) -> None:
        self._reactor.callLater(LAST_WORDS_WITHIN, self._ended, reason.value)

    def _ended(self, end: Any) -> None:
        self.exit = exit_of(end, self._errors.strip() or self._output)
        self.on_exit(self.exit)
        if not self._exited.called:  # else waiting for it was cancelled
            self._exited.callback(None)


def exit_of(end: Any, output: bytes) -> Exit:
    """`end` is Twisted's ProcessDone or ProcessTerminated."""
    number = end.signal
    name = Signals(number).name if number in set(Signals) else number and f"signal {number}"
    whole = plain_lines(output)
    lines = [line[:MAX_LINE] for line in whole if line.strip()]
    earlier, last = lines[:-LAST_LINES], lines[-LAST_LINES:]
    # A long backtrace must not push out the line that says what happened.
    telling = [line for line in earlier if line.startswith("SUMMARY: ") or _UNCAUGHT.search(line)]
    place = place_of_crash("\n".join(whole))
    return Exit(end.exitCode, name or None, (*telling[-1:], *last), place)


def plain_lines(output: bytes) -> list[str]:
    """With no control characters, which could drive the terminal that shows them."""
    text = _COLOUR.sub("", output.decode(errors="replace")).expandtabs(4)
    return ["".join(filter(str.isprintable, line)) for line in text.splitlines()]
