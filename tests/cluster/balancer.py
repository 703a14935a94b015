"""A real HAProxy on loopback, running the example's own file."""

import csv
import re
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

from twisted.internet import reactor, task

from tests.support.checkout import ROOT
from tests.support.live import Endpoints
from tests.support.process import eventually, free_ports

PROGRAM = shutil.which("haproxy") or shutil.which("haproxy", path="/usr/sbin")
KINDS = {"5005": "einstein", "4242": "zappy", "7975": "okey", "8080": "http"}
# A first HAProxy waits 10 s to be taught its stick tables, and passes none on until then.
LEARNS_FOR = 12


class Balancer(Endpoints):
    def __init__(self, test, node_ports, gone_after="25s"):
        *ports, peer_port, self._stats_port = free_ports(len(KINDS) + 2)
        super().__init__(test, dict(zip(KINDS.values(), ports, strict=True)))
        text = (ROOT / "examples" / "cluster" / "haproxy.cfg").read_text()
        text = re.sub(r"bind :(\d+)", lambda m: f"bind 127.0.0.1:{self.ports[KINDS[m[1]]]}", text)
        text = re.sub(
            r"10\.0\.0\.(\d):(\d+)",
            lambda m: f"127.0.0.1:{node_ports[int(m[1]) - 1][KINDS[m[2]]]}",
            text.replace("maxconn 9000", "maxconn 200"),
        )
        text = text.replace(":7977", f":{peer_port}").replace("tcp-ut 25s", f"tcp-ut {gone_after}")
        text = text.replace("global\n", f"global\n    stats socket 127.0.0.1:{self._stats_port}\n")
        hosts = re.findall(r"^ *(?:bind|server \w+|peer \w+) (\S*):", text, re.MULTILINE)
        assert set(hosts) == {"127.0.0.1"}, hosts
        self._file = Path(test.mktemp())
        self._file.write_text(text)

    @property
    def log(self):
        return self._file.with_suffix(".log").read_text()

    def servers(self):
        """What HAProxy knows of each, by names such as `okey/node1`."""
        with socket.create_connection(("127.0.0.1", self._stats_port)) as stats:
            stats.sendall(b"show stat -1 4 -1\n")
            with stats.makefile() as lines:
                return {f"{row['# pxname']}/{row['svname']}": row for row in csv.DictReader(lines)}

    def finds(self, status, *names):
        return eventually(lambda: all(self.servers()[name]["status"] == status for name in names))

    async def start(self):
        self._launch()
        await eventually(self._listens)
        return self

    async def reload(self):
        await task.deferLater(reactor, max(0, self._launched + LEARNS_FOR - reactor.seconds()))
        self._launch("-sf", str(self._process.pid))
        await eventually(lambda: "Proxy einstein stopped" in self.log)
        await task.deferLater(reactor, 1)  # nothing tells when the stick table has been handed over

    @contextmanager
    def paused(self):
        self._process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._process.send_signal(signal.SIGCONT)

    def _launch(self, *options):
        self._launched = reactor.seconds()
        command = [PROGRAM, "-db", "-f", self._file, *options]
        with self._file.with_suffix(".log").open("a") as log:
            self._process = subprocess.Popen(command, stdout=log, stderr=log)
        self._test.addCleanup(self._process.wait)
        self._test.addCleanup(self._process.kill)

    def _listens(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.ports["http"])) == 0
