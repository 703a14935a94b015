"""How soon after its launch `boardsvc zappy` accepts a connection, and how soon it greets it."""

import argparse
import socket
import statistics
import subprocess
import sys
import time

from benchmarks.zappy_servers import BOARDSVC, HOST, add_reference_argument, free_port, read_lines

WORLD = ["-x", "10", "-y", "10", "-n", "A", "B", "-c", "6", "-f", "100"]
TARGET = 0.2  # seconds until a connection is accepted


def launch(program):
    """The seconds until a client is accepted, and until it is greeted."""
    port, began = free_port(), time.monotonic()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*program, "-p", str(port), *WORLD], **pipes) as server:
        try:
            while server.poll() is None:
                with socket.socket() as client:
                    if client.connect_ex((HOST, port)) == 0:
                        accepted = time.monotonic() - began
                        read_lines(client, 1)
                        return accepted, time.monotonic() - began
                time.sleep(0.002)
            sys.exit(f"{program[0]} exited with status {server.returncode}")
        finally:
            server.kill()


def report(name, program, runs):
    times = zip(*(launch(program) for _ in range(runs)), strict=True)
    accepted, greeted = map(statistics.median, times)
    print(f"{name:10} accepts after {accepted:.3f} s, and greets after {greeted:.3f} s")
    return accepted


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_reference_argument(parser)
    parser.add_argument("--runs", type=int, default=15)
    options = parser.parse_args()
    if options.reference:
        report("reference", [options.reference], options.runs)
    accepted = report("boardsvc", [*BOARDSVC, "zappy", "--interface", HOST], options.runs)
    return f"missed the target of {TARGET} s" if accepted > TARGET else None


if __name__ == "__main__":
    sys.exit(main())
