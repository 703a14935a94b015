"""`boardsvc check zappy` as a student runs it, on real processes and sockets."""

import json
import signal
import sys
from pathlib import Path
from xml.etree import ElementTree

import psutil
from twisted.trial.unittest import SynchronousTestCase, TestCase

from boardsvc.cli.common.address import host_and_port
from tests.support.child import Child
from tests.support.process import BIN, eventually, free_ports, is_alive, run

OUR_SERVER = [BIN / "boardsvc", "zappy", "--interface", "127.0.0.1"]


def check(*arguments):
    return run("boardsvc", "check", "zappy", *arguments, timeout=200)


def only(*names):
    return [f"--only={name}" for name in names]


class CommandTests(TestCase):
    timeout = 240

    def setUp(self):
        self.folder = Path(self.mktemp()).absolute()
        self.folder.mkdir()
        self.fragile = [sys.executable, Path(__file__).with_name("fragile_server.py"), self.folder]

    def survivors(self):
        pids = [int(path.name) for path in self.folder.glob("[0-9]*")]
        self.assertTrue(pids)
        return [p.pid for p in psutil.process_iter() if p.pid in pids and is_alive(p)]

    async def test_our_server_passes_and_a_warning_is_no_failure(self):
        names = only("arguments.invalid", "handshake.slots", "gui.mct")
        ended = await check(*names, "--json", "--", *OUR_SERVER)
        self.assertEqual((ended.returncode, ended.stderr), (0, ""))
        checks = json.loads(ended.stdout)["checks"]
        self.assertEqual([each["verdict"] for each in checks], ["warn", "pass", "pass"])
        self.assertEqual(
            list(checks[0]), ["name", "verdict", "rule", "expected", "got", "transcript"]
        )
        self.assertIn("exited with status 2", checks[0]["got"])

    async def test_a_crash_fails_one_check_with_its_signal_and_no_process_is_left(self):
        junit = self.folder / "junit.xml"
        names = only("handshake.join", "lines.bad-argument", "movement.replies")
        ended = await check(*names, "--junit", junit, "--", *self.fragile)
        self.assertEqual((ended.returncode, ended.stderr), (1, ""))
        for text in (
            "FAIL lines.bad-argument\n  rule:     A command with a missing",
            "  expected: `ko` in reply to `Take`\n",
            "  got:      the server was killed by SIGSEGV; its last input was `Take`\n",
            "    A< WELCOME\n    A> red\n    A< 5\n    A< 13 11\n    A> Take\n",
            "3 checks: 2 pass, 1 fail, 0 warn, 0 skip\n",
        ):
            self.assertIn(text, ended.stdout)
        [suite] = ElementTree.parse(junit).getroot()
        self.assertEqual((suite.get("tests"), suite.get("failures")), ("3", "1"))
        self.assertIn("its last words: <last> words)", suite.find("testcase/failure").text)
        self.assertEqual(self.survivors(), [])

    async def test_another_schools_flags_are_filled_in(self):
        echo = (sys.executable, "-c", "import sys; sys.exit(' '.join(sys.argv[1:]))")
        flags = ("--port={port}", "{width}x{height}", "--teams={teams}", "{teams}", "{slots}")
        ended = await check("--json", "--", *echo, *flags, "-t", "{freq}")
        said = r"said: --port=\d+ 13x11 --teams=red,blue red blue 6 -t 100\)"
        self.assertRegex(json.loads(ended.stdout)["checks"][0]["got"], said)

    async def test_a_process_that_spins_is_caught(self):
        ended = await check(*only("clients.idle-cpu"), "--", *self.fragile, "--spin")
        self.assertIn("FAIL clients.idle-cpu", ended.stdout)
        self.assertIn("% of a core", ended.stdout)

    async def test_ctrl_c_leaves_no_process(self):
        command = [BIN / "boardsvc", "check", "zappy", *only("sight.form"), "--", *self.fragile]
        checker = Child(self, *command)
        await eventually(lambda: len(list(self.folder.iterdir())) >= 4, 120)
        checker.process.send_signal(signal.SIGINT)
        self.assertEqual((await checker.status(), checker.output), (130, ""))
        self.assertEqual(self.survivors(), [])

    async def test_a_running_server_is_checked_as_far_as_it_allows(self):
        [port] = free_ports(1)
        server = Child(self, *OUR_SERVER, "-p", port, "-n", "A", "B")
        await server.says("is ready")
        names = only("handshake.join", "handshake.slots", "gui.mct")
        ended = await check(*names, "--connect", f"127.0.0.1:{port}", "--json")
        verdicts = [each["verdict"] for each in json.loads(ended.stdout)["checks"]]
        self.assertEqual((ended.returncode, verdicts), (0, ["pass", "skip", "pass"]))
        self.assertTrue(server.running)

    async def test_a_program_that_never_serves_fails_once(self):
        ended = await check("--", sys.executable, "-c", "raise SystemExit('no such luck')")
        self.assertEqual((ended.returncode, ended.stdout.count("FAIL ")), (1, 1))
        self.assertIn("exited with status 1 (it said: no such luck)", ended.stdout)

    async def test_a_mistake_on_the_command_line_is_named_in_one_line(self):
        for arguments, message in [
            ([], "give either the server's command"),
            (["--", "./absent"], "cannot run `./absent`: there is no such program"),
            (["--only", "nothing", "--", *self.fragile], "--only `nothing` matches no check"),
            (["--junit", self.folder, "--", *self.fragile], "--junit: cannot write"),
        ]:
            ended = await check(*arguments)
            self.assertEqual((ended.returncode, ended.stderr.count("\n")), (1, 1), ended.stderr)
            self.assertIn(message, ended.stderr)


class AddressTests(SynchronousTestCase):
    def test_an_address_is_read_as_people_write_it(self):
        for text, address in {
            "example.org:4242": ("example.org", 4242),
            "tcp://LOCALHOST:1": ("localhost", 1),
            "[::1]:4242": ("::1", 4242),
            ":4242": ("localhost", 4242),
            "4242": ("localhost", 4242),
        }.items():
            self.assertEqual(host_and_port(text), address)

    def test_anything_else_is_refused(self):
        for text in (
            "",
            "host",
            "host:",
            "host:0",
            "host:65536",
            "a..b:1",
            "h:1/x",
            "[:1",
            "a b:1",
        ):
            self.assertRaises(ValueError, host_and_port, text)
