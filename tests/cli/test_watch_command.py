"""`boardsvc watch` on a real server, and its record in `export` and `replay`."""

import signal
import socket
from pathlib import Path

from twisted.trial.unittest import TestCase

from tests.support.child import Child
from tests.support.live import Endpoints
from tests.support.process import BIN, free_ports, run

BOARDSVC = BIN / "boardsvc"
LOOPBACK = ("--interface", "127.0.0.1")


class WatchCommandTests(TestCase):
    timeout = 180

    def setUp(self):
        self.data = ("--data", Path(self.mktemp()).absolute())

    async def test_a_world_in_another_dialect_is_recorded_and_can_be_replayed(self):
        ports = dict(zip(("zappy", "replay", "http"), free_ports(3), strict=True))
        clients = Endpoints(self, ports)
        flags = ("-p", ports["zappy"], "--dialect", "hash", "--no-hunger")
        server = Child(self, BOARDSVC, "zappy", *LOOPBACK, *flags)
        await server.says("is ready")
        address = f"127.0.0.1:{ports['zappy']}"
        watch = Child(self, BOARDSVC, "watch", address, "--http-port", ports["http"], *self.data)
        await watch.says(f"as match 1 at http://127.0.0.1:{ports['http']}/#/match/1\n")
        ai = await clients.connect("zappy")
        ai.send("red\nBroadcast here\n")
        await ai.until(b"ok\n")
        server.process.send_signal(signal.SIGINT)
        await watch.says("Match 1 has ended. Lines flagged: 0.\nThe server has hung up.")
        watch.process.send_signal(signal.SIGINT)
        self.assertEqual(await watch.status(), 0)
        self.assertIn("pbc 0 here\n", (await run("boardsvc", "export", 1, *self.data)).stdout)

        flags = ("-p", ports["replay"], "-f", 10_000, "--dialect", "hash")
        await Child(self, BOARDSVC, "replay", 1, *LOOPBACK, *flags, *self.data).says("is on")
        gui = await clients.connect("replay")
        gui.send("GRAPHIC\n")
        await gui.until(b"pbc #0 here\n")

    async def test_a_server_that_is_not_there_is_named_in_one_line(self):
        with socket.socket() as held:  # bound, so that it is ours, and not listening
            held.bind(("127.0.0.1", 0))
            address = f"127.0.0.1:{held.getsockname()[1]}"
            ended = await run("boardsvc", "watch", address, "--http-port", 0, *self.data)
        self.assertEqual((ended.returncode, ended.stderr.count("\n")), (1, 1), ended.stderr)
        self.assertIn(f"cannot reach {address}", ended.stderr)
