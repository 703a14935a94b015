"""Run as a script, becomes the program that it is given, tied to the life of the server.

A well-behaved engine leaves when its input closes, but one that hangs would outlive a `kill -9`.
"""

import ctypes
import os
import signal
import sys

_PR_SET_PDEATHSIG = 1


def become(server_pid: int, program: str) -> None:
    # A process group of its own lets a wrapper script be killed together with its children.
    os.setpgid(0, 0)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != server_pid:
        return
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        os.execv(program, [program])
    except OSError as error:
        sys.exit(f"cannot run it: {error.strerror}")


if __name__ == "__main__":
    become(int(sys.argv[1]), sys.argv[2])
