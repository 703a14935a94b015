"""A real HAProxy on loopback, running the example's own file."""

import re
import shutil
import socket
import subprocess
from pathlib import Path

from tests.support.checkout import ROOT
from tests.support.live import Endpoints
from tests.support.process import eventually, free_ports

PROGRAM = shutil.which("haproxy") or shutil.which("haproxy", path="/usr/sbin")
KINDS = {"5005": "einstein", "4242": "zappy", "7975": "okey", "8080": "http"}


class Balancer(Endpoints):
    def __init__(self, test, nodes):
        super().__init__(test, dict(zip(KINDS.values(), free_ports(len(KINDS)), strict=True)))
        text = (ROOT / "examples" / "cluster" / "haproxy.cfg").read_text()
        text = re.sub(r"bind :(\d+)", lambda m: f"bind 127.0.0.1:{self.ports[KINDS[m[1]]]}", text)
        text = re.sub(
            r"10\.0\.0\.(\d):(\d+)",
            lambda m: f"127.0.0.1:{nodes[int(m[1]) - 1].ports[KINDS[m[2]]]}",
            text.replace("maxconn 9000", "maxconn 200"),
        )
        hosts = re.findall(r"^ *(?:bind|server \w+) (\S*):", text, re.MULTILINE)
        assert set(hosts) == {"127.0.0.1"}, hosts
        self._file = Path(test.mktemp())
        self._file.write_text(text)

    async def start(self):
        with self._file.with_suffix(".log").open("w") as log:
            process = subprocess.Popen([PROGRAM, "-db", "-f", self._file], stdout=log, stderr=log)
        self._test.addCleanup(process.wait)
        self._test.addCleanup(process.kill)
        await eventually(self._listens)
        return self

    def _listens(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.ports["http"])) == 0
