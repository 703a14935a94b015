"""`boardsvc zappy`, as a test script for the reference runs it."""

import signal
import subprocess
from pathlib import Path

from twisted.trial.unittest import TestCase

from tests.support.child import Child
from tests.support.live import Endpoints
from tests.support.process import BIN, free_ports, run


class ZappyCommandTests(TestCase):
    timeout = 120

    async def start(self, *arguments, stdin=subprocess.PIPE):
        self.folder = Path(self.mktemp()).absolute()
        self.folder.mkdir()
        [port] = free_ports(1)
        self.clients = Endpoints(self, {"zappy": port})
        command = [BIN / "boardsvc", "zappy", "--interface", "127.0.0.1", "-p", port, *arguments]
        self.server = Child(self, *command, stdin=stdin, cwd=self.folder)
        await self.server.says("is ready")

    async def greeted(self, name):
        client = await self.clients.connect("zappy")
        await client.until(b"WELCOME\n")
        client.send(f"{name}\n")
        return client

    def type(self, text):
        self.server.process.stdin.write(text.encode())
        self.server.process.stdin.flush()

    async def test_the_references_command_line_and_console_work_and_nothing_is_stored(self):
        line = "-x 10 -y 12 -n A B -c 3 -f 1000 --auto-start off --display-eggs true -v"
        await self.start(*line.split(), "--dialect", "hash")
        gui, ai = await self.greeted("GRAPHIC"), await self.greeted("B")
        await ai.until(b"2\n10 12\n")
        ai.send("Look\n")
        self.type("/noFood true\n/tp 0 4 4\n/fork A 4 4\n/tp 9 0 0\n/start\n")
        self.assertTrue((await ai.until(b"\n")).startswith(b"[ player egg"))
        await gui.until(b"ppo #0 4 4")
        self.type("/tile 4 4\n/quit\n")
        self.assertEqual(await self.server.status(), 0)
        self.assertEqual(await ai.rest(), b"dead\n")
        for text in (
            "/tp: no player 9 is alive\n",
            "Tile: [4][4]\nFood: ",
            "tick 0: player 0 of B joined",
        ):
            self.assertIn(text, self.server.output)
        self.assertNotIn("Traceback", self.server.output)
        self.assertEqual(list(self.folder.iterdir()), [])

    async def test_it_serves_on_without_input_and_stores_when_given_a_folder(self):
        await self.start("--data", "kept", "--clock", "turbo", "-f", 1, stdin=subprocess.DEVNULL)
        ai = await self.greeted("red")
        ai.send("Fork\nFork\nFork\nBroadcast here\n")  # over two minutes, were it not for turbo
        await ai.until(b"ok\n" * 4)
        self.server.process.send_signal(signal.SIGINT)
        self.assertEqual(await self.server.status(), 0)
        export = await run("boardsvc", "export", 1, "--data", self.folder / "kept")
        self.assertIn("pbc 0 here\n", export.stdout)

    async def test_verbose_logs_a_failed_ritual_and_a_post_mortem_under_one_name(self):
        await self.start("-v", "--like", "42", "-t", 1000, "--no-hunger")
        ai = await self.clients.connect("zappy")
        ai.send("red\nvoir tout\n")
        await ai.until(b"ko\n")
        self.type("/setLevel 0 8\n")
        await self.server.says("player 0 of red is at level 8")
        ai.send("incantation\n")
        await self.server.says("Refused zappy player 0 of red: wrong-arguments")
        await self.server.says("player 0 of red failed in a ritual: top-level")
        self.type("/noFood false\n")
        await self.server.says("player 0 of red starved at level 8; its last meal was on tick")
        await self.server.says("`incantation` on tick")

    async def test_gui_ports_speak_their_own_dialects(self):
        ports = dict(zip(["bare", "hash"], free_ports(2), strict=True))
        await self.start("--gui-ports", "bare={bare}, hash={hash}".format(**ports))
        for dialect, line in [("bare", b"enw 0 -1 "), ("hash", b"enw #0 #-1 ")]:
            gui = await Endpoints(self, ports).connect(dialect)
            gui.send("GRAPHIC\n")
            self.assertIn(b"msz 20 20", await gui.until(line))

    async def test_it_listens_before_it_imports_anything_slow(self):
        [port] = free_ports(1)
        program = f"""if True:
            import os, socket, sys
            def connect_at_the_first_slow_import(event, arguments):
                if event == "import" and arguments[0] in ("twisted", "attrs", "importlib.metadata"):
                    socket.create_connection(("127.0.0.1", {port}))
                    os._exit(7)
            sys.addaudithook(connect_at_the_first_slow_import)
            from boardsvc.cli.main import main
            main(["zappy", "--interface", "127.0.0.1", "-p", "{port}"])"""
        ended = await run("python", "-c", program)
        self.assertEqual((ended.returncode, ended.stderr), (7, ""))

    async def test_like_a_reference_it_exits_with_84(self):
        for arguments in (["-x", "wide"], ["-n", "A", "A"]):
            local = ("--interface", "127.0.0.1", "-p", 0)
            ended = await run("boardsvc", "zappy", *local, *arguments, "--like", "older")
            self.assertEqual(ended.returncode, 84)

    async def test_a_bad_argument_is_named_in_one_line(self):
        await self.start()
        for arguments, message in [
            (["-x", "501"], "-x/--zappy-width: must be a whole number from 1 to 500, not `501`"),
            (["-n", "A", "GRAPHIC"], "-n must not include GRAPHIC"),
            (["--auto-start", "later"], "--auto-start: must be on or off"),
            (["--scenario", "absent.toml"], "--scenario: cannot read"),
            (["-p", self.clients.ports["zappy"]], "zappy: -p: "),
        ]:
            ended = await run("boardsvc", "zappy", "--interface", "127.0.0.1", "-p", 0, *arguments)
            self.assertNotEqual(ended.returncode, 0)
            self.assertIn(message, ended.stderr)
            self.assertEqual(ended.stderr.count("\n"), 1, ended.stderr)
