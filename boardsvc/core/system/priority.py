"""Letting other processes come first. Every worker imports this, so it imports little."""

import os
import sys


def lower_priority() -> None:
    if sys.platform == "win32":
        import win32process

        process = win32process.GetCurrentProcess()
        win32process.SetPriorityClass(process, win32process.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(5)
