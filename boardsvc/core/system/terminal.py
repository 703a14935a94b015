"""The terminal that this process was started from."""

import signal
import sys
from pathlib import Path
from typing import TextIO


def open_terminal() -> TextIO | None:
    """The terminal itself, which no redirection turns into a log."""
    try:
        return Path("CONOUT$" if sys.platform == "win32" else "/dev/tty").open(
            "w", errors="backslashreplace"
        )
    except OSError:
        return None


def keep_running_in_background() -> None:
    """Or a process in the background of a shell would be stopped for reading its terminal."""
    if sys.platform != "win32":
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)
