"""HTTP as small and careless clients speak it."""

import json
import re
from urllib.parse import quote

from twisted.internet.defer import Deferred
from twisted.logger import capturedLogs, formatEvent
from twisted.trial.unittest import SynchronousTestCase, TestCase

from boardsvc.core.connection.inbox import MAX_INBOX
from boardsvc.core.http import Routes, json_app
from boardsvc.core.refusal import Refusal
from boardsvc.core.scheduling.fair_queue import SHARE
from boardsvc.games.chessrobot.plugin import GAME as CHESS
from boardsvc.web.channel import MAX_BODY, MAX_TARGET, STALLED_BODY
from boardsvc.web.site import Site
from tests.support.counter_game import COUNTER
from tests.support.live import LiveServer
from tests.support.memory import OPERATOR_TOKEN, MemoryServer, Response

CHUNKED = b"POST /echo HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"


def echo_request(text):
    return b"POST /echo HTTP/1.1\r\nContent-Length: %d\r\n\r\n<%s>" % (len(text) + 2, text)


def echoes(client):
    return re.findall(rb"<(\w*)>", client.read())


class Echo:
    app = json_app()

    def __init__(self, clock):
        self.clock = clock
        self.gate = Deferred()

    @app.route("/slow")
    def slow(self, request):
        self.clock.rightNow += 1.5 * SHARE
        return request.reply_bytes(b"<slow>", "text/plain")

    @app.route("/held")
    async def held(self, request):
        await self.gate
        return request.reply_bytes(b"<held>", "text/plain")

    @app.route("/echo", methods=["POST"])
    def echo(self, request):
        return request.reply_bytes(request.body, "text/plain")

    @app.route("/move", methods=["POST"])
    def move(self, request):
        if "move" not in (fields := request.fields()):
            raise Refusal("missing-field", "`move` is missing")
        return request.reply(fields)

    @app.route("/crash")
    def crash(self, request):
        raise ZeroDivisionError


class EchoTestCase(SynchronousTestCase):
    def setUp(self):
        self.server = MemoryServer(COUNTER)
        self.echo = Echo(self.server.clock)
        self.server.site = Site(self.server.connections, self.server.site.gate)
        self.server.site.mount(Routes(("/",), self.echo.app, cors=True))

    def raw(self, data):
        client = self.server.connect(factory=self.server.site)
        client.send(data)
        return Response(client)


class SiteTests(EchoTestCase):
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

    def test_target_at_the_limit_is_routed(self):
        for length, status in ((MAX_TARGET, 200), (MAX_TARGET + 1, 414)):
            response = self.server.request("POST", "/echo?".ljust(length, "a"))
            self.assertEqual(response.status, status)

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

    def test_a_key_that_is_posted_to_the_wrong_place_is_not_in_the_inspector(self):
        bodies = [b'{"sn":1,"key":"hunter2"}', b"sn=1&Key=hunter2", b'{"key":"hunter2"']
        for method, path in (("POST", "/nowhere"), ("PUT", "/echo"), ("POST", "/move")):
            for body in [*bodies, '{"key":"hunter2"}'.encode("utf-16")]:
                self.server.request(method, path, body)
        self.server.request("POST", "/nowhere", b"hunter2")
        self.server.request("POST", "/move", b"mvoe=e4")
        [trace] = self.server.inspector.traces.values()
        self.assertNotIn("hunter2", repr(trace.notes).replace(r"\x00", ""))
        self.assertIn("POST /nowhere (24 bytes, not shown)", repr(trace.notes))
        self.assertIn("POST /move mvoe=e4", repr(trace.notes))

    def test_absolute_target_is_routed_by_its_path(self):
        for target in ("http://10.0.0.5:8080/echo?a=b", "HTTPS://boardsvc.local//echo/"):
            self.assertEqual(self.server.request("POST", target, b"hi").body, b"hi")
        self.assert_error(self.server.request("GET", "http://boardsvc.local"), 404)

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


class LengthTests(EchoTestCase):
    BODY = '{"name":"Şükrü","move":"e4"}'

    def post(self, body, length=None):
        header = b"" if length is None else b"Content-Length: %d\r\n" % length
        return self.raw(b"POST /move HTTP/1.1\r\n%s\r\n%s" % (header, body.encode()))

    def assert_one_refusal(self, response, words):
        self.assertEqual(response.status, 400)
        self.assertIn(words, response.json()["error"])

    def test_padding_after_a_body_is_ignored_whenever_it_comes(self):
        for padding in (b"\r\n\r\n", b"\n\n\n", b"\0", b"\0\r\n \r\n"):
            client = self.raw(echo_request(b"a") + padding + echo_request(b"b")).client
            client.send(padding)
            client.send(echo_request(b"c"))
            self.assertEqual(re.findall(rb"HTTP/1.1 (\d+)", client.read()), [b"200"] * 3)
            self.assertFalse(client.closed)

    def test_body_with_no_length_names_the_header(self):
        response = self.post(self.BODY)
        self.assert_one_refusal(response, "no `Content-Length` header")
        self.assertNotIn(b"is missing", response.body)
        self.assertTrue(response.client.closed)

    def test_body_with_no_length_that_comes_late_names_the_header_too(self):
        response = self.post("")
        self.assert_one_refusal(response, "no `Content-Length` header")
        response.client.read()
        response.client.send(self.BODY + "\r\n")
        self.assertIn(b"no `Content-Length` header", response.client.read())

    def test_empty_body_that_was_declared_is_not_blamed_on_the_header(self):
        self.assertEqual(self.post("", 0).json(), {"error": "`move` is missing"})

    def test_length_in_characters_is_named(self):
        response = self.post(self.BODY, len(self.BODY))
        self.assert_one_refusal(response, "`Content-Length` is 28, but 31 bytes came")
        late = self.post(self.BODY[:-3], len(self.BODY))
        self.assert_one_refusal(late, "must count the body's bytes, not its characters")

    def test_form_that_lost_its_end_is_never_read_as_another_move(self):
        for form in ("name=Ş&move=e7e8q", "name=Ş&move=e7e8Q", "name=ŞŞ&move=E7E8Q"):
            self.assert_one_refusal(self.post(form, len(form)), "`Content-Length` is")

    def test_whole_json_is_served_whatever_follows_it(self):
        self.assertEqual(self.post('{"move":"e4"}junk\r\n', 13).json(), {"move": "e4"})

    def test_length_that_is_too_large_is_named_once_the_client_stalls_or_stops(self):
        stalled, stopped, slow = (self.post(body, 40) for body in (self.BODY, "move=e4", "{"))
        stopped.client.protocol.readConnectionLost()
        self.server.advance(STALLED_BODY)
        self.assert_one_refusal(stalled, "`Content-Length` is 40, but only 31 bytes")
        self.assert_one_refusal(stopped, "`Content-Length` is 40, but only 7 bytes")
        slow.client.send('"move":"e4"}'.rjust(39))
        self.assertEqual(slow.status, 200)


class FeedTests(SynchronousTestCase):
    def test_head_gets_the_headers_and_leaves_the_connection_free(self):
        server = MemoryServer(COUNTER)
        server.connect().send("1\n")
        client = server.connect(factory=server.site)
        for path in ("lobby", "matches/1", "matches/1/events", "operator/tail"):
            headers = f"Accept: text/event-stream\r\nAuthorization: Bearer {OPERATOR_TOKEN}"
            client.send(f"HEAD /api/v1/{path} HTTP/1.1\r\n{headers}\r\n\r\n")
            self.assertRegex(client.read(), rb"(?s)^HTTP/1.1 200 .*text/event-stream.*\r\n\r\n$")


class PipeliningTests(EchoTestCase):
    HELD = b"GET /held HTTP/1.1\r\n\r\n"

    def test_replies_keep_their_order_however_the_requests_are_cut(self):
        numbers = [b"%d" % number for number in range(200)]
        chunked = CHUNKED + b"3\r\n<c>\r\n0\r\n\r\n"
        stream = chunked + self.HELD + b"".join(map(echo_request, numbers))
        for size in (1, 2, 7, 5000, len(stream)):
            self.echo.gate, client = Deferred(), self.raw(b"").client
            for start in range(0, len(stream), size):
                client.send(stream[start : start + size])
            self.echo.gate.callback(None)
            self.assertEqual(echoes(client), [b"c", b"held", *numbers])

    def test_flood_gives_way_to_the_reactor_and_to_other_clients(self):
        flooder, other = self.raw(b"").client, self.raw(b"").client
        flooder.protocol.dataReceived(b"GET /slow HTTP/1.1\r\n\r\n" * 10)
        self.assertEqual(echoes(flooder), [b"slow"])
        other.transport.write = flooder.transport.write
        other.send(echo_request(b"other"))
        self.assertEqual(echoes(flooder), [b"slow", b"other", *[b"slow"] * 8])

    def test_client_may_leave_while_any_part_of_its_request_waits_its_turn(self):
        for request in (echo_request(b"gone"), CHUNKED + b"3\r\n<c>\r\n0\r\n\r\n"):
            for cut in range(len(request)):
                flooder, leaver = self.raw(b"").client, self.raw(request[:cut]).client
                flooder.protocol.dataReceived(b"GET /slow HTTP/1.1\r\n\r\n" * 2)
                leaver.protocol.dataReceived(request[cut:])
                leaver.hang_up()
                self.assertEqual((echoes(leaver), self.flushLoggedErrors()), ([], []))
                flooder.hang_up()

    def test_client_that_does_not_read_is_not_answered_until_it_does(self):
        client = self.raw(self.HELD + echo_request(b"next")).client
        client.transport.producer.pauseProducing()
        self.echo.gate.callback(None)
        self.assertEqual(echoes(client), [b"held"])
        client.transport.producer.resumeProducing()
        self.assertEqual(echoes(client), [b"next"])

    def test_reading_stops_while_the_inbox_is_full(self):
        client = self.raw(self.HELD).client
        client.transport.producer.pauseProducing()
        client.send(echo_request(bytes(MAX_BODY - 2))[:MAX_INBOX])
        self.assertEqual(client.transport.producerState, "producing")
        client.send(b"!")
        self.echo.gate.callback(None)
        self.assertEqual(client.transport.producerState, "paused")
        client.transport.producer.resumeProducing()
        self.assertEqual(client.transport.producerState, "producing")

    def test_requests_sent_before_a_half_close_are_all_answered(self):
        client = self.raw(self.HELD + echo_request(b"last") + b"GET /unfini").client
        client.protocol.readConnectionLost()
        self.echo.gate.callback(None)
        self.server.settle()
        self.assertEqual((echoes(client), client.closed), ([b"held", b"last"], True))


class SocketTests(TestCase):
    async def test_client_that_closes_its_half_gets_its_reply(self):
        client = await (await LiveServer.start(self, [COUNTER])).connect("http")
        client.send(b"GET /api/v1/matches HTTP/1.1\r\n\r\n")
        client.transport.loseWriteConnection()
        self.assertEqual(json.loads((await client.rest()).split(b"\r\n\r\n")[1]), {"matches": []})

    async def test_client_that_is_still_uploading_gets_its_413(self):
        client = await (await LiveServer.start(self, [COUNTER])).connect("http")
        client.send(b"POST / HTTP/1.1\r\nContent-Length: 5000000\r\n\r\n" + bytes(5_000_000))
        self.assertTrue((await client.rest()).startswith(b"HTTP/1.1 413 "))

    async def test_robot_with_every_careless_habit_plays_a_game_on_one_connection(self):
        server = await LiveServer.start(self, [CHESS], "--chess-engine", "builtin")
        client = await server.connect("http")

        async def post(path, **fields):
            body = quote(json.dumps(fields))
            head = f"POST http://10.0.0.5:8080/api/{path} HTTP/1.1\nContent-Length: {len(body)}"
            client.send(f"{head}\n\n{body}\r\n\r\n")
            self.assertRegex(await client.until(b"\r\n\r\n"), rb"^HTTP/1.1 200 ")
            return json.loads(await client.until(b"}") + b"}")

        await post("robots", sn=7)
        game = await post("games", sn=7, player="white")
        ticket = {"id": game["id"], "token": game["token"]}
        self.assertEqual((await post("games/play", **ticket, move="e2e4"))["result"], "AI_MOVE")
        self.assertEqual((await post(f"games/{game['id']}/resign", **ticket))["result"], "RESIGN")
