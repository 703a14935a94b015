"""examples/robot, run as its reader would run it, against the real server."""

import io
import os
import runpy
import sys
from contextlib import redirect_stdout
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import chess
from twisted.internet import defer, reactor, task
from twisted.trial.unittest import TestCase

from boardsvc.core.lifecycle import Phase
from boardsvc.games.chessrobot.plugin import GAME
from tests.games.chessrobot.conversation import Conversation
from tests.games.chessrobot.games import after, in_uci
from tests.games.chessrobot.table import sensed
from tests.support.checkout import ROOT
from tests.support.live import LiveServer
from tests.support.memory import OPERATOR
from tests.support.process import run

ROBOT = ROOT / "examples" / "robot" / "robot.py"
BUILTIN = ("--chess-engine", "builtin")
KEY = "sevens-key"


class ChosenMoves(Conversation):
    """What a person who moves at random may never do. Each test's person moves when told to."""

    def setUp(self):
        super().setUp()
        with patch.object(sys, "path", [str(ROBOT.parent), *sys.path]):
            self.robot = SimpleNamespace(**runpy.run_path(ROBOT))
        del sys.modules["table"]
        self.output = self.enterContext(redirect_stdout(io.StringIO()))
        self.begin()
        self.table, self.button = self.robot.Table(), defer.DeferredQueue()
        self.table.persons_move = lambda fen: self.button.get()
        game = self.post("/api/robots/", sn=1, detail=True).json()
        playing = self.robot.Game(
            SimpleNamespace(post=self.post_for_robot), self.table, game
        ).play()
        self.playing = defer.ensureDeferred(playing)

    async def post_for_robot(self, path, **fields):
        response = self.post(path, **fields)
        while response.status is None:
            await task.deferLater(self.server.clock, 1)
        return response.json()

    def person_sets(self, moves):
        board = after(moves).board()
        self.table.pieces = chess.BaseBoard(board.board_fen())
        self.table.last_move = chess.Move.from_uci(in_uci(moves)[-1])
        self.button.put(sensed(board))
        self.server.advance(2)

    def assert_pieces(self, moves):
        self.server.advance(2)
        self.assertEqual(
            (self.table.pieces.board_fen(), self.fen()), (self.fen().split()[0], after(moves).fen)
        )

    def test_it_asks_which_capture_was_made_and_stops_when_a_ui_resigns(self):
        self.engine_plays("d7d5", "f7f5", "c8f5")
        for moves in "e4", "e4 d5 a3", "e4 d5 a3 f5 exf5":
            self.person_sets(moves)
        self.resign()
        self.server.advance(2)
        steps = "which of e4d5, e4f5?\narm: remove f5\narm: move c8 f5\n"
        self.assertIn(steps, self.output.getvalue())
        outcome = self.successResultOf(self.playing)
        self.assertEqual(outcome, "RESIGN (resignation) after 6 half-moves")

    def test_its_arm_carries_out_a_takeback_and_a_move_from_a_phone(self):
        self.engine_plays("d7d5", "d8d5", "c7c6", "c6d5")
        for moves in "e4", "e4 d5 exd5":
            self.person_sets(moves)
        self.take_back()
        self.assert_pieces("e4 d5")
        self.play("Nc3")
        self.assert_pieces("e4 d5 Nc3 c6")
        self.person_sets("e4 d5 Nc3 c6 exd5")
        self.assert_pieces("e4 d5 Nc3 c6 exd5 cxd5")

    def test_pieces_put_back_by_hand_take_the_move_back(self):
        self.engine_plays("e7e5", "b8c6")
        for moves in "e4", "e4 e5 Nf3", "e4 e5":
            self.person_sets(moves)
        self.assert_pieces("e4 e5")


class ExampleRobot(TestCase):
    async def serve(self, *flags, **options):
        self.server = await LiveServer.start(self, [GAME], *BUILTIN, *flags, **options)

    def keyed(self):
        path = Path(self.mktemp())
        path.write_text(f'7 = "{KEY}"\n')
        return "--chess-robot-keys", path

    def robot(self, key=""):
        return run("python", ROBOT, self.server.url(""), 7, env={**os.environ, "ROBOT_KEY": key})

    async def start_game_once_it_stands_by(self, player):
        """As a UI would, whose own replies may be lost too."""
        listing = {"robots": []}
        while not listing["robots"]:
            await task.deferLater(reactor, 0.05)
            response = await self.server.request("GET", "/api/v1/chess/robots", headers=OPERATOR)
            listing = await response.json()
        start = self.server.post("/api/games/", {"sn": 7, "elo": 1600, "player": player})
        await defer.Deferred.fromCoroutine(start).addErrback(lambda _: None)

    async def assert_finished(self, robot):
        self.assertEqual((robot.returncode, robot.stderr), (0, ""))
        match = await self.server.get("/api/v1/matches/1")
        view = match["view"]
        self.assertEqual(match["state"], Phase.FINISHED)
        self.assertIn(f"({view['ending']}) after {len(view['moves'])} half-moves", robot.stdout)
        return view["moves"]

    async def test_on_a_rough_network_it_finishes_a_game_with_each_move_made_once(self):
        # This seed loses the third reply, which even the shortest game has.
        await self.serve("--rough-network", "--seed", 12)
        running = self.robot()
        await self.start_game_once_it_stands_by("black")
        robot = await running
        moves = await self.assert_finished(robot)
        self.assertIn("no reply from", robot.stdout)
        made = [line[8:] for line in robot.stdout.splitlines() if line.startswith("person: ")]
        self.assertEqual(made, [move["san"] for move in moves[1::2]])

    async def test_with_its_key_it_resumes_a_game_after_the_server_has_restarted(self):
        keys = self.keyed()
        await self.serve(*keys)
        await self.server.post("/api/robots/", {"sn": 7, "key": KEY})
        game = await self.server.post("/api/games/", {"sn": 7, "elo": 1600, "player": "white"})
        await self.server.post("/api/games/play", {**game, "move": "f2f3"})
        await self.server.stop()
        await self.serve(*keys, data=self.server.data)
        moves = await self.assert_finished(await self.robot(KEY))
        self.assertEqual(moves[0]["uci"], "f2f3")

    async def test_with_a_wrong_key_it_says_so_and_stops(self):
        await self.serve(*self.keyed())
        robot = await self.robot("a-guess")
        self.assertEqual(robot.returncode, 1)
        self.assertRegex(robot.stdout + robot.stderr, r"answered 403: .*not the key")
        self.assertNotIn("Traceback", robot.stdout + robot.stderr)
