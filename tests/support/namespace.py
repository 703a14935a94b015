"""Running a test in a network of its own, which no packet can leave."""

import os
import shutil
import subprocess
import sys
from functools import wraps
from pathlib import Path

from twisted.internet.threads import deferToThread
from twisted.trial.unittest import SkipTest

UNSHARE = ("unshare", "--map-root-user", "--net")
INSIDE = "BOARDSVC_TEST_NAMESPACE"


def ip(command):
    subprocess.run([_ip_program(), *command.split()], check=True)


def add_adapter(name, address):
    """An adapter whose cable leads nowhere. Multicast comes back to this machine all the same."""
    ip(f"link add {name} type veth peer name {name}-end")
    ip(f"address add {address}/24 dev {name}")
    for end in (name, f"{name}-end"):
        ip(f"link set {end} up")


def in_own_network(method):
    """The test runs in another process, which has loopback and no other adapter."""

    @wraps(method)
    async def test(self):
        if os.environ.get(INSIDE):
            assert len(Path("/proc/net/dev").read_text().splitlines()) == 3, "not a new namespace"
            ip("link set lo up")
            return await method(self)
        if not (shutil.which("unshare") and _ip_program()) or _run("true").returncode:
            raise SkipTest("needs Linux's unshare, user namespaces and iproute2")
        folder = Path(self.mktemp())
        folder.mkdir()
        path = os.pathsep.join(map(os.path.abspath, sys.path))
        environment = {**os.environ, INSIDE: "1", "PYTHONPATH": path}
        trial = (sys.executable, "-m", "twisted.trial", self.id())
        done = await deferToThread(_run, *trial, cwd=folder, env=environment)
        return self.assertIn("PASSED (successes=1)", done.stdout, done.stdout + done.stderr)

    return test


def _ip_program():
    return shutil.which("ip", path=f"{os.environ['PATH']}:/usr/sbin:/sbin")


def _run(*command, **options):
    return subprocess.run([*UNSHARE, *command], capture_output=True, text=True, **options)
