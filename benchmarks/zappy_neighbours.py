"""What one bad Zappy client on a 500x500 map does to another game's reply time.

The other game is chess: a robot posts its standby every few milliseconds.
"""

import argparse
import http.client
import multiprocessing
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from benchmarks.zappy_servers import HOST, Server, free_port

TARGET = 0.050
FLAGS = [
    *("--zappy-width", 500, "--zappy-height", 500, "--zappy-freq", 10_000, "--zappy-no-hunger"),
    *("--arduino-port", "off", "--okey-port", "off", "--chess-engine", "builtin"),
]


def drain(client):
    with suppress(OSError):
        while client.recv(1 << 20):
            pass


def flood(name, line, *, reads=True):
    """Send `line` as fast as it is taken, and come back whenever the server hangs up."""

    def misbehave(server):
        while True:
            with suppress(OSError), server.connect(name) as client:
                if reads:
                    Thread(target=drain, args=(client,), daemon=True).start()
                while True:
                    client.sendall(line * (65536 // len(line)))

    return misbehave


def fork(server):
    """To the limit of eggs and past it, while asking for the snapshot that lists them all."""
    client = server.player("red")
    while True:
        for _ in range(100):
            client.sendall(b"Fork\n" * 10)
            replies = 0
            while replies < 10:
                replies += client.recv(100).count(b"\n")
        with server.connect("GRAPHIC") as gui:
            gui.recv(1)


def come_and_go(server):
    while True:
        with server.connect("GRAPHIC") as gui:
            gui.recv(1)


HABITS = {
    "asks for mct in a loop": flood("GRAPHIC", b"mct\n"),
    "asks for mct, never reads": flood("GRAPHIC", b"mct\n", reads=False),
    "floods GUI requests": flood("GRAPHIC", b"bct 1 1\n"),
    "joins as a GUI and drops": come_and_go,
    "floods commands": flood("red", b"Look\n"),
    "floods empty lines": flood("red", b"\n"),
    "floods, never reads": flood("red", b"Connect_nbr\n", reads=False),
    "floods 8 KiB broadcasts": flood("red", b"Broadcast %s\n" % (b"x" * 8000)),
    "forks without end": fork,
}


def reply_times(port, seconds):
    robot = http.client.HTTPConnection(HOST, port)
    times, end = [], time.monotonic() + seconds
    while (started := time.monotonic()) < end:
        robot.request("POST", "/api/robots/", b'{"sn": "R2D2"}')
        reply = robot.getresponse()
        reply.read()
        assert reply.status == 200, reply.status
        times.append(time.monotonic() - started)
        time.sleep(0.005)
    robot.close()
    return statistics.quantiles(times, n=100, method="inclusive")[-1], max(times)


def measure(habit, seconds):
    """Print one line; returns by how much the p99 rose."""
    port, http_port = free_port(), free_port()
    with TemporaryDirectory() as folder, Path(folder, "log").open("wb") as log:
        command = [Path(sys.executable).with_name("twistd"), "-n", "boardsvc", *FLAGS]
        command += ["--interface", HOST, "--zappy-port", port, "--http-port", http_port]
        with subprocess.Popen(list(map(str, command)), cwd=folder, stdout=log) as process:
            server = Server(process, port)
            client = multiprocessing.get_context("fork").Process(
                target=HABITS[habit], args=[server]
            )
            try:
                server.connect("GRAPHIC").close()
                calm, _ = reply_times(http_port, 2)
                memory = server.process.memory_info().rss
                client.start()
                p99, worst = reply_times(http_port, seconds)
                assert client.is_alive(), "the bad client failed"
                grown = (server.process.memory_info().rss - memory) / 2**20
            finally:
                if client.pid:
                    client.kill()
                process.kill()
        logged = Path(log.name).read_bytes()
    assert b"Traceback" not in logged, logged.decode()
    print(
        f"{habit:26} p99 {calm * 1e3:.1f} to {p99 * 1e3:.1f} ms, worst {worst * 1e3:.0f} ms; "
        f"memory {grown:+.0f} MiB, log {len(logged.splitlines())} lines",
        flush=True,
    )
    return p99 - calm


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--habit", action="append", choices=HABITS, help="default: all")
    parser.add_argument("--seconds", type=float, default=6)
    parser.add_argument("--fork-seconds", type=float, default=50, help="10,000 eggs take 42")
    options = parser.parse_args()

    missed = [
        habit
        for habit in options.habit or HABITS
        if measure(habit, options.fork_seconds if HABITS[habit] is fork else options.seconds)
        > TARGET
    ]
    return f"over {TARGET * 1e3:.0f} ms: {'; '.join(missed)}" if missed else None


if __name__ == "__main__":
    sys.exit(main())
