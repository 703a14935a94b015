"""Whether runs of one seed give a GUI the same bytes, while other processes fight for the cores.

Six copies of examples/zappy/forager.py play over sockets, until the built-in team has beaten them.
"""

import argparse
import hashlib
import os
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack, contextmanager
from pathlib import Path

from benchmarks.zappy_servers import HOST, serving

FORAGER = Path(__file__).parent.parent / "examples/zappy/forager.py"
WORLD = ["-x", 10, "-y", 10, "-n", "A", "B", "-c", 6, "-f", 100]


@contextmanager
def python(*arguments):
    with subprocess.Popen([sys.executable, *map(str, arguments)]) as process:
        try:
            yield
        finally:
            process.kill()


def play(clock, seed):
    ours = ["--clock", clock, "--seed", seed, "--bots", "B"]
    with serving(None, WORLD, ours) as server, ExitStack() as stack:
        lines = stack.enter_context(stack.enter_context(server.connect("GRAPHIC")).makefile("rb"))
        stream = []

        def read_up_to(beginning):
            for line in lines:
                stream.append(line)
                if line.startswith(beginning):
                    return
            raise ConnectionError("the server hung up")

        read_up_to(b"tna B")
        for number in range(6):
            client = python(FORAGER, "-h", HOST, "-p", server.port, "-n", "A", "--seed", number)
            stack.enter_context(client)
            read_up_to(b"pnw %d " % (6 + number))
        read_up_to(b"seg ")
    return b"".join(stream)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--spinners", type=int, default=os.cpu_count(), help="default: one a core")
    parser.add_argument("--clock", default="lockstep", help="turbo shows that the check can fail")
    options = parser.parse_args()

    with ExitStack() as stack:
        for _ in range(options.spinners):
            stack.enter_context(python("-c", "while True: pass"))
        streams = Counter(play(options.clock, options.seed) for _ in range(options.runs))
    for stream, runs in streams.most_common():
        digest, lines = hashlib.sha256(stream).hexdigest()[:16], stream.count(b"\n")
        print(f"{runs} of {options.runs} runs: {lines:,} lines, {len(stream):,} bytes, {digest}")
    return "the streams differ" if len(streams) > 1 else None


if __name__ == "__main__":
    sys.exit(main())
