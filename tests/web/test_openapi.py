"""The check that every test's replies go through can fail."""

from twisted.trial.unittest import SynchronousTestCase

from boardsvc.web import matches
from tests.support.counter_game import COUNTER
from tests.support.memory import MemoryServer
from tests.support.openapi import document

JSON = "application/json"


class CheckTests(SynchronousTestCase):
    def test_wrong_status_type_or_body_is_caught(self):
        check = document().check
        check("GET", "/healthz", 200, JSON, b'{"status":"ok"}')
        for reply in (
            (201, JSON, b'{"status":"ok"}'),
            (200, "text/html", b'{"status":"ok"}'),
            (200, JSON, b'{"status":"fine"}'),
            (500, JSON, b"{}"),
        ):
            self.assertRaises(AssertionError, check, "GET", "//healthz/?a=b", *reply)

    def test_reply_of_a_server_in_memory_is_checked(self):
        server = MemoryServer(COUNTER)
        server.connect().send("1\n")
        self.patch(matches, "row_json", lambda row: {"id": row.id})
        server.get("/api/v1/matches")
        [failure] = self.flushLoggedErrors(AssertionError)
        self.assertIn("$.matches[0]", str(failure.value))
