"""Which silent clients are dropped, shown with the kernel's own TCP and a filter on the client."""

import ctypes
import socket
import struct
import sys
from unittest.mock import Mock

from twisted.internet import reactor, task
from twisted.internet.protocol import Factory
from twisted.trial.unittest import TestCase

from boardsvc.core.commands.receipt import is_acknowledged
from boardsvc.core.game import find_games
from boardsvc.core.ports import sockets
from boardsvc.core.ports.accept_limit import ACCEPTS_PER_TURN, REST_RATIO, Acceptor
from tests.support.live import LiveServer
from tests.support.process import eventually
from tests.web.test_cycles import HANDSHAKE

SO_ATTACH_FILTER = 26
# Classic BPF, which sees a segment from its TCP header on.
DROP_ALL = [(0x06, 0, 0, 0)]
DROP_EMPTY_SEGMENTS = [
    (0x30, 0, 0, 12),  # A = the byte that holds the header's length
    (0x74, 0, 0, 2),  # A >>= 2
    (0x07, 0, 0, 0),  # X = A
    (0x80, 0, 0, 0),  # A = the segment's length
    (0x1D, 0, 1, 0),  # if A == X
    (0x06, 0, 0, 0),  # drop it
    (0x06, 0, 0, 0xFFFFF),
]
GREETINGS = {
    "einstein": b"start,",
    "zappy": b"red\n",
    "okey": b'{"action":"room","command":"create"}\n',
    "http": b"GET /healthz HTTP/1.1\r\n\r\n",
}


def attach_filter(client, program):
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *line) for line in program))
    where = struct.pack("HP", len(program), ctypes.addressof(code))
    client.transport.getHandle().setsockopt(socket.SOL_SOCKET, SO_ATTACH_FILTER, where)


class SilentClientTests(TestCase):
    """The kernel's clock cannot be wound, so its limits are cut to 2 s."""

    skip = None if sys.platform == "linux" else "needs Linux's socket filters"

    async def serve(self, *flags, hurried=True):
        for name, value in {
            "GONE_AFTER": 2,
            "PROBE_AFTER": 1,
            "PROBE_EVERY": 1,
            "PROBES": 1,
        }.items():
            if hurried:
                self.patch(sockets, name, value)
        self.server = await LiveServer.start(self, find_games(), "--zappy-no-hunger", *flags)
        self.open = self.server.service.host.connections.open

    async def greet_on_every_wire(self):
        clients = [await self.server.connect(kind) for kind in GREETINGS]
        for client, greeting in zip(clients, GREETINGS.values(), strict=True):
            client.send(greeting)
            await client.recv()
        return clients

    def options(self, level, name):
        return {sockets.socket_of(each).getsockopt(level, name) for each in self.open}

    async def test_nagle_is_off_and_either_limit_is_25_seconds_on_every_wire(self):
        await self.serve("--keepalive", hurried=False)
        await self.greet_on_every_wire()
        names = ("NODELAY", "USER_TIMEOUT", "KEEPIDLE", "KEEPINTVL", "KEEPCNT")
        found = [self.options(socket.IPPROTO_TCP, getattr(socket, f"TCP_{n}")) for n in names]
        self.assertEqual(found, [{1}, {25_000}, {10}, {5}, {3}])

    async def test_client_that_ignores_probes_stays(self):
        await self.serve()
        for client in await self.greet_on_every_wire():
            attach_filter(client, DROP_EMPTY_SEGMENTS)
        await task.deferLater(reactor, sockets.GONE_AFTER + 1.5)
        self.assertEqual(len(self.open), len(GREETINGS))
        self.assertEqual(self.options(socket.SOL_SOCKET, socket.SO_KEEPALIVE), {0})

    async def test_client_that_ignores_probes_goes_with_the_flag(self):
        await self.serve("--keepalive")
        for client in await self.greet_on_every_wire():
            attach_filter(client, DROP_EMPTY_SEGMENTS)
        await eventually(lambda: not self.open)

    async def test_newcomer_is_soon_rid_of_a_board_that_died_waiting(self):
        await self.serve()
        dead = await self.server.connect("einstein")
        await dead.until(b"wait,")
        attach_filter(dead, DROP_ALL)
        newcomer = await self.server.connect("einstein")
        self.assertRegex(await newcomer.rest(), rb"\Aupdate,[\d,]+abort,\Z")

    async def test_websocket_s_board_is_known_to_have_missed_the_start(self):
        await self.serve(hurried=False)
        dead = await self.server.connect("http")
        dead.send(HANDSHAKE.format("/api/v1/ws/einstein"))
        await dead.until(b"wait,")
        [board] = self.open
        await eventually(lambda: is_acknowledged(board.transport))
        attach_filter(dead, DROP_ALL)
        await (await self.server.connect("einstein")).until(b"update,")
        self.assertIs(is_acknowledged(board.transport), False)

    async def test_what_a_proxy_acknowledges_says_nothing_of_its_client(self):
        await self.serve()
        proxy = await self.server.connect("http")
        opening = HANDSHAKE.format("/api/v1/ws/einstein").removesuffix("\r\n")
        proxy.send(f"{opening}X-Forwarded-For: 192.168.1.9\r\n\r\n")
        await proxy.until(b"wait,")
        self.assertEqual([is_acknowledged(each.transport) for each in self.open], [None])

    async def test_client_that_is_alive_but_not_reading_stays_and_misses_nothing(self):
        self.patch(sockets, "GONE_AFTER", 3)
        await self.serve("--zappy-width", 100, "--zappy-height", 100, hurried=False)
        gui = await self.server.connect("zappy")
        gui.transport.getHandle().setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
        gui.transport.pauseProducing()
        gui.send("GRAPHIC\n")
        await eventually(lambda: self.options(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT) == {0})
        gui.transport.resumeProducing()
        await gui.until(b"bct 99 99 ")
        limit = {1000 * sockets.GONE_AFTER}
        await eventually(lambda: self.options(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT) == limit)


class RestTests(TestCase):
    def test_port_rests_only_after_a_full_batch_and_for_longer_than_that_took(self):
        def accept():
            clock.rightNow += 0.001
            port.numberAccepts = waiting if waiting < port.numberAccepts else waiting + 20

        clock, port = task.Clock(), Mock(doRead=accept)
        Acceptor(port, clock)
        port.reset_mock()
        for waiting, rests in ((ACCEPTS_PER_TURN - 1, 0), (ACCEPTS_PER_TURN, 1)):
            port.doRead()
            self.assertEqual(port.stopReading.call_count, rests, waiting)
        clock.advance(0.0009 * REST_RATIO)
        port.startReading.assert_not_called()
        clock.advance(0.0002 * REST_RATIO)
        port.startReading.assert_called_once()


class PortMemberTests(TestCase):
    """Acceptor replaces these members of Twisted's Port, to no effect once they are renamed."""

    def test_accept_loop_still_uses_them(self):
        port = reactor.listenTCP(0, Factory(), interface="127.0.0.1")
        self.addCleanup(port.stopListening)
        if not hasattr(port, "stopReading"):
            self.skipTest("IOCP has no such loop")
        self.assertLessEqual({"_logger", "numberAccepts"}, set(port.doRead.__code__.co_names))
        Acceptor(port, reactor)
        self.assertNotIn(port, reactor.getReaders())
