"""A game's TCP wire over HTTP."""

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.connection.send_queue import MAX_BACKLOG
from tests.support.counter_game import COUNTER
from tests.support.memory import MemoryServer
from tests.web.feeds import FEED, sent_events


class WireTests(SynchronousTestCase):
    def setUp(self):
        self.server = MemoryServer(COUNTER)
        self.addCleanup(self.server.shut_down)
        self.feed = self.server.request("POST", "/api/v1/wires/counter", headers=FEED)
        [(_, opened)] = sent_events(self.feed)
        self.path = f"/api/v1/wires/counter/{opened['key']}"
        [self.protocol] = [c for c in self.server.connections.open if hasattr(c, "departures")]

    def send(self, data):
        return self.server.request("POST", self.path, data).status

    def test_bytes_go_both_ways_and_the_page_learns_its_match(self):
        self.assertEqual([self.send(b"4"), self.send(b"2\nx\n")], [200, 200])
        self.assertEqual(
            sent_events(self.feed)[1:],
            [
                ("seat", {"role": "counting", "match": 1}),
                ("data", "42\n"),
                ("data", "not-a-number\n"),
            ],
        )

    def test_page_that_leaves_is_a_client_that_hung_up(self):
        self.feed.client.hang_up()
        self.assertEqual((self.protocol.departures, self.send(b"1\n")), (1, 404))
        self.assertEqual(self.server.connections.open, {})

    def test_game_that_hangs_up_ends_the_feed(self):
        self.send(b"1" * 200)
        self.assertEqual(sent_events(self.feed)[1:], [("data", "long-line\n"), ("end", None)])
        self.assertEqual(self.protocol.departures, 1)

    def test_page_that_does_not_read_is_dropped_like_any_slow_reader(self):
        self.feed.client.transport.producer.pauseProducing()
        self.protocol.send(b"x" * (MAX_BACKLOG + 1))
        self.server.settle()
        self.assertEqual((self.feed.client.closed, self.protocol.departures), (True, 1))

    def test_page_that_sends_faster_than_the_game_reads_is_told_to_wait(self):
        self.server.commits.hold()
        self.assertEqual([self.send(b"0\n" * 30_000) for _ in range(3)], [200, 200, 503])

    def test_wrong_requests_are_explained(self):
        for path, headers, status in (
            ("go", FEED, 404),
            ("counter", {}, 400),
            ("counter/x", {}, 404),
        ):
            response = self.server.request("POST", f"/api/v1/wires/{path}", headers=headers)
            self.assertEqual((response.status, list(response.json())), (status, ["error"]))
