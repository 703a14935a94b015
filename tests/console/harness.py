"""A real server in its own process, and a real browser on its console."""

import json
import os
import shutil
import socket
import subprocess
import tempfile
import time
import urllib.request
from contextlib import suppress

from playwright.sync_api import expect, sync_playwright
from twisted.trial.unittest import SkipTest, SynchronousTestCase

from tests.support.process import BIN, PORT_FLAGS, free_ports

TOKEN = "the-operator"
PATIENCE = 60
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")

expect.set_options(timeout=PATIENCE * 1000)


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


class ConsoleCase(SynchronousTestCase):
    """Any error in a page's script, and any breach of its security policy, fails the test."""

    def serve(self, *flags, environment=None):
        if CHROMIUM is None:
            raise SkipTest("chromium is not installed")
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
        self._server = subprocess.Popen(command, cwd=self._folder, env=self._environment)
        deadline = time.monotonic() + PATIENCE
        while self._server.poll() is None and time.monotonic() < deadline:
            with suppress(OSError):
                return self.http("healthz")
            time.sleep(0.05)
        raise AssertionError("the server did not start")

    def kill_server(self):
        self._server.kill()
        self._server.wait()

    def http(self, path, body=None):
        data = None if body is None else json.dumps(body).encode()
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(self.url + path, data, PATIENCE) as response:
            return json.load(response)

    def connect(self, kind):
        line = Line(self.ports[kind])
        self.addCleanup(line.close)
        return line

    def match_of(self, kind):
        return self.http(f"api/v1/matches?kind={kind}")["matches"][0]["id"]

    def browse(self, path="/", operator=False, **options):
        playwright = sync_playwright().start()
        self.addCleanup(playwright.stop)
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        self.addCleanup(browser.close)
        page = browser.new_page(**{"viewport": {"width": 1280, "height": 900}, **options})
        page.set_default_timeout(PATIENCE * 1000)
        faults = []
        self.addCleanup(lambda: self.assertEqual(faults, []))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda said: "Policy" in said.text and faults.append(said.text))
        page.on("request", lambda sent: sent.url.startswith(self.url) or faults.append(sent.url))
        page.on("dialog", lambda dialog: dialog.accept())
        if operator:
            page.goto(f"{self.url}#token={TOKEN}")
            expect(page.get_by_role("button", name="Lock")).to_be_visible()
        page.goto(f"{self.url}#{path}")
        return page


def button(page, name):
    return page.get_by_role("button", name=name, exact=isinstance(name, str))
