"""/api/v1/matches: lists, records and feeds."""

import json

from twisted.trial.unittest import SynchronousTestCase

from tests.support.counter_game import COUNTER
from tests.support.memory import OPERATOR, MemoryServer
from tests.web.feeds import FEED, sent_events


class MatchesTests(SynchronousTestCase):
    def setUp(self):
        self.server = MemoryServer(COUNTER)
        self.addCleanup(self.server.shut_down)
        self.roster = self.server.game.roster
        self.match = self.roster.open()
        self.match.add(1, "secret")

    def ids(self, query):
        return [match["id"] for match in self.server.get(f"/api/v1/matches?{query}")["matches"]]

    def amounts(self, response):
        return [data.get("amount", name) for name, data in sent_events(response)]

    def test_match_is_described_without_its_key(self):
        at = "2027-01-15T08:00:00.000Z"
        self.assertEqual(
            self.server.get("/api/v1/matches/1"),
            {
                "id": 1,
                "kind": "counter",
                "state": "playing",
                "started": at,
                "updated": at,
                "events": 1,
                "headline": "total 1",
                "winner": None,
                "stopped": None,
                "participants": [],
                "recorded": True,
                "takes_bots": False,
                "view": {"total": 1},
            },
        )

    def test_list_is_newest_first_filtered_and_paged_over_stored_and_live(self):
        self.roster.open().add(100)
        self.roster.open(recorded=False).add(1)
        self.roster.open().add(100)
        self.assertEqual(self.ids(""), [4, 3, 2, 1])
        self.assertEqual(self.ids("limit=2"), [4, 3])
        self.assertEqual(self.ids("limit=2&before=3"), [2, 1])
        self.assertEqual(self.ids("state=finished&kind=counter"), [4, 2])
        self.assertEqual(self.ids("state=playing"), [3, 1])

    def test_bad_parameter_is_named(self):
        for query in ("kind=go", "state=over", "limit=0", "limit=501", "before=x", "before=-1"):
            response = self.server.request("GET", f"/api/v1/matches?{query}")
            self.assertEqual(response.status, 400)
            self.assertIn(f"`{query.split('=')[0]}` must be", response.json()["error"])

    def test_unknown_match_is_404(self):
        for path in ("2", "0", "9" * 100, "x", "2/events", "2/export"):
            self.assertEqual(self.server.request("GET", f"/api/v1/matches/{path}").status, 404)

    def test_record_and_export_show_only_what_is_public(self):
        self.match.add(2)
        events = self.server.get("/api/v1/matches/1/events")["events"]
        self.assertEqual(
            events[0], {"number": 0, "at": "2027-01-15T08:00:00.000Z", "type": "added", "amount": 1}
        )
        self.assertEqual(self.server.get("/api/v1/matches/1/events?after=0")["events"], events[1:])
        export = self.server.request("GET", "/api/v1/matches/1/export").body
        self.assertEqual([json.loads(line) for line in export.splitlines()], events)

    def test_record_comes_in_pages_that_say_whether_more_follow(self):
        for amount in (2, 3, 4):
            self.match.add(amount)
        for query, totals, more in (
            ("limit=3", [1, 3, 6], True),
            ("limit=4", [1, 3, 6, 10], False),
            ("limit=1&after=1", [6], True),
            ("limit=5&after=2", [10], False),
            ("limit=5&after=3", [], False),
        ):
            page = self.server.get(f"/api/v1/matches/1/events?views=true&{query}")
            self.assertEqual([event["view"]["total"] for event in page["events"]], totals)
            self.assertIs(page["more"], more)
        self.assertEqual(self.server.request("GET", "/api/v1/matches/1/events?limit=0").status, 400)

    def test_unreadable_match_is_said_to_be_so_and_is_still_listed(self):
        self.server.disk.sql("UPDATE events SET body = 'null'")
        self.server = self.server.restart()
        for path in ("1", "1/events", "1/export"):
            response = self.server.request("GET", f"/api/v1/matches/{path}")
            self.assertEqual(response.status, 410)
            self.assertEqual(response.json()["error"], "match 1 cannot be read: event 0 is damaged")
        self.assertEqual(self.ids(""), [1])

    def test_damaged_row_is_unreadable_and_the_rest_are_listed(self):
        self.roster.open().add(2)
        self.server.disk.sql("PRAGMA ignore_check_constraints = ON")
        for damage in ("started = 1e300", "started = 0, phase = 'plaxing'"):
            self.server.disk.sql(f"UPDATE matches SET {damage} WHERE id = 1")
            self.server = self.server.restart()
            for path in ("1", "1/events", "1/export"):
                for headers in ({}, FEED):
                    response = self.server.request("GET", f"/api/v1/matches/{path}", b"", headers)
                    self.assertEqual(response.status, 410)
            stop = self.server.request("POST", "/api/v1/operator/matches/1/stop", b"", OPERATOR)
            lobby = self.server.get("/api/v1/lobby")
            self.assertEqual((stop.status, self.ids(""), len(lobby["playing"])), (410, [2], 1))
            self.assertEqual(self.server.inspector.refusals["http", "unreadable-match"], 7)

    def test_feed_gives_the_past_then_each_new_event_then_ends(self):
        feed = self.server.request("GET", "/api/v1/matches/1/events", headers=FEED)
        self.match.add(2)
        self.server.settle()
        self.assertEqual(self.amounts(feed), [1, 2])
        self.match.add(99)
        self.server.settle()
        self.assertEqual((self.amounts(feed), feed.client.closed), ([1, 2, 99, "end"], True))

    def test_feed_resumes_after_the_last_event_seen(self):
        self.match.add(2)
        headers = {**FEED, "Last-Event-ID": "0"}
        feed = self.server.request("GET", "/api/v1/matches/1/events", headers=headers)
        self.assertEqual(self.amounts(feed), [2])

    def test_slow_spectator_holds_nobody_up_and_misses_nothing(self):
        feed = self.server.request("GET", "/api/v1/matches/1/events", headers=FEED)
        feed.client.transport.producer.pauseProducing()
        for amount in (2, 3, 4):
            self.successResultOf(self.match.add(amount))
        self.server.settle()
        self.assertEqual(self.amounts(feed), [1, 2])
        feed.client.transport.producer.resumeProducing()
        self.server.settle()
        self.assertEqual(self.amounts(feed), [1, 2, 3, 4])

    def test_spectator_who_leaves_leaves_nothing_behind(self):
        timers = len(self.server.clock.getDelayedCalls())
        self.server.request("GET", "/api/v1/matches/1/events", headers=FEED).client.hang_up()
        self.assertEqual(len(self.server.clock.getDelayedCalls()), timers)
        self.assertEqual(self.server.registry._subscribers, {})

    def test_each_event_can_bring_the_view_that_it_left(self):
        self.match.add(2)
        events = self.server.get("/api/v1/matches/1/events?views=true")["events"]
        self.assertEqual([event["view"] for event in events], [{"total": 1}, {"total": 3}])


class ViewFeedTests(SynchronousTestCase):
    def setUp(self):
        self.server = MemoryServer(COUNTER)
        self.addCleanup(self.server.shut_down)

    def watch(self, match):
        return self.server.request("GET", f"/api/v1/matches/{match.id}", headers=FEED)

    def totals(self, feed):
        return [data["view"]["total"] for name, data in sent_events(feed) if name == "state"]

    def test_slow_tab_skips_to_the_latest_and_holds_nobody_up(self):
        match = self.server.game.roster.open()
        quick, slow = self.watch(match), self.watch(match)
        slow.client.transport.producer.pauseProducing()
        for _ in range(3):
            self.successResultOf(match.add(1))
            self.server.advance(5)
        slow.client.transport.producer.resumeProducing()
        self.assertEqual((self.totals(quick), self.totals(slow)), ([0, 1, 2, 3], [0, 1, 3]))

    def test_view_is_worked_out_once_for_any_number_of_tabs(self):
        match, calls = self.server.game.roster.open(), []
        match.view = lambda: calls.append(1) or {"total": match.state.total}
        feeds = [self.watch(match) for _ in range(5)]
        match.add(1)
        self.server.advance(0.1)
        self.assertEqual(([self.totals(feed) for feed in feeds], len(calls)), ([[0, 1]] * 5, 2))

    def test_end_of_an_unrecorded_match_is_seen(self):
        match = self.server.game.roster.open(recorded=False)
        feed = self.watch(match)
        match.add(100)
        self.server.advance(5)
        self.assertEqual([name for name, _ in sent_events(feed)], ["state", "state"])
        self.assertEqual(self.totals(feed), [0, 100])

    def test_discarded_match_is_said_to_be_gone(self):
        match = self.server.game.roster.open()
        feed = self.watch(match)
        self.server.game.roster.discard(match)
        self.server.advance(5)
        self.assertEqual(sent_events(feed)[-1][1]["code"], "no-match")

    def test_last_tab_to_leave_leaves_nothing_behind(self):
        match = self.server.game.roster.open()
        timers = len(self.server.clock.getDelayedCalls())
        for wait in (0, 0.5):
            feed = self.watch(match)
            self.server.advance(wait)
            feed.client.hang_up()
            self.assertEqual(len(self.server.clock.getDelayedCalls()), timers)
            self.assertEqual(self.server.registry._subscribers, {})
