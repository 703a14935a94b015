"""Starting our Zappy server, or a peer with the reference's command line, for a benchmark."""

import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from tempfile import TemporaryDirectory

import psutil

HOST = "127.0.0.1"
BOARDSVC = (sys.executable, "-m", "boardsvc.cli")


def add_reference_argument(parser, **options):
    parser.add_argument(
        "--reference",
        metavar="PROGRAM",
        type=isolated,
        help="the reference server. It listens on every interface, so run the benchmark as "
        "unshare -rn sh -c 'ip link set lo up && python -m ...'",
        **options,
    )


def isolated(program):
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("the reference listens on every interface; see --help for how to confine it")
    return program


class Server:
    def __init__(self, process, port):
        self.port = port
        self.process = psutil.Process(process.pid)
        self._input = process.stdin

    def type(self, line):
        self._input.write(f"{line}\n".encode())
        self._input.flush()
        time.sleep(0.05)  # the reference takes one line from each read

    def connect(self, name):
        """A socket that has named its team, or GRAPHIC. The answer is still to be read."""
        deadline = time.monotonic() + 60
        while True:
            try:
                client = socket.create_connection((HOST, self.port))
                break
            except ConnectionRefusedError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.05)
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        read_lines(client, 1)
        client.sendall(f"{name}\n".encode())
        return client

    def player(self, team):
        client = self.connect(team)
        read_lines(client, 2)
        return client

    def cpu_seconds(self):
        return sum(self.process.cpu_times()[:2])


def read_lines(client, count):
    data = b""
    while data.count(b"\n") < count:
        if not (more := client.recv(65536)) or more == b"ko\n":
            raise ConnectionError(f"the server said {data + more!r}")
        data += more
    return data


def free_port():
    with socket.create_server((HOST, 0)) as free:
        return free.getsockname()[1]


@contextmanager
def serving(reference, arguments, ours=(), output=subprocess.DEVNULL, boardsvc=BOARDSVC):
    """`arguments` are for either server, `ours` for ours alone, which runs with its journal on."""
    port = free_port()
    with TemporaryDirectory() as data:
        own = [*boardsvc, "zappy", "--interface", HOST, "--data", data, *ours]
        command = [*([reference] if reference else own), "-p", port, *arguments]
        command += ["--auto-start", "on"]
        pipes = {"stdin": subprocess.PIPE, "stdout": output, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(list(map(str, command)), **pipes) as process:
            try:
                server = Server(process, port)
                server.connect("GRAPHIC").close()
                yield server
            finally:
                process.kill()
