"""Running a test with a real file system that is small enough to fill."""

import errno
import os
import shutil
import subprocess
import sys
from functools import wraps
from pathlib import Path

from twisted.internet.threads import deferToThread
from twisted.trial.unittest import SkipTest

UNSHARE = ("unshare", "--map-root-user", "--mount")
INSIDE = "BOARDSVC_TEST_SMALL_DISK"


class SmallDisk:
    def __init__(self, path, size):
        self.path = path
        self._filler = path / "filler"
        path.mkdir()
        subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={size}", "tmpfs", path], check=True)

    @property
    def free(self):
        return shutil.disk_usage(self.path).free

    def fill(self, leaving=0):
        with self._filler.open("ab", buffering=0) as filler:
            try:
                while not leaving or self.free > leaving:
                    filler.write(bytes(4096))
            except OSError as error:
                assert error.errno == errno.ENOSPC

    def empty(self):
        self._filler.unlink()

    def make_read_only(self):
        subprocess.run(["mount", "-o", "remount,ro,bind", self.path], check=True)


def with_small_disk(size):
    """The test runs in a process with mounts of its own, and is given a SmallDisk."""

    def decorate(method):
        @wraps(method)
        async def test(self):
            if os.environ.get(INSIDE):
                disk = SmallDisk(Path(self.mktemp()).absolute(), size)
                self.addCleanup(subprocess.run, ["umount", "--lazy", disk.path])
                return await method(self, disk)
            if not shutil.which("unshare") or _run("true").returncode:
                raise SkipTest("needs Linux's unshare and user namespaces")
            folder = Path(self.mktemp())
            folder.mkdir()
            path = os.pathsep.join(map(os.path.abspath, sys.path))
            environment = {**os.environ, INSIDE: "1", "PYTHONPATH": path}
            trial = (sys.executable, "-m", "twisted.trial", self.id())
            done = await deferToThread(_run, *trial, cwd=folder, env=environment)
            return self.assertIn("PASSED (successes=1)", done.stdout, done.stdout + done.stderr)

        return test

    return decorate


def _run(*command, **options):
    return subprocess.run([*UNSHARE, *command], capture_output=True, text=True, **options)
