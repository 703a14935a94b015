"""Times a user's steps: requests, commands and the console's pages."""

import os
import subprocess
import time
from contextlib import contextmanager
from functools import cached_property

from attrs import frozen
from playwright.sync_api import sync_playwright

from benchmarks.loads import cpu_seconds
from benchmarks.servers import TOKEN
from tests.console.harness import CHROMIUM
from tests.support.process import BIN

QUICK = 0.5  # a request that is quicker than this is timed again, several times
REPEATS = 5


@frozen
class Step:
    feature: str
    interface: str
    #: Whether the job itself is ten times as large, as an export is and a page of a list is not.
    grows: bool


@frozen
class Timing:
    seconds: float
    cpu: float  # of the server, the client and any command, but not of the browser


class Stopwatch:
    def __init__(self, stack):
        self._stack = stack
        self.timings = {}
        #: The scene's server, whose CPU time is counted.
        self.server = None

    @contextmanager
    def __call__(self, feature, interface, grows=True, times=1):
        cpu, began = self._cpu(), time.perf_counter()
        yield
        seconds, cpu = time.perf_counter() - began, self._cpu() - cpu
        self.timings[Step(feature, interface, grows)] = Timing(seconds / times, cpu / times)

    def get(self, feature, path, grows=True):
        with self(feature, "HTTP", grows):
            self.server.text(path)
        if self.timings[Step(feature, "HTTP", grows)].seconds < QUICK:
            with self(feature, "HTTP", grows, REPEATS):
                for _ in range(REPEATS):
                    self.server.text(path)

    def post(self, feature, path, body, grows=True):
        with self(feature, "HTTP", grows):
            return self.server.post(path, body)

    def command(self, feature, *arguments, grows=True):
        command = [BIN / "boardsvc", *map(str, arguments)]
        with self(feature, "command", grows):
            subprocess.run(command, check=True, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)

    def page(self, feature, path, shown, grows=True):
        """From a click in a console that is open, until something that matches `shown` is."""
        with self._browser.new_context() as context:
            page, url = context.new_page(), f"http://127.0.0.1:{self.server.ports['http']}/"
            page.goto(f"{url}#token={TOKEN}")
            page.locator(".top .tool").first.wait_for()
            page.goto(f"{url}#/me")
            with self(feature, "console", grows):
                page.goto(f"{url}#{path}")
                page.locator(shown).first.wait_for(timeout=120_000)

    @cached_property
    def _browser(self):
        playwright = self._stack.enter_context(sync_playwright())
        return self._stack.enter_context(playwright.chromium.launch(executable_path=CHROMIUM))

    def _cpu(self):
        running = self.server is not None and self.server.process.poll() is None
        return sum(os.times()[:4]) + (cpu_seconds(self.server.process) if running else 0)
