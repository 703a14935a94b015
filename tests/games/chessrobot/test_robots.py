from twisted.internet.defer import Deferred
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.refusal import Unavailable
from boardsvc.games.chessrobot.lobby.robots import Robots
from tests.games.chessrobot.conversation import Conversation
from tests.support.clock import Clock
from tests.support.memory import OPERATOR

LIST = "/api/v1/chess/robots"


class Limit(SynchronousTestCase):
    def test_past_the_limit_only_new_robots_are_refused_until_one_falls_silent(self):
        clock = Clock()
        robots = Robots(clock, standby_seconds=60, limit=2)

        def stand_by(sn):
            return Deferred.fromCoroutine(robots.stand_by(sn))

        self.successResultOf(stand_by("a"))
        self.successResultOf(stand_by("b"))
        clock.advance(40)
        self.successResultOf(stand_by("a"))
        self.failureResultOf(stand_by("c"), Unavailable)
        clock.advance(40)
        self.successResultOf(stand_by("c"))
        self.failureResultOf(stand_by("b"), Unavailable)
        listed = self.successResultOf(Deferred.fromCoroutine(robots.page("", 10)))
        self.assertEqual([robot.sn for robot in listed], ["a", "c"])


class Listing(Conversation):
    def listed(self, query=""):
        return self.server.request("GET", LIST + query, headers=OPERATOR).json()["robots"]


class OperatorsList(Listing):
    def assert_robot(self, state, game):
        self.assertEqual([(each["state"], each["game"]) for each in self.listed()], [(state, game)])

    def test_it_is_for_the_operator_alone(self):
        response = self.server.request("GET", LIST)
        self.assertEqual(response.status, 401)
        self.assertNotIn("access-control-allow-origin", response.headers)

    def test_it_follows_a_robots_life(self):
        self.stand_by()
        self.server.advance(61)
        seen = "2027-01-15T08:00:00.000Z"
        offline = {"sn": "1", "state": "offline", "seen": seen, "game": None, "simulated": False}
        self.assertEqual(self.listed(), [offline | {"address": None, "lichess": False}])
        self.stand_by()
        self.assert_robot("available", None)
        self.begin()
        self.assert_robot("staged", 1)
        self.play("e2e4")
        self.assert_robot("playing", 1)
        self.resign()
        self.assert_robot("offline", None)

    def test_a_robot_that_restarted_has_left_its_game_behind(self):
        self.begin()
        self.play("e2e4")
        self.stand_by()
        self.play("a2a3")
        self.assert_robot("available", None)

    def test_after_a_restart_a_robot_is_known_by_its_staged_game_or_next_move(self):
        self.begin()
        self.restart()
        self.assert_robot("staged", 1)
        self.play("e2e4")
        self.restart()
        self.play("a2a3")
        self.assert_robot("playing", 1)

    def test_it_is_paged_by_serial_number(self):
        for sn in "dacb":
            self.stand_by(sn)
        self.assertEqual([robot["sn"] for robot in self.listed("?after=a&limit=2")], ["b", "c"])
        for limit in "0", "1001", "many":
            response = self.server.request("GET", f"{LIST}?limit={limit}", headers=OPERATOR)
            self.assert_error(response, 400, "`limit`")


class SimulatedRobot(Listing):
    flags = ("--demo",)

    def test_it_is_always_available(self):
        self.start(sn="demo")
        [robot] = self.listed()
        self.assertEqual(robot, robot | {"sn": "demo", "state": "available", "simulated": True})
