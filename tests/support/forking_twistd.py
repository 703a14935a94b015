"""Runs `twistd` with this program's arguments once for each line that it reads, and prints its exit
status. The server's modules are imported only once, which is most of the time of a start."""

import gc
import os
import sys

from twisted.scripts import twistd

import boardsvc.service  # noqa: F401
from boardsvc.tap import ServerPlugin

ServerPlugin("boardsvc", "").options()  # imports the games
gc.freeze()
for _ in sys.stdin:
    if not os.fork():
        twistd.run()
        sys.exit()
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
