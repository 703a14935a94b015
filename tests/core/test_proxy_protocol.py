"""Behind a load balancer, a client is still known by its own address."""

from ipaddress import ip_address

from twisted.trial.unittest import SynchronousTestCase, TestCase

from boardsvc.core.ports.proxy_protocol import HEADER_WITHIN, ProxiedFactory
from tests.support.counter_game import COUNTER
from tests.support.live import LiveServer
from tests.support.memory import MemoryServer

BALANCER = "198.51.100.9"
V1 = b"PROXY TCP4 192.0.2.1 192.0.2.9 5555 7000\r\n"


def v2(command, family, body):
    return b"\r\n\r\n\0\r\nQUIT\n" + bytes([command, family]) + len(body).to_bytes(2) + body


def addresses(client, server):
    return ip_address(client).packed + ip_address(server).packed + b"\x15\xb3\x1b\x58"


class HeaderTests(SynchronousTestCase):
    def setUp(self):
        self.server = MemoryServer(COUNTER)

    def connect(self):
        factory = ProxiedFactory(self.server.game.factory, self.server.clock)
        return self.server.connect(BALANCER, factory)

    def test_client_is_counted_once_its_header_is_in_however_that_is_cut(self):
        for header, address in (
            (V1, "192.0.2.1"),
            (b"PROXY TCP6 2001:db8::1 2001:db8::9 5555 7000\r\n", "2001:db8::1"),
            (b"PROXY UNKNOWN\r\n", BALANCER),
            (v2(0x21, 0x11, addresses("192.0.2.1", "192.0.2.9") + b"\4\0\1x"), "192.0.2.1"),
            (v2(0x21, 0x21, addresses("2001:db8::1", "2001:db8::9")), "2001:db8::1"),
            (v2(0x21, 0x21, addresses("::ffff:192.0.2.1", "::1")), "192.0.2.1"),
            (v2(0x20, 0, b""), BALANCER),
        ):
            for cut in range(len(header)):
                client = self.connect()
                client.send(header[:cut])
                self.assertEqual(self.server.connections.open, {})
                client.send(header[cut:] + b"7\n")
                self.assertEqual(list(self.server.connections.open.values()), [address])
                self.assertEqual(client.read(), b"7\n")
                client.hang_up()

    def test_anything_else_is_hung_up_on(self):
        for data in (
            b"7\n",
            b"PROXY " + b"x" * 200,
            b"PROXY TCP4 nowhere 192.0.2.9 1 2\r\n",
            b"PROXY TCP4 192.0.2.1 192.0.2.9 \xff 2\r\n",
            b"PROXY TCP4\r\n",
            b"PROXY TCP6 fe80::1%\n\x1b[2J ::1 1 2\r\n",
            v2(0x21, 0x11, b"short"),
            v2(0x31, 0x11, bytes(12)),
            v2(0x21, 0x11, bytes(5000)),
        ):
            client = self.connect()
            client.send(data)
            self.assertEqual((client.closed, client.read()), (True, b""), data)

    def test_only_the_header_has_a_deadline(self):
        silent, prompt = self.connect(), self.connect()
        prompt.send(V1)
        self.server.advance(HEADER_WITHIN + 1)
        self.assertEqual((silent.closed, prompt.closed), (True, False))


class SocketTests(TestCase):
    async def test_limits_by_address_hold_on_a_game_s_port_and_on_http(self):
        flags = ["--counter-port", "haproxy:0", "--http-port", "haproxy:tcp:0:interface=127.0.0.1"]
        server = await LiveServer.start(self, [COUNTER], *flags, "--max-connections-per-address", 1)

        async def ask(kind, data):
            socket = await server.connect(kind)
            socket.send(data)
            return await socket.until(b"\n")

        self.assertEqual(await ask("counter", V1 + b"1\n"), b"1")
        self.assertEqual(await ask("counter", V1), b"address-full")
        self.assertIn(b" 503 ", await ask("http", V1))
        other = V1.replace(b"2.1", b"2.2")
        self.assertIn(b" 200 ", await ask("http", other + b"GET /healthz HTTP/1.0\r\n\r\n"))

    async def test_client_that_closes_its_own_half_is_still_answered(self):
        server = await LiveServer.start(self, [COUNTER], "--counter-port", "haproxy:0")
        socket = await server.connect("counter")
        socket.send(V1 + b"1\n2\n")
        socket.transport.loseWriteConnection()
        self.assertEqual(await socket.rest(), b"1\n3\n")
