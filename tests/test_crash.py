"""The server is killed at random moments while clients play. Nothing acknowledged may be lost.

BOARDSVC_KILLS sets how often.
"""

import os
import subprocess
import sys
from pathlib import Path
from random import Random

from twisted.internet import defer, threads
from twisted.trial.unittest import TestCase

from tests.support.memory import OPERATOR_TOKEN
from tests.support.process import Daemon, eventually, is_alive
from tests.support.retrying_clients import PlayThroughFaults, pause
from tests.support.retrying_clients.chess import Robot, TwoRobots
from tests.support.retrying_clients.okey import Table
from tests.support.retrying_clients.tournaments import ChessTournaments, EinsteinTournaments

KILLS = int(os.environ.get("BOARDSVC_KILLS", "18"))
FLAGS = (
    *("--okey-gap", 0, "--okey-turn-timeout", 0, "--okey-deal-pause", 0.05),
    *("--arduino-gap", 0, "--chess-engine", "builtin", "--chess-think", 0.01),
)


class ForkedDaemon(Daemon):
    """Each start is a new process, forked from one that has only imported the server."""

    _parent = None

    async def run_twistd(self):
        if self._parent is None:
            program = Path(__file__).parent / "support" / "forking_twistd.py"
            command = [sys.executable, "-P", program, "boardsvc", *self.arguments]
            self._parent = subprocess.Popen(
                list(map(str, command)),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                bufsize=0,
                cwd=self.folder,
                env=self.environment,
            )
            self._test.addCleanup(self._parent.communicate)
        self._parent.stdin.write(b"\n")
        assert await threads.deferToThread(self._parent.stdout.readline) == b"0\n"


class CrashTests(PlayThroughFaults, TestCase):
    timeout = 240 + 10 * KILLS

    def setUp(self):
        self.waiting = None  # while the server is down

    def before_retrying(self):
        if self.waiting is None:
            return pause()
        self.waiting.append(defer.Deferred())
        return self.waiting[-1]

    async def test_every_acknowledged_move_survives_and_none_is_doubled(self):
        self.server = ForkedDaemon(self, *FLAGS)
        self.server.environment["BOARDSVC_OPERATOR_TOKEN"] = OPERATOR_TOKEN
        await self.server.start()
        clients = {
            "chess against the engine": Robot(self, "alone"),
            "two-robot chess": TwoRobots(self, "pair"),
            "Okey deals": Table(self),
            "Okey matches": Table(self, points=2),
            "chess tournaments": ChessTournaments(self),
            "EinStein tournaments": EinsteinTournaments(self),
        }
        await self.play_through(self.kill_and_restart, list(clients.values()))
        self.assertGreater(self.children_seen, 0)
        self.server.assert_no_traceback()
        if "BOARDSVC_KILLS" in os.environ:
            print(f"\n{KILLS} kills, {self.children_seen} children")
            for name, client in clients.items():
                print(f"{name}: {client.moves} acknowledged moves in {client.games_played} games")

    async def kill_and_restart(self):
        """Each client in turn must have moved again since the last kill."""
        random, self.children_seen = Random(KILLS), 0
        for kill in range(KILLS):
            client = self.clients[kill % len(self.clients)]
            moves = client.moves + random.randint(1, 2)
            await eventually(lambda client=client, moves=moves: client.moves >= moves, 120)
            await pause(random.uniform(0, 0.03))
            self.waiting = []
            children = await self.server.kill()
            await self.server.start()
            await eventually(lambda children=children: not any(map(is_alive, children)))
            self.children_seen += len(children)
            waiting, self.waiting = self.waiting, None
            for client in waiting:
                client.callback(None)
