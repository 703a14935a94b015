"""The example of a game from outside, installed beside boardsvc."""

from twisted.trial.unittest import SynchronousTestCase

from tests.support.blocking import ServerCase
from tests.support.checkout import ROOT
from tests.support.plugins import installed
from tests.support.process import free_ports

EXAMPLE = ROOT / "examples" / "nim"


class SizeTests(SynchronousTestCase):
    def test_example_is_under_120_lines_of_python(self):
        lines = sum(len(path.read_text().splitlines()) for path in EXAMPLE.rglob("*.py"))
        self.assertIn(lines, range(60, 120))


class ServedTests(ServerCase):
    def test_person_rejoins_after_a_crash_and_loses_to_the_bot_in_real_workers(self):
        [port] = free_ports(1)
        self.serve(f"--nim-port={port}", "--bots-after=0", environment=installed(EXAMPLE))
        self.ports["nim"] = port
        player = self.connect("nim")
        player.send("new\n")
        _, room, _, _, _, token = player.until("\n").split()
        player.until("15 sticks left. Player 1 to move")
        self.kill_server()
        self.start_server()
        player = self.connect("nim")
        player.send(f"join {room} {token}\n")
        for left in (15, 12, 8, 4):
            player.until(f"{left} sticks left. Player 1 to move")
            player.send("take 1\n")
        player.until("Player 2 won")
        [match] = self.http("api/v1/matches?kind=nim")["matches"]
        scores = [(each["bot"], each["score"]) for each in match["participants"]]
        self.assertEqual(scores, [(False, 0), (True, 1)])
