"""TLS on every port, with clients that we did not write."""

import json
import shutil
import socket
import subprocess
from contextlib import contextmanager
from unittest import skipUnless

from twisted.internet.endpoints import quoteStringArgument
from twisted.internet.threads import deferToThread
from twisted.logger import capturedLogs, formatEvent
from twisted.trial.unittest import TestCase
from websockets.sync.client import connect

from boardsvc.core.flags import StartupError
from boardsvc.core.game import find_games
from boardsvc.core.ports import tls
from tests.support.certificates import Certificates
from tests.support.live import LiveServer
from tests.support.process import eventually

CREATE = '{"action":"room","command":"create"}\n'
GAMES = [game for game in find_games() if game.port]


class SecureTestCase(TestCase):
    def setUp(self):
        self.certificates = Certificates(self.mktemp())

    async def serve(self, endpoint=None):
        flags = ["--http-port", *(game.port for game in GAMES)]
        endpoint = endpoint or self.certificates.endpoint()
        self.server = await LiveServer.start(self, GAMES, *(f"{f}={endpoint}" for f in flags))
        self.ports = self.server.ports

    @contextmanager
    def connected(self, kind, *alpn, first=b""):
        with socket.create_connection(("127.0.0.1", self.ports[kind]), 30) as plain:
            plain.sendall(first)
            context = self.certificates.client_context(*alpn)
            with context.wrap_socket(plain, server_hostname="localhost") as secure:
                yield secure

    def converse(self, kind, message, ending, *alpn, first=b""):
        """What came, up to `ending`, and the protocol that was agreed."""

        def talk():
            with self.connected(kind, *alpn, first=first) as secure:
                secure.sendall(message)
                heard = b""
                while ending not in heard and (more := secure.recv(9999)):
                    heard += more
                return heard, secure.selected_alpn_protocol()

        return deferToThread(talk)

    def shown(self):
        def look():
            with self.connected("http") as secure:
                return secure.getpeercert(binary_form=True)

        return deferToThread(look)


class PortTests(SecureTestCase):
    async def test_https_works_whatever_alpn_offers(self):
        await self.serve()
        for offered, agreed in (([], None), (["h2", "http/1.1"], "http/1.1"), (["x"], None)):
            heard = await self.converse("http", b"GET /healthz HTTP/1.1\r\n\r\n", b"}", *offered)
            self.assertEqual((heard[0][-15:], heard[1]), (b'{"status":"ok"}', agreed))

    async def test_each_game_plays_on_its_port(self):
        await self.serve()
        for kind, message, expected in (
            ("einstein", b"", b"wait,"),
            ("okey", CREATE.encode(), b"game_id"),
            ("zappy", b"GRAPHIC\n", b"msz"),
        ):
            heard, _ = await self.converse(kind, message, expected, "game")
            self.assertIn(expected, heard)

    async def test_game_plays_over_wss(self):
        await self.serve()

        def play():
            url = f"wss://localhost:{self.ports['http']}/api/v1/ws/okey"
            context = self.certificates.client_context("http/1.1")
            plain = socket.create_connection(("127.0.0.1", self.ports["http"]))
            with connect(url, sock=plain, ssl=context) as client:
                client.send(CREATE)
                return next(each for each in map(json.loads, client) if "game_id" in each)

        self.assertIn("token", await deferToThread(play))

    async def test_refusal_of_a_client_that_is_still_sending_arrives(self):
        await self.serve()
        request = b"POST / HTTP/1.1\r\nContent-Length: 99999\r\n\r\n" + b"x" * 999
        heard, _ = await self.converse("http", request, b"}")
        self.assertIn(b"the body is larger than", heard)

    async def test_proxy_header_comes_before_the_handshake(self):
        await self.serve(f"haproxy:{self.certificates.endpoint()}")
        header, request = (
            b"PROXY TCP4 203.0.113.9 10.0.0.1 5 80\r\n",
            b"GET /metrics HTTP/1.1\r\n\r\n",
        )
        heard, agreed = await self.converse("http", request, b"}", "http/1.1", first=header)
        self.assertEqual((heard[9:12], agreed), (b"403", "http/1.1"))

    async def test_client_without_tls_is_explained_in_the_inspector(self):
        await self.serve()
        refusals = self.server.service.host.inspector.refusals
        for kind in ("http", "okey"):
            (await self.server.connect(kind)).send("GET / HTTP/1.1\r\n\r\n")
            await eventually(lambda kind=kind: (kind, "tls-failed") in refusals)

    async def test_handshake_waits_its_turn_and_outlives_no_connection(self):
        await self.serve()
        jobs, handshakes = [], self.server.service.listeners["okey"]._port.factory.handshakes
        held = self.patch(handshakes, "run", jobs.append)
        (await self.server.connect("okey")).send(b"\x16")
        await eventually(lambda: jobs)
        [gone] = self.server.service.host.connections.open
        gone.transport.abortConnection()
        talk = self.converse("okey", CREATE.encode(), b"game_id")
        await eventually(lambda: len(jobs) == 2)
        self.assertNoResult(talk)
        held.restore()
        for job in jobs:
            job()
        self.assertIn(b"game_id", (await talk)[0])

    async def test_wrong_file_stops_the_start_and_is_named(self):
        key = self.certificates.key.read_bytes()
        self.certificates.renew()
        for content, words in ((key, "is not the key of"), (b"x", "privkey.pem holds no private")):
            self.certificates.key.write_bytes(content)
            with self.assertRaisesRegex(StartupError, words):
                await self.serve()

    @skipUnless(shutil.which("curl"), "needs curl")
    async def test_curl_trusts_the_chain(self):
        await self.serve()
        url = f"https://127.0.0.1:{self.ports['http']}/healthz"
        command = ["curl", "-sS", "--noproxy", "*", "--cacert", self.certificates.root, url]
        self.assertEqual(await deferToThread(subprocess.check_output, command), b'{"status":"ok"}')


class RenewalTests(SecureTestCase):
    def setUp(self):
        super().setUp()
        self.patch(tls, "LOOK_EVERY", 0)

    async def test_new_certificate_is_used_at_once_and_a_faulty_one_never(self):
        await self.serve()
        self.assertEqual(await self.shown(), self.certificates.current)
        self.certificates.renew()
        self.assertEqual(good := await self.shown(), self.certificates.current)
        self.certificates.chain.write_bytes(b"half")
        with capturedLogs() as events:
            self.assertEqual([await self.shown(), await self.shown()], [good, good])
        [warning] = [text for text in map(formatEvent, events) if "stays in use" in text]
        self.assertIn("fullchain.pem", warning)
        self.certificates.renew()
        self.assertEqual(await self.shown(), self.certificates.current)

    async def test_folder_of_certificates_is_read_again_too(self):
        folder = quoteStringArgument(str(self.certificates.folder))
        await self.serve(rf"tls:{folder}:0:interface=\:\:ffff\:127.0.0.1")
        self.assertEqual(await self.shown(), self.certificates.current)
        self.certificates.renew()
        self.assertEqual(await self.shown(), self.certificates.current)
