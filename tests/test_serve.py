"""The commands as a user runs them. These tests hold on every system; CI runs them in Wine too."""

import json
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import psutil
from twisted.internet.threads import deferToThread
from twisted.trial.unittest import TestCase

from boardsvc.core.system.commands import join_command
from boardsvc.core.system.limits import SELECT_LIMIT, raise_open_file_limit
from tests.support.checkout import ROOT
from tests.support.child import Child
from tests.support.interrupt import INTERRUPTIBLE, press_ctrl_c
from tests.support.live import Endpoints
from tests.support.process import PORT_FLAGS, eventually, free_ports, is_alive

BOARDSVC = (sys.executable, "-P", "-m", "boardsvc.cli")
TWISTD = (sys.executable, "-P", "-c", "from twisted.scripts.twistd import run; run()", "-n")
ENGINE = ROOT / "tests/games/chessrobot/faulty_engine.py"
QUICK = (
    *("--arduino-gap", 0, "--okey-gap", 0, "--bots-after", 0, "--bot-level", "easy"),
    *("--zappy-clock", "turbo", "--zappy-no-hunger", "--zappy-width", 8, "--zappy-height", 8),
    *("--chess-think", 0.01, "--seed", 1),
)


class CommandTestCase(TestCase):
    timeout = 400

    def setUp(self):
        self.folder = Path(self.mktemp()).absolute() / "şirin klasör"
        self.folder.mkdir(parents=True)
        self.ports = dict(zip(PORT_FLAGS, free_ports(len(PORT_FLAGS)), strict=True))
        self.clients = Endpoints(self, self.ports)

    def start(self, *command, **options):
        return Child(self, *command, cwd=self.folder, **INTERRUPTIBLE, **options)

    def start_server(self, *flags, command=(*BOARDSVC, "serve")):
        ports = [part for kind, flag in PORT_FLAGS.items() for part in (flag, self.ports[kind])]
        return self.start(*command, "--interface", "127.0.0.1", *ports, *flags)

    async def serve(self, *flags, **options):
        server = self.start_server(*flags, **options)
        await server.says("boardsvc is ready")
        return server

    async def output_of(self, child):
        self.assertEqual(await child.status(300), 0, child.output)
        return child.output

    async def interrupt(self, server):
        press_ctrl_c(server.process)
        status = await server.status()
        self.assertNotRegex(server.output, "Traceback|Unhandled|critical")
        return status


class ServeTests(CommandTestCase):
    async def test_a_whole_game_of_each_kind_is_played_and_kept(self):
        server = await self.serve(*QUICK, "--chess-engine", "builtin")
        bots = [
            self.start(*BOARDSVC, "bot", *words, "--host", "127.0.0.1", "--port", self.ports[kind])
            for kind, words in {
                "einstein": ["einstein", "--bot-level", "easy"],
                "okey": ["okey", "--bot-level", "easy"],
                "zappy": ["zappy", "--team", "blue", "--count", "6"],
                "http": ["robot", "--start", "--elo", "400"],
            }.items()
        ]
        for bot in bots:
            await self.output_of(bot)
        for path, kind in (("/", b"text/html"), ("/static/console/lobby.js", b"javascript")):
            page = await self.clients.request("GET", path)
            self.assertIn(kind, page.headers.getRawHeaders(b"content-type")[0])
            await page.content()
        await self.output_of(self.start(*BOARDSVC, "backup", "copy.sqlite3"))

        board = await self.clients.connect("einstein")
        await board.until(b",")
        children = psutil.Process(server.process.pid).children(recursive=True)
        self.assertEqual(await self.interrupt(server), 0)
        self.assertTrue((await board.rest()).endswith(b"abort,"))
        await eventually(lambda: children and not any(map(is_alive, children)))
        listed = json.loads(await self.output_of(self.start(*BOARDSVC, "matches", "--json")))
        finished = {row["kind"] for row in listed["matches"] if row["state"] == "finished"}
        self.assertEqual(finished, {"einstein", "okey", "zappy", "chess"})

    async def test_killed_server_takes_its_engine_along_and_loses_no_move(self):
        (self.folder / "faults").touch()
        engine = ("--chess-engine", join_command([sys.executable, str(ENGINE), str(self.folder)]))
        server = await self.serve(*engine, "--chess-think", 30)
        await self.clients.post("/api/robots/", {"sn": 1})
        game = await self.clients.post("/api/games/", {"sn": 1, "player": "white", "elo": 3000})
        first = await self.clients.post("/api/games/play", {**game, "move": "h4"})
        self.assertEqual(first, {"result": "AI_MOVE", "move": "a7a5"})  # not from the book

        second = self.start_server()
        self.assertEqual(await second.status(), 1)
        self.assertRegex(second.output, r"(?m)^boardsvc: --data: another boardsvc is using")
        third = self.start_server("--data", "other", "--chess-engine", "builtin")
        self.assertEqual(await third.status(), 1)
        self.assertRegex(third.output, r"(?m)^boardsvc: --\w+-port: \d+ is already in use")

        running = psutil.Process(int((self.folder / "pids").read_text().split()[-1]))
        running.suspend()  # so that it cannot leave of its own accord
        server.kill()
        await eventually(lambda: not is_alive(running))
        await self.serve(*engine, "--chess-think", 30)
        reply = await self.clients.post("/api/games/play", {**game, "move": "d4", "detail": True})
        self.assertEqual((reply["move"], reply["ply"]), ("a5a4", 4))

    async def greetings(self, count):
        """What each of so many clients is told, while all stay connected."""

        def connect_all():
            with ExitStack() as stack:
                address = ("127.0.0.1", self.ports["zappy"])
                connect = lambda: stack.enter_context(socket.create_connection(address, 60))  # noqa: E731
                return [connect().recv(99) for _ in range(count)]

        raise_open_file_limit()
        return await deferToThread(connect_all)

    async def test_it_holds_more_clients_than_select_can(self):
        await self.serve("--chess-engine", "builtin")
        self.assertEqual(set(await self.greetings(SELECT_LIMIT + 50)), {b"WELCOME\n"})

    async def test_twistd_on_the_select_reactor_refuses_those_that_it_cannot_hold(self):
        command = (*TWISTD, "--reactor", "select", "boardsvc")
        server = await self.serve("--chess-engine", "builtin", command=command)
        room = SELECT_LIMIT - 256
        self.assertIn(f"--max-connections is lowered to {room}", server.output)
        told = await self.greetings(SELECT_LIMIT + 50)
        self.assertEqual(told, [b"WELCOME\n"] * room + [b"ko\n"] * (len(told) - room))
        await self.interrupt(server)


class LabTests(CommandTestCase):
    async def test_zappy_serves_a_client_that_comes_at_once_and_obeys_its_console(self):
        where = ("--interface", "127.0.0.1", "-p", self.ports["zappy"])
        server = self.start(*BOARDSVC, "zappy", *where, "-x", 7, "-y", 9, stdin=subprocess.PIPE)

        def connect():
            try:
                return socket.create_connection(("127.0.0.1", self.ports["zappy"]), 120)
            except ConnectionError:
                return None

        with await eventually(connect, 120) as client, client.makefile("rb") as lines:
            client.sendall(b"red\n")
            greeting = await deferToThread(lambda: [lines.readline() for _ in range(3)])
            self.assertEqual(greeting[::2], [b"WELCOME\n", b"7 9\n"])
            server.process.stdin.write(b"/quit\r\n")
            server.process.stdin.flush()
            self.assertNotIn("Traceback", await self.output_of(server))

    async def test_arena_starts_a_teams_program_and_stores_the_game(self):
        forager = join_command([sys.executable, str(ROOT / "examples/zappy/forager.py")])
        teams = ("--team", f"A={forager} -p {{port}} -n {{team}} -h {{host}}", "--team=B=builtin")
        flags = ("-c", 1, "-x", 5, "-y", 5, "--games", 1, "--max-ticks", 300, "--json")
        report = await self.output_of(self.start(*BOARDSVC, "arena", *teams, *flags))
        [game] = json.loads(report)["games"]
        self.assertEqual((game["ending"], game["ticks"]), ("capped", 300))
        self.assertRegex(await self.output_of(self.start(*BOARDSVC, "export", 1)), r"\npnw .* A\n")
