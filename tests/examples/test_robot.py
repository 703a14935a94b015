"""examples/robot, run as its reader would run it, against the real server."""

import os
from pathlib import Path

from twisted.internet import defer, reactor, task
from twisted.trial.unittest import TestCase

from boardsvc.core.lifecycle import Phase
from boardsvc.games.chessrobot.plugin import GAME
from tests.support.checkout import ROOT
from tests.support.child import Child
from tests.support.live import LiveServer
from tests.support.memory import OPERATOR
from tests.support.process import BIN, run

ROBOT = ROOT / "examples" / "robot" / "robot.py"
BUILTIN = ("--chess-engine", "builtin")
KEY = "sevens-key"
#: A game from here is short, whatever Black does.
OUTNUMBERED = "6k1/5pp1/7p/8/8/8/8/RNBQKBNR w - - 0 1"
#: White's only move is a capture, and Black can then mate.
FORCED = "r5k1/8/8/8/8/8/5PPP/6qK w - - 0 1"
#: With no site-packages, as the robot needs nothing but Python.
COMMAND = ("-S", "-u", ROBOT)


class ExampleRobot(TestCase):
    timeout = 300

    async def serve(self, *flags, **options):
        self.server = await LiveServer.start(self, [GAME], *BUILTIN, *flags, **options)

    def robot(self, key=""):
        environment = {**os.environ, "ROBOT_KEY": key}
        return run("python", *COMMAND, self.server.url(""), 7, env=environment)

    async def start(self, **fields):
        await self.server.post("/api/robots/", {"sn": 7})
        return await self.server.post("/api/games/", {"sn": 7, "player": "white", **fields})

    async def start_once_it_stands_by(self, **fields):
        """As a UI would, whose own replies may be lost too."""
        listing = {"robots": []}
        while not listing["robots"]:
            await task.deferLater(reactor, 0.05)
            response = await self.server.request("GET", "/api/v1/chess/robots", headers=OPERATOR)
            listing = await response.json()
        start = self.server.post("/api/games/", {"sn": 7, **fields})
        await defer.Deferred.fromCoroutine(start).addErrback(lambda _: None)

    async def assert_finished(self, robot):
        self.assertEqual((robot.returncode, robot.stderr), (0, ""))
        match = await self.server.get("/api/v1/matches/1")
        view = match["view"]
        self.assertEqual(match["state"], Phase.FINISHED)
        self.assertIn(f"({view['ending']}) after {len(view['moves'])} half-moves", robot.stdout)
        return [move["uci"] for move in view["moves"]]

    async def test_on_a_rough_network_it_finishes_a_game_with_each_move_made_once(self):
        # This seed loses the third reply, which even the shortest game has.
        await self.serve("--rough-network", "--seed", 12)
        running = self.robot()
        await self.start_once_it_stands_by(player="black", elo=1600, fen=OUTNUMBERED)
        robot = await running
        moves = await self.assert_finished(robot)
        self.assertIn("no reply from", robot.stdout)
        made = [line[8:] for line in robot.stdout.splitlines() if line.startswith("person: ")]
        self.assertEqual(made, moves[1::2])

    async def test_it_resumes_a_game_after_the_server_has_restarted(self):
        await self.serve()
        game = await self.start(player="black", elo=1600, fen=OUTNUMBERED.replace(" w ", " b "))
        await self.server.post("/api/games/play", {**game, "move": "h6h5"})
        await self.server.stop()
        await self.serve(data=self.server.data)
        moves = await self.assert_finished(await self.robot())
        self.assertEqual(moves[0], "h6h5")

    async def test_it_captures_and_answers_a_friends_offers(self):
        await self.serve()
        game = await self.start(opponent="person", fen=FORCED)
        friend = {"id": 1, "token": game["opponent_token"], "wait": 0.01}
        robot = Child(self, BIN / "python", *COMMAND, self.server.url(""), 7)
        reply = await self.server.post("/api/games/events", {**friend, "wait": 50})
        self.assertEqual(reply["events"][0]["san"], "Kxg1")
        await self.server.post("/api/games/1/draw", friend)
        await robot.says("offers a draw")
        await self.server.post("/api/games/play", {**friend, "move": "a8a1"})
        await robot.says("arm: move a8 a1")
        await robot.says("CHECKMATE (checkmate) after 2 half-moves")

    async def test_at_one_board_its_person_moves_both_sides(self):
        await self.serve()
        game = await self.start(opponent="board", fen=FORCED)
        robot = Child(self, BIN / "python", *COMMAND, self.server.url(""), 7)
        await robot.says("person: ", times=2)
        self.assertNotIn("arm:", robot.output.partition("person: ")[2])
        await self.server.post("/api/games/1/resign", game)
        self.assertEqual(
            (await self.server.get("/api/v1/matches/1"))["view"]["moves"][0]["san"], "Kxg1"
        )

    async def test_with_a_wrong_key_it_says_so_and_stops(self):
        keys = Path(self.mktemp())
        keys.write_text(f'7 = "{KEY}"\n')
        await self.serve("--chess-robot-keys", keys)
        robot = await self.robot("a-guess")
        self.assertEqual(robot.returncode, 1)
        self.assertRegex(robot.stdout + robot.stderr, r"answered 403: .*not the key")
        self.assertNotIn("Traceback", robot.stdout + robot.stderr)
