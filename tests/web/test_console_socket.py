"""Many requests on the console's one WebSocket."""

import json
from itertools import count, islice

from twisted.internet.defer import Deferred
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.web.channel import MAX_BODY
from boardsvc.web.console_socket import MAX_GETS, MAX_REQUESTS, PATH
from tests.support.counter_game import COUNTER
from tests.support.memory import OPERATOR_TOKEN, MemoryServer
from tests.support.websocket import WebSocketClient

WIRE = f"/api/v1/wires/{COUNTER.record.kind}"


class Window(WebSocketClient):
    def __init__(self, server, **headers):
        super().__init__(server, PATH, **headers)
        self._ids = count()
        self._replies = {}

    def ask(self, method, path, **options):
        request_id = next(self._ids)
        self._replies[request_id] = {"id": request_id, "body": b""}
        self.send(json.dumps({"id": request_id, "method": method, "path": path, **options}))
        self.catch_up()
        return self._replies[request_id]

    def catch_up(self):
        for message in self.read():
            if isinstance(message, bytes):
                self._replies[int.from_bytes(message[:4])]["body"] += message[4:]
            else:
                self._replies[json.loads(message)["id"]].update(json.loads(message))


class ConsoleSocketTests(SynchronousTestCase):
    def setUp(self):
        self.server = MemoryServer(COUNTER)
        self.addCleanup(self.server.shut_down)
        self.window = Window(self.server, Origin="http://localhost:8080")

    def open_wire(self):
        feed = self.window.ask("POST", WIRE, feed=True)
        key = json.loads(feed["body"].split(b"data: ")[1])["key"]
        [protocol] = [each for each in self.server.connections.open if hasattr(each, "departures")]
        return feed, f"{WIRE}/{key}", protocol

    def test_calls_feeds_and_wires_run_side_by_side(self):
        lobby = self.window.ask("GET", "/api/v1/lobby", feed=True)
        wire, path, _ = self.open_wire()
        self.assertEqual(self.window.ask("POST", path, body="42\n")["status"], 200)
        self.server.advance(1)
        listed = self.window.ask("GET", "/api/v1/matches?limit=1")
        self.assertEqual(json.loads(listed["body"]), self.server.get("/api/v1/matches?limit=1"))
        self.assertIn(b'data: "42\\n"', wire["body"])
        self.assertEqual(lobby["body"].count(b"event: state"), 2)
        self.assertEqual((listed["end"], "end" in lobby), (True, False))

    def test_cancelling_a_wire_or_leaving_hangs_it_up(self):
        feed, _, protocol = self.open_wire()
        self.window.send(json.dumps({"id": feed["id"], "cancel": True}))
        self.assertEqual(protocol.departures, 1)
        _, _, protocol = self.open_wire()
        self.window.client.hang_up()
        self.assertEqual((protocol.departures, self.server.connections.open), (1, {}))

    def test_wire_that_is_dropped_breaks_off_alone(self):
        feed, _, protocol = self.open_wire()
        protocol.transport.abortConnection()
        self.server.settle()
        self.assertEqual(self.window.ask("GET", "/healthz")["status"], 200)
        self.assertEqual((feed["end"], protocol.departures), (False, 1))

    def test_operator_s_routes_need_the_token_and_a_page_of_this_origin(self):
        path, elsewhere = "/api/v1/operator/clients", Window(self.server, Origin="http://a.example")
        replies = [
            self.window.ask("GET", path),
            self.window.ask("GET", path, token="wrong\r\nA: b"),
            self.window.ask("GET", path, token=OPERATOR_TOKEN),
            elsewhere.ask("GET", path, token=OPERATOR_TOKEN),
            elsewhere.ask("GET", "/api/v1/addresses"),
            elsewhere.ask("GET", "/api/v1/lobby"),
        ]
        self.assertEqual([reply["status"] for reply in replies], [401, 401, 200, 403, 403, 200])

    def test_window_that_does_not_read_gets_only_the_latest_view_when_it_does(self):
        counter = self.server.connect()
        counter.send("1\n")
        feed = self.window.ask("GET", "/api/v1/matches/1", feed=True)
        self.window.client.transport.producer.pauseProducing()
        for _ in range(20):
            counter.send("1\n")
            self.server.advance(1)
        self.window.client.transport.producer.resumeProducing()
        self.window.catch_up()
        self.assertEqual(feed["body"].count(b"event: state"), 3)
        self.assertIn(b'"events":21', feed["body"])

    def test_limits_refuse_one_request_and_leave_the_rest(self):
        replies = [
            self.window.ask("POST", "/api/v1/lobby", body="x" * (MAX_BODY + 1)),
            self.window.ask("GET", "/" + "x" * 3000),
            self.window.ask("GET", PATH),
            *(self.window.ask("GET", "/api/v1/lobby", feed=True) for _ in range(MAX_REQUESTS + 1)),
        ]
        statuses = [reply["status"] for reply in replies]
        self.assertEqual(statuses, [413, 414, 426, *[200] * MAX_REQUESTS, 503])

    def test_gets_take_turns_and_hold_up_no_feed_or_move(self):
        reads = []
        self.patch(self.server.registry, "row", lambda _: reads.append(Deferred()) or reads[-1])
        gets = [self.window.ask("GET", "/api/v1/matches/9") for _ in range(MAX_REQUESTS - 1)]
        self.assertEqual(len(reads), MAX_GETS)
        self.assertEqual(self.window.ask("POST", "/api/v1/nothing")["status"], 404)
        self.assertEqual(self.window.ask("GET", "/api/v1/lobby", feed=True)["status"], 200)
        self.assertEqual(self.window.ask("GET", "/healthz")["status"], 503)
        for cancelled in (gets[0], gets[-1]):
            self.window.send(json.dumps({"id": cancelled["id"], "cancel": True}))
        for read in islice(reads, 1, None):
            read.callback(None)
            self.server.settle()
        self.window.catch_up()
        statuses = [each.get("status") for each in gets]
        self.assertEqual(statuses, [None, *[404] * (len(gets) - 2), None])

    def test_message_that_is_no_request_closes_the_socket(self):
        for message in ("{", "[]", '{"id":-1,"method":"GET","path":"/"}', b"\xff"):
            window = Window(self.server)
            window.send(message)
            self.assertEqual((window.read(), window.close_code), ([], 1008))
