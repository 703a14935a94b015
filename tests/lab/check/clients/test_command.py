"""`boardsvc check` on real clients: a process, a device that calls, and a board on USB."""

import json
import sys
from pathlib import Path
from xml.etree import ElementTree

from twisted.trial.unittest import TestCase

from tests.support.child import Child
from tests.support.process import BIN, free_ports, run
from tests.support.serial import Cable

BOARD = [sys.executable, Path(__file__).with_name("red_board.py")]
GAMES = ("--only", "games", "--patience", 60)


def check(*arguments):
    return run("boardsvc", "check", *arguments, timeout=200)


class CommandTests(TestCase):
    timeout = 240

    async def test_a_failure_teaches_and_one_that_is_known_stops_no_build(self):
        junit, known = Path(self.mktemp()), Path(self.mktemp())
        command = ("--junit", junit, "--", *BOARD, "{host}", "{port}")
        ended = await check("einstein", *GAMES, *command)
        self.assertEqual((ended.returncode, ended.stderr), (1, ""))
        for text in (
            "FAIL games.blue\n  rule:     The second board of a pair is blue.",
            "a step of red's",
            "red_board.py 127.0.0.1 ",
            "    A> update,0,1,2,5,6,10,14,18,19,22,23,24,\n",
            "2 checks: 1 pass, 1 fail, 0 warn, 0 skip\n",
        ):
            self.assertIn(text, ended.stdout)
        [suite] = ElementTree.parse(junit).getroot()
        self.assertEqual((suite.get("name"), suite.get("failures")), ("einstein", "1"))

        known.write_text(
            "# until May\r\nFAIL games.blue  # why\r\n\r\neinstein games.red", "utf-16"
        )
        ended = await check("einstein", *GAMES, "--expect", known, *command)
        self.assertEqual((ended.returncode, ended.stderr), (0, ""))
        self.assertIn(
            "Known to fail: games.blue\n\nKnown to fail, but passing: games.red", ended.stdout
        )
        [suite] = ElementTree.parse(junit).getroot()
        self.assertEqual((suite.get("failures"), suite.get("skipped")), ("0", "1"))

    async def test_a_zappy_program_with_no_placeholder_gets_the_subjects_flags(self):
        echo = (sys.executable, "-c", "import sys; sys.exit(' '.join(sys.argv[1:]))")
        for subject, flags in (("zappy-ai", r"-p \d+ -n red"), ("zappy-gui", r"-p \d+")):
            ended = await check(subject, "--json", "--", *echo)
            first, *rest = json.loads(ended.stdout)["checks"]
            self.assertRegex(first["got"], rf"status 1 \(it said: {flags} -h 127.0.0.1\)")
            self.assertEqual({each["verdict"] for each in rest}, {"skip"})

    async def test_a_device_that_calls_is_checked_one_connection_after_another(self):
        [port] = free_ports(1)
        where = ("--listen", f"127.0.0.1:{port}", "--only", "endings.abort")
        checker = Child(self, BIN / "boardsvc", "check", "einstein", *GAMES, *where)
        await checker.says("Listening on port")
        Child(self, *BOARD, "127.0.0.1", port, "again")
        self.assertEqual(await checker.status(), 1)
        self.assertIn("pass games.red\nfail games.blue\n", checker.output)
        self.assertIn("SKIP, as it needs games.blue, which failed: endings.abort", checker.output)

    async def test_a_robot_that_calls_is_out_of_one_game_before_the_next_check(self):
        [port] = free_ports(1)
        where = ("--only", "games", "--listen", f"127.0.0.1:{port}")
        checker = Child(self, BIN / "boardsvc", "check", "robot", *where)
        await checker.says("Listening on port")
        robot = ("bot", "robot", "--host", "127.0.0.1", "--port", port, "--games", 0)
        Child(self, BIN / "boardsvc", *robot)
        self.assertEqual(await checker.status(), 0, checker.output)
        self.assertIn("2 checks: 2 pass", checker.output)

    async def test_a_board_on_usb_is_checked_and_its_debug_lines_are_shown(self):
        cable = Cable(self).plug_in()
        names = ("--only", "start.first-move", "--only", "turns.repeated-prompt")
        checker = Child(self, BIN / "boardsvc", "check", "einstein", *names, "--serial", cable.path)
        await cable.until(b"wait,update,0,1,2,5,6,10,14,18,19,22,23,24,move,4,")
        cable.send(b"# thinking of move,4,0,\r\nmove,4,12,")
        await cable.until(b"abort,wait,update,0,1,2,5,6,10,14,18,19,22,23,24,move,4,")
        cable.send(b"move,4,0,")
        self.assertEqual(await checker.status(), 1)
        self.assertIn("board: # thinking of move,4,0,\npass start.first-move\n", checker.output)
        self.assertIn("FAIL turns.repeated-prompt", checker.output)

    async def test_a_mistake_on_the_command_line_is_named_in_one_line(self):
        (typo := Path(self.mktemp())).write_text("\ngames.green\n")
        for arguments, message in [
            (["--listen", 1, "--", *BOARD], "give either the client's command"),
            (["--", *BOARD], "the command must pass {port} on"),
            (["--", *BOARD, "{prot}"], "for {prot}"),
            (["--expect", typo, "--", *BOARD, "{port}"], "line 2: `games.green` is no check"),
            (["--serial", typo], "it is not a serial port"),
        ]:
            ended = await check("einstein", *arguments)
            self.assertEqual((ended.returncode, ended.stderr.count("\n")), (1, 1), ended.stderr)
            self.assertIn(message, ended.stderr)
