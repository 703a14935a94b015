"""Command lines, as this system's shell reads and writes them."""

import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Sequence


def split_command(line: str) -> list[str]:
    """The words of a command, or ValueError if a quote is left open."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split = True
    words.commenters = ""
    if sys.platform == "win32":
        words.escape = ""  # a backslash separates folders
    return list(words)


def join_command(words: Sequence[str]) -> str:
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def boardsvc_command() -> str:
    """What to type, in any folder of this machine, to run this installation's `boardsvc`."""
    script = shutil.which("boardsvc", path=sysconfig.get_path("scripts"))
    program, *arguments = [script] if script else [sys.executable, "-m", "boardsvc.cli"]
    if sys.platform == "win32" and " " in program:
        import win32api

        # PowerShell takes a quoted program for a string, so prefer the name that needs no quotes.
        program = win32api.GetShortPathName(program)
    return join_command([program, *arguments])
