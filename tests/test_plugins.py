"""A game that cannot be served gets one line, and the others still start."""

import re
import tempfile
from pathlib import Path

from tests.support.blocking import ServerCase

DECLARATION = "from boardsvc.core.game import GamePlugin\n"
GAMES = """
from boardsvc.core import flags
from boardsvc.core.bots import BotClient
from boardsvc.core.game import Game
from boardsvc.core.host import GameService
from boardsvc.games.einstein.record import EinsteinRecord

def game(kind, serve=lambda host: GameService(), **fields):
    record = type("Record", (EinsteinRecord,), {"kind": kind})()
    return Game(title=kind, record=record, serve=serve, **fields)

SOUND = game("sound")
NAME = game("okey")
BAD_NAME = game("Go Fish")
FLAG = game("aaa", port=flags.port("okey-port", 1, ""))
SERVER_FLAG = game("aab", options=[flags.switch("demo", "")])
BOT = game("aac", bot=BotClient("robot", 1, None))
START = game("aad", serve=lambda host: 1 / 0)
NOT_A_GAME = 7
"""
FAULTS = {
    "absent.GAME": "it failed to load",
    "broken.GAME": "it failed to load: SyntaxError",
    "outside.NOT_A_GAME": "it failed to load",
    "outside.NAME": "is called 'okey' already",
    "outside.BAD_NAME": "its kind cannot be 'Go Fish'",
    "outside.FLAG": "its flag --okey-port belongs to okey",
    "outside.SERVER_FLAG": "its flag --demo belongs to the server",
    "outside.BOT": "bot is called 'robot' already",
    "outside.START": "it failed to start: ZeroDivisionError",
}


class PluginTests(ServerCase):
    def test_each_fault_is_one_line_and_the_rest_are_served(self):
        with tempfile.TemporaryDirectory() as name:
            site = Path(name)
            (site / "twisted/plugins").mkdir(parents=True)
            (site / "outside.py").write_text(GAMES)
            (site / "broken.py").write_text("def")
            games = enumerate(["outside.SOUND", *FAULTS])
            lines = "".join(f"game{number} = GamePlugin({game!r})\n" for number, game in games)
            (site / "twisted/plugins/aaa.py").write_text(DECLARATION + lines)
            self.serve(environment={"PYTHONPATH": name})
        served = [game["kind"] for game in self.http("api/v1/lobby")["games"] if game["served"]]
        self.assertEqual(served, ["chess", "einstein", "okey", "sound", "zappy"])
        self.assertIn("Welcome", self.connect("okey").until("}"))
        left_out = re.findall(r"The game (\S+) is left out: (.*)", self.log)
        self.assertEqual(sorted(name for name, _ in left_out), sorted(FAULTS))
        for name, why in left_out:
            self.assertIn(FAULTS[name], why)
        self.assertNotIn("Traceback", self.log)
