"""The inspector and the controls."""

from argparse import Namespace
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.cli.common.arguments import CommandError
from boardsvc.cli.common.find_server import locate
from boardsvc.web.access import OperatorAccess
from boardsvc.web.channel import MAX_BODY
from boardsvc.web.operator import CLIENTS_LISTED, PRESENT_FOR
from boardsvc.web.traces import NOTES_PER_LOOK
from tests.support.counter_game import COUNTER
from tests.support.memory import OPERATOR, OPERATOR_TOKEN, MemoryServer
from tests.support.websocket import WebSocketClient
from tests.web.feeds import FEED, Window, sent_events


class OperatorTests(SynchronousTestCase):
    def setUp(self):
        self.server = MemoryServer(COUNTER)
        self.addCleanup(self.server.shut_down)
        self.client = self.server.connect()

    def ask(self, method, path, **headers):
        return self.server.request(method, f"/api/v1/operator/{path}", headers=OPERATOR | headers)

    def tailed(self, feed):
        self.server.advance(1)
        return [note["text"] for _, news in sent_events(feed) for note in news["notes"]]

    def test_only_the_exact_token_as_a_bearer_gets_in(self):
        token = OPERATOR_TOKEN
        wrong = ["", "Bearer", "Bearer é", f"Basic {token}", token, f"Bearer {token}x"]
        for header in [*wrong, f"bearer  {token}"]:
            response = self.ask("GET", f"clients?token={token}", Authorization=header)
            self.assertEqual(response.status, 401 if header in wrong else 200)
            self.assertNotIn("access-control-allow-origin", response.headers)

    def test_client_shows_bytes_commands_refusals_and_what_still_waits(self):
        self.client.send(b"\xef\xbb\xbf1\r\n2\n3\x00")
        shown = self.ask("GET", "clients/1").json()
        self.assertEqual(
            [(note["type"], note["text"]) for note in shown["notes"]],
            [
                ("received", r"\xef\xbb\xbf1\r\n2\n3\x00"),
                ("understood", r"\xef\xbb\xbf1\r"),
                ("refused", "send a number"),
                ("sent", r"not-a-number\n"),
                ("understood", "2"),
                ("sent", r"2\n"),
            ],
        )
        self.assertEqual((shown["waiting"], shown["refusals"]), (r"3\x00", 1))

    def test_console_s_own_connections_are_listed_only_if_asked_for(self):
        WebSocketClient(self.server, "/api/v1/ws/counter", "10.0.0.8", ["console"])
        self.server.request("GET", "/api/v1/matches?limit=0", headers={"X-Boardsvc-Console": 1})
        for query, total in (("", 1), ("console=true", 3), ("search=10.0.0.8", 1)):
            self.assertEqual(self.ask("GET", f"clients?{query}").json()["total"], total, query)

    def test_console_that_asks_for_what_has_gone_earns_no_refusal(self):
        self.server.request("GET", "/api/v1/matches/9", headers={"X-Boardsvc-Console": 1})
        Window(self.server).follow("/api/v1/matches/9")
        self.assertEqual(self.server.inspector.refusals, {})

    def test_step_of_the_wall_clock_changes_new_dates_and_no_age(self):
        self.client.send("1\n")
        self.client.hang_up()
        before = self.ask("GET", "clients/1").json()
        self.server.clock.step(365 * 86400)
        self.server.inspector.forget_idle()
        self.server.connect().send("1\n")
        new, old = self.ask("GET", "clients?present=true").json()["clients"]
        self.assertEqual((old["active"], new["active"][:4]), (before["active"], "2028"))

    def test_operator_alone_may_send_a_large_body(self):
        for headers, status in ((OPERATOR, 404), ({"Authorization": "Bearer x"}, 413)):
            response = self.server.request("POST", "/nowhere", bytes(MAX_BODY + 1), headers)
            self.assertEqual(response.status, status)

    def test_tail_of_everyone_starts_now_and_of_one_client_from_its_past(self):
        self.client.send("1\n")
        everyone, one = self.ask("GET", "tail", **FEED), self.ask("GET", "tail?client=1", **FEED)
        self.server.connect().send("5\n")
        self.assertEqual(self.tailed(everyone), [r"5\n", "5", r"5\n"])
        self.assertEqual(self.tailed(one), [r"1\n", "1", r"1\n"])

    def test_tail_of_a_flood_is_bounded_and_counts_what_it_skips(self):
        feed = self.ask("GET", "tail?kind=counter", **FEED)
        for _ in range(20):
            self.server.connect().send("0\n" * 200)
        shown = len(self.tailed(feed))
        self.assertLess(shown, 2 * NOTES_PER_LOOK)
        self.assertEqual(shown + sent_events(feed)[0][1]["skipped"], 20 * 401)

    def test_search_looks_through_all_clients_and_not_only_those_listed(self):
        self.server.connect("192.0.2.9").send("x\n")
        self.server.advance(1)
        for _ in range(CLIENTS_LISTED):
            self.server.connect()
        self.assertNotIn(2, [each["id"] for each in self.ask("GET", "clients").json()["clients"]])
        for search in ("192.0.2", "NOT-A-NUMBER", "refused+192."):
            found = self.ask("GET", f"clients?search={search}").json()
            self.assertEqual(([each["id"] for each in found["clients"]], found["total"]), ([2], 1))

    def test_those_present_are_the_connected_and_the_recently_heard(self):
        def present():
            found = self.ask("GET", "clients?present=true&kind=nim,counter").json()["clients"]
            return [each["address"] for each in found]

        here = present()
        self.server.connect("192.0.2.9").hang_up()
        self.assertEqual(present(), ["192.0.2.9", *here])
        self.server.advance(PRESENT_FOR)
        self.client.send("1\n")
        self.assertEqual(present(), here)

    def test_connection_is_dropped_once(self):
        self.assertEqual(self.ask("POST", "clients/1/drop").status, 200)
        self.assertEqual((self.client.read(), self.client.closed), (b"dropped\n", True))
        self.assertEqual(self.ask("POST", "clients/1/drop").status, 409)
        self.assertEqual(self.ask("POST", "clients/99/drop").status, 404)

    def test_match_is_ended_once_also_when_it_is_not_in_memory(self):
        self.client.send("1\n")
        self.assertEqual(self.ask("POST", "matches/1/bots").status, 409)
        self.server = self.server.restart()
        statuses = [self.ask("POST", f"matches/{number}/stop").status for number in (1, 1, 2)]
        self.assertEqual(statuses, [200, 409, 404])
        self.assertEqual(self.server.get("/api/v1/matches/1")["stopped"], "operator")


class FindingTests(SynchronousTestCase):
    def test_server_with_no_http_port_is_told_of_that_flag(self):
        folder = Path(self.mktemp())
        folder.mkdir()
        OperatorAccess(folder).publish("http://localhost:8080/")
        OperatorAccess(folder).publish("")
        error = self.assertRaises(CommandError, locate, Namespace(data=folder, url=None))
        self.assertIn("--http-port", str(error))
