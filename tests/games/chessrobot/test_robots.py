from twisted.internet.task import Clock
from twisted.trial.unittest import SynchronousTestCase

from boardsvc.core.refusal import Unavailable
from boardsvc.games.chessrobot.robots import Robots


class Limit(SynchronousTestCase):
    def test_past_the_limit_only_new_robots_are_refused_until_one_falls_silent(self):
        clock = Clock()
        robots = Robots(clock, standby_seconds=60, limit=2)
        robots.stand_by("a")
        robots.stand_by("b")
        clock.advance(40)
        robots.stand_by("a")
        self.assertRaises(Unavailable, robots.stand_by, "c")
        clock.advance(40)
        robots.stand_by("c")
        self.assertRaises(Unavailable, robots.stand_by, "b")
