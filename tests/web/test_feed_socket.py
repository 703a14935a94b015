"""Many feeds on the console's one WebSocket."""

import json

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.web.feed_socket import MAX_FEEDS, PATH
from tests.support.counter_game import COUNTER
from tests.support.memory import OPERATOR, OPERATOR_TOKEN, MemoryServer
from tests.support.websocket import WebSocketClient
from tests.web.feeds import Window


class FeedSocketTests(SynchronousTestCase):
    def setUp(self):
        self.server = MemoryServer(COUNTER)
        self.addCleanup(self.server.shut_down)
        self.window = Window(self.server, Origin="http://localhost:8080")
        self.counter = self.server.connect()
        self.counter.send("1\n")

    def test_feeds_run_side_by_side_until_they_end_or_are_cancelled(self):
        lobby = self.window.follow("/api/v1/lobby")
        events = self.window.follow("//api/v1/matches/1/events/?after=0")
        self.counter.send("2\n")
        self.server.advance(1)
        self.window.send(json.dumps({"id": lobby.id, "cancel": True}))
        self.server.request("POST", "/api/v1/operator/matches/1/stop", headers=OPERATOR)
        self.server.advance(1)
        self.window.catch_up()
        self.assertEqual([data["playing"][0]["events"] for _, data in lobby.events], [1, 2])
        self.assertEqual([name for name, _ in events.events], ["event", "event", "end"])
        self.assertEqual((lobby.ended, events.ended), (False, True))

    def test_window_that_leaves_leaves_nothing_behind(self):
        self.window.client.hang_up()
        before = len(self.server.clock.getDelayedCalls())
        window = Window(self.server)
        for path in ("lobby", "matches/1", "matches/1/events", "operator/tail"):
            self.assertEqual(window.follow(f"/api/v1/{path}", OPERATOR_TOKEN).status, 200)
        window.client.hang_up()
        self.assertEqual(len(self.server.clock.getDelayedCalls()), before)

    def test_operator_s_feeds_need_the_token_and_a_page_of_this_origin(self):
        path, elsewhere = "/api/v1/operator/clients", Window(self.server, Origin="http://a.example")
        feeds = [
            self.window.follow(path),
            self.window.follow(path, "wrong"),
            self.window.follow(path, OPERATOR_TOKEN),
            elsewhere.follow(path, OPERATOR_TOKEN),
            elsewhere.follow("/api/v1/lobby"),
        ]
        self.assertEqual([feed.status for feed in feeds], [401, 401, 200, 403, 200])

    def test_window_that_does_not_read_gets_only_the_latest_view_when_it_does(self):
        feed = self.window.follow("/api/v1/matches/1")
        self.window.client.transport.producer.pauseProducing()
        for _ in range(20):
            self.counter.send("1\n")
            self.server.advance(1)
        self.window.client.transport.producer.resumeProducing()
        self.window.catch_up()
        self.assertEqual([data["events"] for _, data in feed.events], [1, 2, 21])

    def test_feed_that_is_refused_leaves_the_rest(self):
        paths = ["matches/9", "matches", "feeds", "no%ffwhere", "matches/1/events?after=x"]
        paths += ["lobby"] * (MAX_FEEDS + 1)
        statuses = [self.window.follow(f"/api/v1/{path}").status for path in paths]
        self.assertEqual(statuses, [404, 404, 404, 404, 400, *[200] * MAX_FEEDS, 503])

    def test_message_that_is_none_of_its_own_closes_the_socket(self):
        for message in ("{", "[]", '{"id":-1,"follow":"/"}', '{"id":true,"follow":"/"}', b"\xff"):
            socket = WebSocketClient(self.server, PATH)
            socket.send(message)
            self.assertEqual((socket.read(), socket.close_code), ([], 1008))

    def test_long_runs_of_work_that_never_waits_do_not_deepen_the_stack(self):
        self.counter.send("0\n" * 399)
        pipeline = self.server.connect(factory=self.server.site)
        pipeline.send(b"GET /api/v1/matches/1 HTTP/1.1\r\n\r\n" * 400)
        events = self.window.follow("/api/v1/matches/1/events").events
        self.assertEqual((pipeline.read().count(b"200 OK"), len(events)), (400, 400))

    def test_idle_feeds_read_nothing(self):
        feeds = [self.window.follow(f"/api/v1/matches/1{part}") for part in ("", "/events")]
        self.server.advance(1)
        looks, live = [], self.server.registry.live
        self.patch(self.server.registry, "live", lambda each: looks.append(each) or live(each))
        self.server.advance(60)
        self.assertEqual(looks, [])
        self.counter.send("1\n")
        self.window.catch_up()
        self.assertEqual([len(feed.events) for feed in feeds], [2, 2])

    def test_view_with_integer_keys_is_sent_and_one_that_fails_says_so(self):
        self.patch(COUNTER.record, "view", lambda state: {"heaps": {1: 3}})
        self.assertEqual(self.server.get("/api/v1/matches/1")["view"], {"heaps": {"1": 3}})
        feed = self.window.follow("/api/v1/matches/1")
        self.patch(COUNTER.record, "view", lambda state: {"heaps": object()})
        self.counter.send("1\n")
        self.server.advance(5)
        self.window.catch_up()
        self.assertEqual([name for name, _ in feed.events], ["state", "refusal"])
        self.assertEqual(len(self.flushLoggedErrors(TypeError)), 1)
