"""A real server in its own process, for tests that have no reactor, as a browser's cannot."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from tests.support.openapi import document
from tests.support.process import BIN, PORT_FLAGS, free_ports

TOKEN = "the-operator"
PATIENCE = 60


class Line:
    """A blocking TCP client."""

    def __init__(self, port):
        self._socket = socket.create_connection(("127.0.0.1", port), PATIENCE)
        self._unread = b""
        self.close = self._socket.close

    def send(self, text):
        self._socket.sendall(text.encode())

    def until(self, terminator):
        while terminator.encode() not in self._unread:
            if not (more := self._socket.recv(65536)):
                raise EOFError(self._unread)
            self._unread += more
        found, _, self._unread = self._unread.partition(terminator.encode())
        return found.decode()


class ServerCase(SynchronousTestCase):
    def serve(self, *flags, environment=None):
        self.ports = dict(zip(PORT_FLAGS, free_ports(len(PORT_FLAGS)), strict=True))
        self.url = f"http://127.0.0.1:{self.ports['http']}/"
        self._folder = tempfile.mkdtemp()
        self._environment = {**os.environ, "BOARDSVC_OPERATOR_TOKEN": TOKEN, **(environment or {})}
        self._flags = [
            *("--interface", "127.0.0.1", "--seed", "1", "--chess-engine", "builtin"),
            *(f"{flag}={self.ports[kind]}" for kind, flag in PORT_FLAGS.items()),
            *flags,
        ]
        self.addCleanup(shutil.rmtree, self._folder)
        self.addCleanup(self.kill_server)
        self.start_server()

    def start_server(self):
        command = [BIN / "twistd", "-n", "--pidfile=", "--logfile=log", "boardsvc", *self._flags]
        self._server = subprocess.Popen(
            command, cwd=self._folder, env=self._environment, stderr=subprocess.DEVNULL
        )
        deadline = time.monotonic() + PATIENCE
        while self._server.poll() is None and time.monotonic() < deadline:
            with suppress(OSError):
                return self.http("healthz")
            time.sleep(0.05)
        raise AssertionError(f"the server did not start: {self.log}")

    @property
    def log(self):
        return "".join(path.read_text() for path in Path(self._folder).glob("log"))

    def kill_server(self):
        self._server.kill()
        self._server.wait()

    def http(self, path, body=None):
        return json.loads(self.fetch(path, None if body is None else json.dumps(body).encode()))

    def post_as_operator(self, path, body):
        data, headers = json.dumps(body).encode(), [("Authorization", f"Bearer {TOKEN}")]
        return json.loads(self.fetch(f"api/v1/operator/{path}", data, headers))

    def fetch(self, path, data=None, headers=()):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        opener.addheaders += headers
        with opener.open(self.url + path, data, PATIENCE) as response:
            body, method = response.read(), "GET" if data is None else "POST"
        document().check(method, path, response.status, response.headers["Content-Type"], body)
        return body

    def connect(self, kind):
        line = Line(self.ports[kind])
        self.addCleanup(line.close)
        return line

    def match_of(self, kind):
        return self.http(f"api/v1/matches?kind={kind}")["matches"][0]["id"]
