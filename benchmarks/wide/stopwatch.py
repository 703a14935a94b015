"""Times a user's steps: requests, commands and the console's pages."""

import os
import time
from contextlib import contextmanager, suppress
from functools import cached_property
from subprocess import DEVNULL, PIPE, STDOUT, run

import psutil
from attrs import frozen
from playwright.sync_api import sync_playwright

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
    cpu: float  # of the server, PostgreSQL, the client and any command, but not of the browser


def boardsvc(*arguments):
    return [str(BIN / "boardsvc"), *map(str, arguments)]


def run_command(*arguments):
    ended = run(boardsvc(*arguments), stdin=DEVNULL, capture_output=True, text=True)
    if ended.returncode:
        raise RuntimeError(f"boardsvc {arguments[0]} failed:\n{ended.stdout}{ended.stderr}")
    return ended.stdout


class Stopwatch:
    def __init__(self, stack):
        self._stack = stack
        self.timings = {}
        #: The scene's server, whose CPU time is counted.
        self.server = None
        #: Any others whose CPU time is counted.
        self.processes = []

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
        with self(feature, "command", grows):
            run_command(*arguments)

    @contextmanager
    def running(self, *arguments):
        """A command that goes on until it is stopped. It gives `until(text)`, which reads it."""
        pipes = {"stdin": DEVNULL, "stdout": PIPE, "stderr": STDOUT}

        def until(text):
            for line in process.stdout:
                if text in line:
                    return
            raise RuntimeError(f"boardsvc {arguments[0]} ended before it said {text!r}")

        with psutil.Popen(boardsvc(*arguments), text=True, **pipes) as process:
            self.processes.append(process)
            try:
                yield until
            finally:
                process.terminate()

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
        started = [*self.processes, *([self.server.process] if self.server else [])]
        return sum(os.times()[:4]) + sum(map(_cpu_seconds, started))


def _cpu_seconds(process):
    """With its children. Once a process has been waited for, its time is its parent's."""
    with suppress(psutil.NoSuchProcess):
        return sum(process.cpu_times()[:4]) + sum(map(_cpu_seconds, process.children()))
    return 0
