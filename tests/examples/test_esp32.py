"""The ESP32 sketches, built for this machine against a stand-in for the ESP32's core."""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path
from random import Random

from twisted.trial.unittest import TestCase

from boardsvc.games.chessrobot.plugin import GAME as CHESS
from boardsvc.games.einstein import rules, wire
from boardsvc.games.einstein.plugin import GAME
from tests.examples import avr
from tests.games.chessrobot.table import sensed_after
from tests.games.einstein.boards import play, reply_to
from tests.support.child import Child
from tests.support.live import Endpoints, LiveServer
from tests.support.memory import OPERATOR
from tests.support.namespace import add_adapter, in_own_network, ip
from tests.support.process import BIN
from tests.support.retrying_clients import pause

CORE = avr.HERE / "esp32"
CJSON = Path("/usr/include/cjson")
MISSING = None if shutil.which("g++") and CJSON.exists() else "needs g++ and libcjson-dev"
WIFI_SKETCH = avr.LIBRARY / "examples/PlayOverWiFi/PlayOverWiFi.ino"
CHESS_SKETCH = avr.LIBRARY.with_name("ChessRobot") / "ChessRobot.ino"
OPENING = wire.update(rules.START).decode()
LATER = OPENING.replace(",5,", ",11,")


@cache
def build(sketch):
    program = avr.build_folder() / f"{sketch.stem}-esp32"
    avr.call(
        *("g++", "-std=gnu++17", *avr.STRICT, f"-I{CORE}", f"-I{CJSON}", f"-I{avr.LIBRARY}/src"),
        *("-include", "Arduino.h", "-x", "c++", sketch, *avr.LIBRARY.glob("src/*.cpp")),
        *(CORE / "main.cpp", "-lcjson", "-pthread", "-o", program),
    )
    return program


class LinkTests(TestCase):
    skip = MISSING

    def transcript(self, *script):
        lines = "".join(f"{line}\n" for line in script)
        command = [build(CORE / "Scripted.ino")]
        shown = subprocess.run(command, input=lines, capture_output=True, text=True, check=True)
        greeting, _, rest = shown.stdout.partition(" [start,] ")
        self.assertEqual(greeting, "[name,Team 3,key,sesame,]")
        return rest.strip()

    def test_silent_server_is_asked_after_20_seconds_and_given_up_after_30(self):
        self.assertEqual(self.transcript("wait,", 19), "waiting")
        self.assertEqual(self.transcript("wait,", 20, 9), "waiting [start,]")
        self.assertEqual(self.transcript("wait,", 20, 9, 1), "waiting [start,] gone [start,]")

    def test_server_that_answers_is_waited_for_with_no_more_events(self):
        self.assertEqual(self.transcript("wait,", *[20, "wait,"] * 3), "waiting" + " [start,]" * 3)
        turn = f"{OPENING}move,3,"
        self.assertEqual(self.transcript(turn, *[20, turn] * 3), "updated turn" + " [start,]" * 3)

    def test_sketch_that_was_busy_for_a_minute_asks_before_it_gives_up(self):
        self.assertEqual(self.transcript("wait,", 60, 9, "wait,", 9), "waiting [start,]")

    def test_answer_that_crosses_a_move_is_not_another_turn(self):
        turn = f"{OPENING}move,3,"
        self.assertEqual(
            self.transcript(turn, 20, "move", turn, LATER),
            "updated turn [start,] [move,3,11,] updated",
        )

    def test_move_that_was_lost_or_illegal_is_asked_for_again(self):
        turn, moved = f"{OPENING}move,3,", "updated turn [move,3,11,]"
        self.assertEqual(self.transcript(turn, "move", 20, turn), f"{moved} [start,] turn")
        self.assertEqual(self.transcript(turn, "move", turn), f"{moved} updated turn")

    def test_nothing_is_asked_once_the_game_is_over(self):
        self.assertEqual(self.transcript(OPENING, "win,", 20, 20, 20), "updated won")

    async def test_serial_sketch_needs_no_built_in_led(self):
        await Child(self, build(avr.LIBRARY / "examples/Play/Play.ino")).says("start,")


class TournamentTests(TestCase):
    skip = MISSING
    timeout = 300

    def filled_in(self, port, key):
        sketch = Path(self.mktemp()).absolute().with_name("Entrant.ino")
        text = WIFI_SKETCH.read_text("utf-8").replace('= "boardsvc"', '= "127.0.0.1"')
        text = text.replace("= 5005", f"= {port}").replace('Key[] = ""', f'Key[] = "{key}"')
        sketch.write_text(text, "utf-8")
        return sketch

    async def test_board_enters_by_its_key_and_finishes_its_game_after_a_blip(self):
        server = await LiveServer.start(self, [GAME])
        program = build(self.filled_in(server.ports["einstein"], "Open Sesame"))
        players = [{"name": "Team 3", "key": "Open Sesame"}, {"name": "Ben", "key": "ben"}]
        terms = {"kind": "einstein", "format": "round-robin", "games": 1, "players": players}
        await server.request("POST", "/api/v1/operator/tournaments", json=terms, headers=OPERATOR)
        board = Child(self, program)
        await board.says("waiting for an opponent")
        [link] = [c for c in server.service.host.connections.open if c.kind == "einstein"]

        ben = await server.connect("einstein")
        ben.send("key,ben,")
        prompt = await ben.until(b"move,") + b"move," + await ben.until(b",") + b","
        link.transport.abortConnection()
        ben.send(reply_to(prompt))
        outcome = {b"win": "lost", b"lose": "won"}[await play(ben)]
        await board.says(f"\nconnected\n{outcome}\n")
        ending = (await server.get("/api/v1/matches/1/events"))["events"][-1]
        self.assertIn(ending["by"], ("goal", "capture"))


class SwitchesTests(TestCase):
    skip = MISSING
    timeout = 300

    async def setUp(self):
        self.server = await LiveServer.start(self, [CHESS], "--chess-engine", "builtin")
        folder = Path(shutil.copytree(CHESS_SKETCH.parent, self.mktemp())).absolute()
        text = CHESS_SKETCH.read_text("utf-8").replace('= "boardsvc"', '= "127.0.0.1"')
        self.sketch, self.switches = folder / "Switches.ino", folder / "switches"
        self.sketch.write_text(text.replace("= 8080", f"= {self.server.ports['http']}"), "utf-8")
        self.switches.write_text(sensed_after(""))

    def switch_on(self):
        environment = {**os.environ, "SWITCHES": str(self.switches)}
        self.robot = Child(self, build(self.sketch), env=environment, stdin=subprocess.PIPE)

    async def hand(self, square, mark, lights):
        await pause(0.1)  # any sooner, and it could be a flicker
        seen = self.robot.output.count(f"lights: {lights}\n")
        with self.switches.open("r+") as file:
            file.seek(8 * (8 - int(square[1])) + "abcdefgh".index(square[0]))
            file.write(mark)
        await self.robot.says(f"lights: {lights}\n", seen + 1)

    async def test_its_switches_make_the_moves_and_it_resumes_after_a_loss_of_power(self):
        await self.server.post("/api/robots/", {"sn": "esp32"})
        start = {"sn": "esp32", "player": "white", "opponent": "person"}
        friend = {
            "id": 1,
            "token": (await self.server.post("/api/games/", start))["opponent_token"],
        }
        self.switch_on()
        await self.robot.says("lights: ready")
        await self.hand("e2", "0", "moving e2")
        await self.hand("e4", "1", "ready")
        self.robot.kill()

        await self.server.post("/api/games/play", {**friend, "move": "d7d5", "wait": 0.01})
        self.switch_on()
        await self.robot.says("arm: move d7 to d5\nlights: opponent d7 d5\n")
        await self.hand("d7", "0", "opponent d5")
        await self.hand("d5", "1", "ready")
        await self.hand("e4", "0", "moving e4")
        await self.hand("d5", "0", "moving d5 e4")
        await self.hand("d5", "1", "ready")
        await self.server.post("/api/games/play", {**friend, "move": "d8d5", "wait": 0.01})
        await self.robot.says("arm: remove P from d5\narm: move d8 to d5\n")
        self.assertEqual(self.robot.output.count("arm:"), 3)
        self.robot.process.stdin.write(b"resign\n")
        self.robot.process.stdin.flush()
        await self.robot.says("game over: RESIGN (resignation)")


class GameTests(TestCase):
    """The sketches are unchanged, so they look for boardsvc.local on the default ports."""

    skip = MISSING
    timeout = 300

    def serve(self, *flags):
        add_adapter("eth0", "192.168.7.20")
        ip("route add default dev eth0")
        environment = {key: text for key, text in os.environ.items() if key != "BOARDSVC_NO_MDNS"}
        Child(self, BIN / "boardsvc", "serve", "--rough-network", *flags, env=environment)
        return Endpoints(self, {"http": 8080})

    @in_own_network
    async def test_board_finds_the_server_and_finishes_a_game(self):
        server = self.serve("--bots-after", 0, "--bot-level", "easy", "--chess-engine", "builtin")
        board = Child(self, build(WIFI_SKETCH))
        await board.until(lambda output: "\nwon\n" in output or "\nlost\n" in output, 200)
        [match] = (await server.get("/api/v1/matches?kind=einstein&state=finished"))["matches"]
        self.assertEqual(match["winner"] == "red", "\nwon\n" in board.output)

    @in_own_network
    async def test_robot_finds_the_server_and_its_arm_keeps_up_though_replies_are_lost(self):
        server = self.serve("--chess-engine", "builtin", "--chess-think", 0.02, "--seed", 1)
        robot = Child(self, build(CHESS_SKETCH), stdin=subprocess.PIPE, bufsize=0)
        while "your move" not in robot.output:
            start = '{"sn":"esp32","player":"black","elo":2000}'
            await Child(self, "curl", "-s", server.url("/api/games/"), "-d", start).status()
            await pause(0.2)
        [match] = (await server.get("/api/v1/matches?kind=chess"))["matches"]

        refused = 0
        while "asking again" not in robot.output.partition("your move")[2]:
            robot.process.stdin.write(b"e7e2\r\n")
            await robot.says("refused: the pawn on e7 cannot reach e2", refused := refused + 1)
        random, turns = Random(1), refused + 1
        while True:
            await robot.until(lambda said, n=turns: said.count("your move") == n or "over:" in said)
            view = (await server.get(f"/api/v1/matches/{match['id']}"))["view"]
            if not view["legal"]:
                break
            robot.process.stdin.write(f"{random.choice(sorted(view['legal']))}\r\n".encode())
            turns += 1
        await robot.says("is standing by", times=2)
        self.assertRegex(robot.output, rf"game over: \w+ \({view['ending']}\)")
        self.assertEqual(len(view["moves"][1::2]), turns - refused - 1)
        for uci in (move["uci"] for move in view["moves"][::2] if len(move["uci"]) == 4):
            self.assertIn(f"arm: move {uci[:2]} to {uci[2:]}\n", robot.output)
