"""What the `boardsvc` command does first, before anything imports Twisted's reactor."""

import io
import sys
from contextlib import suppress
from pathlib import PureWindowsPath


def prepare_process() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # What a terminal cannot show is escaped, as it is on stderr.
        sys.stdout.reconfigure(errors="backslashreplace")
    if sys.platform == "win32":
        _mend_filepath()
        _prepare_console()
    if "twisted.internet.reactor" not in sys.modules:
        _install_reactor()


def _install_reactor() -> None:
    """Twisted's default is epoll on Linux. Elsewhere it is select, which holds few connections."""
    if sys.platform == "win32":
        from twisted.internet import iocpreactor

        iocpreactor.install()
    elif sys.platform == "darwin":
        from twisted.internet import kqreactor

        kqreactor.install()


def _mend_filepath() -> None:
    """Twisted 26.10 forgets to import a name that it needs on Windows under Python 3.12."""
    from twisted.python import filepath

    vars(filepath).setdefault("PureWindowsPath", PureWindowsPath)


def _prepare_console() -> None:
    """Write the same bytes to a pipe or a file as on other systems, and colours to a console."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors=stream.errors, newline="\n")
    if sys.platform == "win32":
        import pywintypes
        import win32console

        virtual_terminal_processing = 4
        with suppress(pywintypes.error):  # there is no console
            console = win32console.GetStdHandle(win32console.STD_OUTPUT_HANDLE)
            console.SetConsoleMode(console.GetConsoleMode() | virtual_terminal_processing)
