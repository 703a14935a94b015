"""A connection that has closed is freed at once, and leaves the garbage collector no work.

A crowd that connects and drops would otherwise make every game wait for collections.
"""

import gc
import socket
from collections import Counter

from twisted.internet import reactor
from twisted.internet.task import deferLater
from twisted.internet.threads import deferToThread
from twisted.trial.unittest import TestCase

from boardsvc.core.game import find_games
from tests.support.certificates import Certificates
from tests.support.live import LiveServer
from tests.support.process import eventually

ROUNDS = 5
# Twisted's thread pool leaves an empty closure behind for each call, the test's own too. Under
# TLS, zope.interface declares each set of interfaces once, for all connections to share.
NOT_A_CONNECTION_S = ("function", "cell", "tuple", "dict", "Provides")
HANDSHAKE = (
    "GET {} HTTP/1.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


def frame(text):
    return b"\x81%c\0\0\0\0%s" % (128 + len(text), text.encode())


def get(path, *headers):
    return "\r\n".join([f"GET {path} HTTP/1.1", *headers, "", ""]).encode()


class CycleTests(TestCase):
    def wrap(self, plain):
        return plain

    async def setUp(self, *flags):
        self.server = await LiveServer.start(self, find_games(), *flags)
        del self.server.service.site.getResourceFor  # the tests' own check of replies has cycles

    async def visit(self, kind, message, awaited):
        def talk():
            plain = socket.create_connection(("127.0.0.1", self.server.ports[kind]), 30)
            with self.wrap(plain) as client:
                client.sendall(message)
                heard = b""
                while awaited not in heard:
                    heard += client.recv(9999) or self.fail(heard)

        await deferToThread(talk)
        await eventually(lambda: not self.server.service.host.connections.open)

    async def garbage_of(self, *visit):
        await self.visit(*visit)  # what is made once is no matter
        gc.collect()
        self.addCleanup(gc.garbage.clear)
        gc.set_debug(gc.DEBUG_SAVEALL)
        try:
            for _ in range(ROUNDS):
                await self.visit(*visit)
            await deferLater(reactor, 0)
            gc.collect()
        finally:
            gc.set_debug(0)
        return gc.garbage

    async def assert_no_cycles(self, *visit):
        left = Counter(type(each).__name__ for each in await self.garbage_of(*visit))
        self.assertEqual([kind for kind in left if kind not in NOT_A_CONNECTION_S], [])

    def test_einstein_board(self):
        return self.assert_no_cycles("einstein", b"", b"wait,")

    def test_okey_client(self):
        return self.assert_no_cycles("okey", b"{}\n", b"error")

    def test_zappy_gui(self):
        return self.assert_no_cycles("zappy", b"GRAPHIC\n", b"msz")

    def test_zappy_client_of_no_team(self):
        return self.assert_no_cycles("zappy", b"", b"WELCOME")

    def test_request(self):
        return self.assert_no_cycles("http", get("/healthz"), b"}")

    def test_request_that_waits_for_the_journal(self):
        return self.assert_no_cycles("http", get("/api/v1/matches"), b"]}")

    def test_request_that_is_refused(self):
        return self.assert_no_cycles("http", get("/api/v1/matches/999"), b"}")

    def test_request_that_is_cut_short(self):
        return self.assert_no_cycles("http", get("/healthz") + b"POST / HTTP/1.1\r\nA: b\r\n", b"}")

    def test_feed(self):
        feed = get("/api/v1/lobby", "Accept: text/event-stream")
        return self.assert_no_cycles("http", feed, b"state")

    def test_game_over_a_websocket(self):
        opening = HANDSHAKE.format("/api/v1/ws/okey").encode()
        return self.assert_no_cycles("http", opening + frame("{}\n"), b"error")

    def test_feed_over_a_websocket(self):
        opening = HANDSHAKE.format("/api/v1/feeds").encode()
        follow = frame('{"id":1,"follow":"/api/v1/lobby"}')
        return self.assert_no_cycles("http", opening + follow, b"state")


class SecureCycleTests(CycleTests):
    def wrap(self, plain):
        return self.certificates.client_context().wrap_socket(plain, server_hostname="localhost")

    def setUp(self):
        self.certificates = Certificates(self.mktemp())
        flags = ["--http-port", *(game.port for game in find_games() if game.port)]
        return super().setUp(*(f"{flag}={self.certificates.endpoint()}" for flag in flags))
