"""A command on the reactor whose output is piped to `head`."""

import os
import subprocess
import sys

from twisted.trial.unittest import SynchronousTestCase

PROGRAM = """
import sys
from twisted.internet.defer import Deferred
from boardsvc.cli import bridge, main

async def work(arguments, reactor):
    try:
        {}
        await Deferred()
    finally:
        print("cleaned up", file=sys.stderr)

bridge._bridge = work
main.main(["bridge", "device"])
"""


class BrokenPipeTests(SynchronousTestCase):
    if os.name != "posix":
        skip = "Windows reports a closed pipe as another error"

    def test_it_ends_quietly_wherever_it_prints(self):
        reading, writing = os.pipe()
        os.close(reading)
        self.addCleanup(os.close, writing)
        for prints in ("print(1, flush=True)", "reactor.callLater(0, print, 1, flush=True)"):
            command = [sys.executable, "-c", PROGRAM.format(prints)]
            ended = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, timeout=100)
            self.assertEqual((ended.returncode, ended.stderr), (0, b"cleaned up\n"))
