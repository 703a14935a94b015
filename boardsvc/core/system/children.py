"""Child processes that die with this one, however it ends, and take their own children along."""

import ctypes
import os
import signal
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from enum import IntEnum
from pathlib import Path
from typing import Any

import psutil
from twisted.internet.protocol import ProcessProtocol

_DIE_WITH_PARENT = str(Path(__file__).with_name("die_with_parent.py"))
_PR_SET_CHILD_SUBREAPER = 36


class Priority(IntEnum):
    """How much nicer than its parent a child is."""

    SAME = 0
    LOWER = 5
    IDLE = 19


def spawn_child(
    reactor: Any,
    protocol: ProcessProtocol,
    command: Sequence[str],
    environment: Mapping[str, str] | None = None,
    *,
    priority: Priority = Priority.SAME,
    discard_output: bool = False,
    cleans_up: bool = False,
    folder: Path | None = None,
) -> "ProcessTree":
    """Start `command`, whose first word is a path, or raise OSError. Ctrl-C does not reach it.

    With `discard_output`, the protocol must still ignore what Windows delivers. A child that
    `cleans_up` gets SIGTERM, where there is one, instead of being killed when this process dies.
    """
    environment = dict(os.environ if environment is None else environment)
    path = folder and str(folder)
    if sys.platform == "win32":
        try:
            process = reactor.spawnProcess(protocol, command[0], command, environment, path)
        except OSError as error:  # Twisted passes pywin32's error as the only argument
            cause = error.strerror or getattr(error.args[0], "strerror", str(error))
            raise OSError(error.errno, cause) from None
        return ProcessTree(process.pid, priority)
    else:  # noqa: RET505 - mypy skips only the branch of another platform
        death = signal.SIGTERM if cleans_up else signal.SIGKILL
        numbers = [str(int(number)) for number in (os.getpid(), death, priority)]
        command = [sys.executable, "-I", "-S", _DIE_WITH_PARENT, *numbers, *command]
        with Path(os.devnull).open("wb") as nowhere:
            pipes = {0: "w", 1: nowhere.fileno() if discard_output else "r", 2: "r"}
            return ProcessTree(
                reactor.spawnProcess(
                    protocol, command[0], command, environment, path, childFDs=pipes
                )
            )


if sys.platform == "win32":
    import pywintypes
    import win32api
    import win32con
    import win32job
    import win32process

    _PRIORITY_CLASSES = {
        Priority.LOWER: win32process.BELOW_NORMAL_PRIORITY_CLASS,
        Priority.IDLE: win32process.IDLE_PRIORITY_CLASS,
    }

    class ProcessTree:
        """A job object. Windows kills its processes when the last handle to it is closed."""

        def __init__(self, pid: int, priority: Priority) -> None:
            create: Any = win32job.CreateJobObject  # its stub says that it returns nothing
            self._job = create(None, "")
            _living.add(self)  # or collecting this object would close the handle
            kind = win32job.JobObjectExtendedLimitInformation
            limits: Any = win32job.QueryInformationJobObject(self._job, kind)
            limits["BasicLimitInformation"]["LimitFlags"] = (
                win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            )
            win32job.SetInformationJobObject(self._job, kind, limits)
            with suppress(pywintypes.error):  # it has ended already
                process = win32api.OpenProcess(win32con.PROCESS_ALL_ACCESS, False, pid)
                win32job.AssignProcessToJobObject(self._job, process)
                if priority in _PRIORITY_CLASSES:
                    win32process.SetPriorityClass(process, _PRIORITY_CLASSES[priority])

        def kill(self) -> None:
            if self in _living:
                _living.remove(self)
                win32job.TerminateJobObject(self._job, 1)
                self._job.Close()

    _living: set[ProcessTree] = set()

    def _kill_descendants() -> None:
        # Not every child: one is the host of this process's console, and it would end with that.
        for tree in list(_living):
            tree.kill()

else:

    class ProcessTree:
        """A process group."""

        def __init__(self, process: Any) -> None:
            self._process = process
            self._group: int | None = process.pid

        def kill(self) -> None:
            """Kill the child and all that it started. Call it too once the child has exited."""
            group, self._group = self._group, None
            # The child first, since it has no group until the launcher has run.
            for send, target in ((os.kill, self._process.pid), (os.killpg, group)):
                if target is not None:
                    with suppress(ProcessLookupError, PermissionError):
                        send(target, signal.SIGKILL)

    def _kill_descendants() -> None:
        while descendants := psutil.Process().children(recursive=True):
            for process in descendants:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            psutil.wait_procs(descendants, timeout=0.1)


@contextmanager
def leaving_no_process() -> Iterator[None]:
    """Afterwards, kill every descendant: on Linux, even a daemon that has left its session."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    try:
        yield
    finally:
        _kill_descendants()
