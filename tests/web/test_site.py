"""HTTP as small and careless clients speak it."""

import json

from twisted.logger import capturedLogs, formatEvent
from twisted.trial.unittest import SynchronousTestCase, TestCase

from boardsvc.core.http import Routes, json_app
from boardsvc.web.access import OperatorAccess
from boardsvc.web.channel import MAX_BODY
from boardsvc.web.site import Site
from tests.support.live import LiveServer
from tests.support.memory import MemoryServer, Response
from tests.support.tally import TALLY

CHUNKED = b"POST /echo HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"


class Echo:
    app = json_app()

    @app.route("/echo", methods=["POST"])
    def echo(self, request):
        return request.reply_bytes(request.body, "text/plain")

    @app.route("/crash")
    def crash(self, request):
        raise ZeroDivisionError


class SiteTests(SynchronousTestCase):
    def setUp(self):
        self.server = MemoryServer(TALLY)
        self.server.site = Site(
            self.server.connections, [Routes(("/",), Echo().app, cors=True)], OperatorAccess(None)
        )

    def raw(self, data):
        client = self.server.connect(factory=self.server.site)
        client.send(data)
        return Response(client)

    def assert_error(self, response, status):
        self.assertEqual((response.status, list(response.json())), (status, ["error"]))
        self.assertEqual(int(response.headers["content-length"]), len(response.body))

    def test_stray_slashes_are_never_redirected(self):
        for path in ("/echo", "/echo/", "//echo//", "/echo/?a=b"):
            self.assertEqual(self.server.request("POST", path, b"hi").body, b"hi", path)

    def test_body_reaches_the_route_whatever_its_declared_type(self):
        for kind in ("multipart/form-data", "application/x-www-form-urlencoded", "ü"):
            response = self.server.request("POST", "/echo", b"{}", {"Content-Type": kind})
            self.assertEqual(response.body, b"{}")

    def test_bare_line_feeds_and_chunks_are_read(self):
        self.assertEqual(self.raw(b"POST /echo HTTP/1.1\nContent-Length: 2\n\nhi").body, b"hi")
        self.assertEqual(self.raw(CHUNKED + b"1\r\nh\r\n1\r\ni\r\n0\r\n\r\n").body, b"hi")

    def test_body_at_the_limit_is_read(self):
        self.assertEqual(len(self.server.request("POST", "/echo", bytes(MAX_BODY)).body), MAX_BODY)

    def test_declared_oversize_is_refused_before_the_body_comes(self):
        head = b"POST /echo HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n"
        response = self.raw(head % (MAX_BODY + 1))
        self.assert_error(response, 413)
        self.assertTrue(response.client.closed)

    def test_chunked_oversize_is_refused_and_never_routed(self):
        chunks = b"10000\r\n" + bytes(MAX_BODY) + b"\r\n1\r\n!\r\n0\r\n\r\n"
        self.assert_error(self.raw(CHUNKED + chunks), 413)

    def test_malformed_requests_get_json_errors(self):
        for data, status in (
            (b"hello\r\n", 400),
            (b"\x16\x03\x01\n", 400),
            (b"GET / HTTP/1.1\r\nno colon\r\nA: b\r\n\r\n", 400),
            (b"GET / HTTP/1.1\r\nContent-Length: -1\r\n\r\n", 400),
            (b"GET / HTTP/1.1\r\nContent-Length: " + b"9" * 5000 + b"\r\n\r\n", 400),
            (b"GET / HTTP/1.1\r\nA: " + b"a" * 20_000, 400),
            (CHUNKED + b"zz\r\n", 400),
            (b"GET /" + b"9" * 5000 + b" HTTP/1.1\r\n\r\n", 414),
            (b"GET /%ff%00%0a HTTP/1.1\r\nHost: \xff..\r\n\r\n", 404),
            (b"BREW /echo HTTP/1.1\r\n\r\n", 405),
        ):
            self.assert_error(self.raw(data), status)

    def test_fault_in_a_route_is_logged_and_shown_to_nobody(self):
        response = self.server.request("GET", "/crash")
        self.assert_error(response, 500)
        self.assertNotIn(b"ZeroDivision", response.body)
        self.assertEqual(len(self.flushLoggedErrors(ZeroDivisionError)), 1)

    def test_query_strings_and_bodies_stay_out_of_the_log(self):
        with capturedLogs() as events:
            self.server.request("POST", "/nowhere?token=hunter2", b"hunter2")
        self.assertEqual(["hunter2" in formatEvent(event) for event in events], [False])

    def test_preflight_allows_any_origin(self):
        response = self.server.request("OPTIONS", "/echo/")
        self.assertEqual(response.status, 204)
        self.assertEqual(response.headers["access-control-allow-origin"], "*")

    def test_trickled_request_is_closed_at_the_idle_timeout(self):
        client = self.raw(b"GET / HTTP/1.1\r\nA: ").client
        for _ in range(6):
            self.assertFalse(client.closed)
            client.send(b"a")
            self.server.advance(100)
        self.assertTrue(client.closed)


class SocketTests(TestCase):
    async def test_client_that_closes_its_half_gets_its_reply(self):
        client = await (await LiveServer.start(self, [TALLY])).connect("http")
        client.send(b"GET /api/v1/matches HTTP/1.1\r\n\r\n")
        client.transport.loseWriteConnection()
        self.assertEqual(json.loads((await client.rest()).split(b"\r\n\r\n")[1]), {"matches": []})

    async def test_client_that_is_still_uploading_gets_its_413(self):
        client = await (await LiveServer.start(self, [TALLY])).connect("http")
        client.send(b"POST / HTTP/1.1\r\nContent-Length: 5000000\r\n\r\n" + bytes(5_000_000))
        self.assertTrue((await client.rest()).startswith(b"HTTP/1.1 413 "))
