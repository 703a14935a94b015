"""The real server, as a process on free loopback ports, for as long as a `with` block lasts."""

import json
import os
import subprocess
import time
from http.client import HTTPConnection
from pathlib import Path
from typing import Any, Self

import psutil

from tests.support.process import BIN, PORT_FLAGS, free_ports


class Server:
    def __init__(self, *flags: object, checkout: Path | None = None) -> None:
        """`checkout` holds another version of boardsvc, which runs in place of this one."""
        self._environment = os.environ | ({"PYTHONPATH": str(checkout)} if checkout else {})
        self.ports = dict(zip(PORT_FLAGS, free_ports(len(PORT_FLAGS)), strict=True))
        ports = [part for kind, flag in PORT_FLAGS.items() for part in (flag, self.ports[kind])]
        twistd = [BIN / "twistd", "--nodaemon", "--pidfile=", "--logfile=/dev/null", "boardsvc"]
        self._command = [*twistd, "--interface", "127.0.0.1", *ports, *flags]
        self._http = HTTPConnection("127.0.0.1", self.ports["http"])

    def __enter__(self) -> Self:
        """Return once it has answered /healthz."""
        self.process = psutil.Popen(
            list(map(str, self._command)), stdin=subprocess.DEVNULL, env=self._environment
        )
        while self.process.poll() is None:
            try:
                self.get("/healthz")
                return self
            except ConnectionRefusedError:
                self._http.close()
                time.sleep(0.005)
        raise SystemExit("the server did not start")

    def __exit__(self, *error: object) -> None:
        self._http.close()
        self.process.terminate()
        self.process.wait()

    def get(self, path: str) -> Any:
        return json.loads(self.text(path))

    def text(self, path: str) -> str:
        self._http.request("GET", path)
        return self._http.getresponse().read().decode()
