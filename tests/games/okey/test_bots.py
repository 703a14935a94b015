"""Bots that the operator seats."""

from boardsvc.core.lifecycle import StopReason
from tests.games.okey.room import RoomTestCase


class OperatorTests(RoomTestCase):
    def setUp(self):
        self.serve()
        self.friends = self.gather(2)
        self.match = self.server.registry.live(1)

    def test_bots_fill_a_private_room_at_once_and_only_once(self):
        self.match.fill_with_bots()
        self.match.fill_with_bots()
        view = self.server.get("/api/v1/matches/1")["view"]
        self.assertEqual(view["players"], ["person", "person", "bot", "bot"])
        for friend in self.friends:
            self.assertEqual(sum(each.get("msg") == "Game Start" for each in friend.hear()), 1)

    def test_a_room_that_was_stopped_gets_no_bots(self):
        self.match.stop(StopReason.OPERATOR)
        self.match.fill_with_bots()
        events = self.server.get("/api/v1/matches/1/events")["events"]
        self.assertEqual([event["type"] for event in events[-2:]], ["seated", "stopped"])
