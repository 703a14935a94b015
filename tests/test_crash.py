"""The server is killed at random moments while clients play. Nothing acknowledged may be lost.

BOARDSVC_KILLS sets how often.
"""

import os
from random import Random

from twisted.trial.unittest import TestCase

from tests.support.process import Daemon, eventually, is_alive
from tests.support.retrying_clients import PlayThroughFaults, pause

KILLS = int(os.environ.get("BOARDSVC_KILLS", "10"))


class CrashTests(PlayThroughFaults, TestCase):
    timeout = 120 + 10 * KILLS

    async def test_every_acknowledged_move_survives_and_none_is_doubled(self):
        flags = ("--okey-gap", 0, "--okey-turn-timeout", 0, "--chess-think", 0.05)
        self.server = await Daemon(self, *flags).start()
        moves = await self.play_through(self.kill_and_restart, robots=3, tables=1)
        self.assertGreater(moves, 10 * KILLS)
        self.assertGreater(self.children_seen, 0)
        self.server.assert_no_traceback()
        if "BOARDSVC_KILLS" in os.environ:
            print(f"\n{KILLS} kills, {self.children_seen} children, {moves} acknowledged moves")

    async def kill_and_restart(self):
        random, self.children_seen = Random(KILLS), 0
        for _ in range(KILLS):
            await pause(random.uniform(0.2, 1.5))
            children = await self.server.kill()
            await self.server.start()
            await eventually(lambda children=children: not any(map(is_alive, children)))
            self.children_seen += len(children)
