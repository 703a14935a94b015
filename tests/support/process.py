"""The installed commands, run as real processes."""

import itertools
import os
import random
import re
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
from twisted.internet import reactor, task, threads

from tests.support.live import Endpoints

BIN = Path(sys.executable).parent
PORT_FLAGS = {
    "einstein": "--arduino-port",
    "zappy": "--zappy-port",
    "okey": "--okey-port",
    "http": "--http-port",
}
# Below the ports that a system hands out itself, one of which another process could get before a
# server has started on it. Each process that runs tests begins at a place of its own.
PORTS = range(10_000, 32_000)
_candidate_ports = itertools.islice(itertools.cycle(PORTS), random.randrange(len(PORTS)), None)


def run(program, *arguments, **options):
    """Run one of this environment's commands to its end, off the reactor."""
    command = [str(BIN / program), *map(str, arguments)]
    options = {"capture_output": True, "text": True, "timeout": 90, **options}
    return threads.deferToThread(subprocess.run, command, **options)


def free_ports(count):
    return list(itertools.islice(filter(_is_free, _candidate_ports), count))


def _is_free(port):
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return False
    return True


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


async def eventually(condition, seconds=60):
    """Wait for something in another process, which no Deferred can tell of."""
    deadline = reactor.seconds() + seconds
    while not (result := condition()):
        if reactor.seconds() > deadline:
            raise AssertionError(f"{condition} did not come true in {seconds} s")
        await task.deferLater(reactor, 0.02)
    return result


class Daemon(Endpoints):
    """`twistd boardsvc`, daemonised, on ports and a data folder that survive restarts."""

    def __init__(self, test, *arguments):
        super().__init__(test, dict(zip(PORT_FLAGS, free_ports(len(PORT_FLAGS)), strict=True)))
        self.folder = Path(test.mktemp()).absolute()
        self.folder.mkdir()
        self.data = self.folder / "data"
        self.arguments = [
            *("--interface", "127.0.0.1", "--data", self.data),
            *(part for kind, flag in PORT_FLAGS.items() for part in (flag, self.ports[kind])),
            *arguments,
        ]
        self.environment = dict(os.environ)
        self.process = None
        test.addCleanup(self.kill)

    @property
    def log(self):
        return "".join(path.read_text() for path in self.folder.glob("twistd.log*"))

    async def start(self):
        pidfile = self.folder / "twistd.pid"
        pidfile.unlink(missing_ok=True)  # in a container, a killed daemon may stay a zombie
        await self.run_twistd()
        self.process = psutil.Process(int(pidfile.read_text()))
        return self

    async def run_twistd(self):
        options = {"cwd": self.folder, "env": self.environment}
        started = await run("twistd", "boardsvc", *self.arguments, **options)
        assert started.returncode == 0, started.stderr

    async def kill(self, signal_number=None):
        """Signal the server alone, wait for its end, and give the children that it had."""
        if self.process is None or not is_alive(self.process):
            return []
        children = self.process.children(recursive=True)
        with suppress(ProcessLookupError):
            os.kill(self.process.pid, signal_number or signal.SIGKILL)
        # Its files close only when its last thread has gone.
        await eventually(lambda: not is_alive(self.process) and not _has_threads(self.process))
        return children

    def assert_no_traceback(self):
        self._test.assertIsNone(re.search("Traceback|Unhandled|#critical", self.log), self.log)


def _has_threads(process):
    try:
        return process.num_threads() > 1
    except psutil.NoSuchProcess:
        return False
