"""Run as a script on Linux or macOS, becomes a program that cannot outlive its parent.

Its arguments are the parent's id, the signal to get when that dies, a niceness, and the command.
"""

import ctypes
import os
import signal
import sys
import time

_PR_SET_PDEATHSIG = 1
_LOOK_EVERY = 0.25

if sys.platform != "win32":

    def become(parent: int, death: int, niceness: int, command: list[str]) -> None:
        # In a session of its own it gets no Ctrl-C, and can be killed together with its children.
        os.setsid()
        os.nice(niceness)
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, death)
        elif os.fork() == 0:
            _watch(parent, death)
        if os.getppid() != parent:
            return
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        try:
            os.execv(command[0], command)
        except OSError as error:
            sys.exit(f"cannot run it: {error.strerror}")

    def _watch(parent: int, death: int) -> None:
        """Only Linux signals a child when its parent dies. Elsewhere this process does."""
        os.closerange(0, 3)
        try:
            while True:
                os.kill(parent, 0)
                time.sleep(_LOOK_EVERY)
        finally:
            os.killpg(0, death)
            os._exit(0)

    if __name__ == "__main__":
        become(int(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]), sys.argv[4:])
