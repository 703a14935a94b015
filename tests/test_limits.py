"""The whole server, as a process, when its descriptors run out."""

import resource
import socket
from contextlib import ExitStack
from functools import partial
from unittest.mock import patch

from twisted.internet import reactor, task
from twisted.internet.threads import deferToThread
from twisted.trial.unittest import TestCase

from boardsvc.core.connection import MAX_LINGERING, SPARE_DESCRIPTORS
from boardsvc.core.ports.accept_limit import ACCEPTS_PER_TURN
from tests.support import process
from tests.support.counter_game import COUNTER
from tests.support.live import LiveServer
from tests.support.process import Daemon, eventually

FILES = 600
ROOM = FILES - SPARE_DESCRIPTORS


class Crowd(ExitStack):
    """Clients that connect and say nothing."""

    def __init__(self, test):
        super().__init__()
        test.addCleanup(self.close)

    def add(self, port, count):
        connect = partial(socket.create_connection, ("127.0.0.1", port), 30)
        return [self.enter_context(connect()) for _ in range(count)]


class DescriptorTests(TestCase):
    async def serve(self, *flags):
        limit = partial(resource.setrlimit, resource.RLIMIT_NOFILE, (FILES, FILES))
        self.server = Daemon(self, "--chess-think", 0.01, "--okey-gap", 0, *flags)
        with patch.object(process, "run", partial(process.run, preexec_fn=limit)):
            await self.server.start()
        self.http = await self.server.connect("http")
        await self.post("/api/robots", '{"sn":1}')
        self.crowd = Crowd(self)

    async def post(self, path, body):
        """Over the connection that was made before the crowd came."""
        self.http.send(f"POST {path} HTTP/1.1\r\nContent-Length: {len(body)}\r\n\r\n{body}")
        return int((await self.http.until(b"}")).split()[1])

    def have_the_engine_open(self):
        return self.post("/api/games", '{"sn":1,"player":"black"}')

    async def test_crowd_is_refused_while_there_is_still_room_to_start_an_engine(self):
        await self.serve()
        clients = self.crowd.add(self.server.ports["zappy"], ROOM + 50)
        words = await deferToThread(lambda: [client.recv(99) for client in clients])
        self.assertEqual(words, [b"WELCOME\n"] * (ROOM - 1) + [b"ko\n"] * 51)
        last = self.crowd.add(self.server.ports["http"], 300)[-1]
        self.assertIn(b" 503 ", await deferToThread(last.recv, 99))
        self.assertLess(self.server.process.num_fds(), ROOM + MAX_LINGERING + 4 * ACCEPTS_PER_TURN)
        self.assertEqual(await self.have_the_engine_open(), 200)
        self.assertIn(f"--max-connections is lowered to {ROOM}", self.server.log)
        self.server.assert_no_traceback()

    async def test_real_exhaustion_is_logged_once_and_recovered_from(self):
        await self.run_out_and_recover()

    async def test_real_exhaustion_does_not_disable_the_workers(self):
        await self.run_out_and_recover("--chess-engine", "builtin")

    async def run_out_and_recover(self, *flags):
        await self.serve(*flags)
        daemon = self.server.process
        before = daemon.num_fds()
        daemon.rlimit(resource.RLIMIT_NOFILE, (before + 10, FILES))
        last = self.crowd.add(self.server.ports["zappy"], 40)[-1]
        self.assertEqual(await deferToThread(last.recv, 99), b"")
        self.assertEqual(await self.have_the_engine_open(), 503)
        self.assertEqual(self.server.log.count("EMFILE"), 1)

        self.crowd.close()
        await eventually(lambda: daemon.num_fds() <= before)
        daemon.rlimit(resource.RLIMIT_NOFILE, (FILES, FILES))
        self.assertEqual(await (await self.server.connect("zappy")).recv(), b"WELCOME\n")
        self.assertEqual(await self.have_the_engine_open(), 200)
        self.server.assert_no_traceback()


class AcceptTests(TestCase):
    async def test_crowd_is_let_in_a_few_in_each_turn_of_the_reactor(self):
        server = await LiveServer.start(self, [COUNTER])
        Crowd(self).add(server.ports["counter"], 5 * ACCEPTS_PER_TURN)
        connected, counts = server.service.host.connections.open, set()
        while len(connected) < 5 * ACCEPTS_PER_TURN:
            await task.deferLater(reactor, 0)
            counts.add(len(connected))
        self.assertEqual(counts - {0}, {turn * ACCEPTS_PER_TURN for turn in range(1, 6)})
