"""No child or grandchild outlives its parent, on this system and by macOS's method."""

import sys

import psutil
from twisted.internet import defer, protocol, reactor
from twisted.trial.unittest import TestCase

from boardsvc.core.system import die_with_parent
from boardsvc.core.system.children import Priority, spawn_child
from tests.support.child import Child
from tests.support.process import eventually, is_alive

SLEEP = "import os, time; print(os.getpid(), flush=True); time.sleep(300)"
WRAPPER = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {SLEEP!r}])"
PARENT = f"""
import sys
from twisted.internet import protocol, reactor
from boardsvc.core.system.children import spawn_child

class Echo(protocol.ProcessProtocol):
    def outReceived(self, data):
        print(data.decode(), flush=True)

spawn_child(reactor, Echo(), [sys.executable, "-c", {SLEEP!r}])
reactor.run()
"""
LAUNCHER_AS_ON_MACOS = f"""
import ctypes, runpy, sys
sys.platform = "darwin"
runpy.run_path({die_with_parent.__file__!r}, run_name="__main__")
"""


class Listener(protocol.ProcessProtocol):
    def __init__(self):
        self.output, self.ended = b"", defer.Deferred()

    def outReceived(self, data):
        self.output += data

    def processEnded(self, reason):
        self.ended.callback(None)


class ChildTests(TestCase):
    async def spawn(self, script, **options):
        """The tree, and the process of it that sleeps."""
        listener = Listener()
        tree = spawn_child(reactor, listener, [sys.executable, "-c", script], **options)
        self.addCleanup(lambda: tree.kill() or listener.ended)
        await eventually(lambda: b"\n" in listener.output)
        return tree, psutil.Process(int(listener.output))

    async def sleeper_of(self, child):
        await child.says("\n")
        return psutil.Process(int(child.output))

    async def test_killing_a_wrapper_kills_what_it_started(self):
        tree, grandchild = await self.spawn(WRAPPER)
        tree.kill()
        await eventually(lambda: not is_alive(grandchild))

    async def test_child_dies_with_a_parent_that_is_killed(self):
        parent = Child(self, sys.executable, "-c", PARENT)
        child = await self.sleeper_of(parent)
        parent.kill()
        await eventually(lambda: not is_alive(child))

    async def test_idle_child_has_the_lowest_priority(self):
        _, child = await self.spawn(SLEEP, priority=Priority.IDLE)
        self.assertEqual(child.nice(), getattr(psutil, "IDLE_PRIORITY_CLASS", 19))

    if sys.platform != "win32":

        async def test_without_linuxs_signal_a_watcher_kills_the_tree(self):
            start = (
                "import os, subprocess, sys;"
                f"subprocess.run([sys.executable, '-c', {LAUNCHER_AS_ON_MACOS!r}, str(os.getpid()),"
                f"'9', '0', sys.executable, '-c', {WRAPPER!r}])"
            )
            parent = Child(self, sys.executable, "-c", start)
            grandchild = await self.sleeper_of(parent)
            tree = psutil.Process(parent.process.pid).children(recursive=True)
            self.assertEqual((len(tree), grandchild in tree), (3, True))
            parent.kill()
            await eventually(lambda: not any(map(is_alive, tree)))
