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

TOKEN = os.environ.setdefault("BOARDSVC_OPERATOR_TOKEN", "the-operator")


class Operator:
    """A client of the HTTP port, which fails on any refusal."""

    def __init__(self, port: int) -> None:
        self._http = HTTPConnection("127.0.0.1", port)

    def get(self, path: str) -> Any:
        return json.loads(self.text(path))

    def post(self, path: str, body: object) -> Any:
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        return json.loads(self.text(path, data))

    def text(self, path: str, body: bytes | None = None) -> str:
        headers = {"Authorization": f"Bearer {TOKEN}"}
        self._http.request("GET" if body is None else "POST", path, body, headers)
        reply = self._http.getresponse()
        text = reply.read().decode()
        if reply.status != 200:
            raise RuntimeError(f"{path}: {reply.status} {text}")
        return text


class Server(Operator):
    def __init__(self, *flags: object, checkout: Path | None = None) -> None:
        """`checkout` holds another version of boardsvc, which runs in place of this one."""
        self._environment = os.environ | ({"PYTHONPATH": str(checkout)} if checkout else {})
        self.ports = dict(zip(PORT_FLAGS, free_ports(len(PORT_FLAGS)), strict=True))
        ports = [part for kind, flag in PORT_FLAGS.items() for part in (flag, self.ports[kind])]
        twistd = [BIN / "twistd", "--nodaemon", "--pidfile=", "--logfile=/dev/null", "boardsvc"]
        self._command = [*twistd, "--interface", "127.0.0.1", *ports, *flags]
        super().__init__(self.ports["http"])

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
