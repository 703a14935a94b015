"""What a user might pick instead. Each is a process, for as long as a `with` block lasts.

Each gives that process and its port, which is on loopback.
"""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil

from benchmarks.players import HOST
from tests.support.checkout import ROOT
from tests.support.postgres import shared_postgres

BACKLOG = 4096
HERE = Path(__file__).parent


def flask():
    gunicorn = ["-m", "gunicorn", "--workers=1", "--log-level=warning", "--no-control-socket"]
    return _serving(sys.executable, *gunicorn, "--bind=fd://{}", "benchmarks.peers.flask_chess:app")


def colyseus(packages):
    """`packages` is the folder in which npm has installed it."""
    return _node(packages, "colyseus.cjs")


def boardgame_io(packages, stored=False):
    database = [shared_postgres().new_database()] if stored else []
    return _node(packages, "boardgame_io.cjs", *database)


def _node(packages, script, *arguments):
    environment = {"NODE_PATH": str(packages.resolve() / "node_modules"), "NODE_ENV": "production"}
    return _serving("node", HERE / script, "{}", *arguments, **environment)


@contextmanager
def _serving(*command, **environment):
    with socket.create_server((HOST, 0), backlog=BACKLOG) as listener:
        process = psutil.Popen(
            [str(part).format(listener.fileno()) for part in command],
            stdin=subprocess.DEVNULL,
            pass_fds=[listener.fileno()],
            cwd=ROOT,
            env=os.environ | environment,
        )
        try:
            yield process, listener.getsockname()[1]
        finally:
            for each in (*process.children(recursive=True), process):
                each.kill()
            process.wait()
