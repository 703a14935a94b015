"""Small servers to measure ours against. Each is a process, for as long as a `with` block lasts."""

import socket
import subprocess
import sys
from contextlib import contextmanager

import psutil

from benchmarks.players import HOST
from tests.support.checkout import ROOT

BACKLOG = 4096


@contextmanager
def flask():
    """Gives gunicorn's process and port."""
    gunicorn = ["gunicorn", "--workers=1", "--log-level=warning", "--no-control-socket"]
    with _serving(*gunicorn, "--bind=fd://{}", "benchmarks.peers.flask_chess:app") as peer:
        yield peer


@contextmanager
def bare(script_path):
    """Gives the process and port of a server that repeats a recorded game."""
    with _serving("benchmarks.peers.bare", script_path, "{}") as peer:
        yield peer


@contextmanager
def _serving(*arguments):
    with socket.create_server((HOST, 0), backlog=BACKLOG) as listener:
        command = [str(part).format(listener.fileno()) for part in arguments]
        process = psutil.Popen(
            [sys.executable, "-m", *command],
            stdin=subprocess.DEVNULL,
            pass_fds=[listener.fileno()],
            cwd=ROOT,
        )
        try:
            yield process, listener.getsockname()[1]
        finally:
            for each in (*process.children(recursive=True), process):
                each.kill()
            process.wait()
