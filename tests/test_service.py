"""`twistd boardsvc` as an operator meets it: starting, failing to, and stopping."""

import json
import re
import signal
import socket
import subprocess
import sys

import psutil
from twisted.internet import threads
from twisted.trial.unittest import TestCase

from tests.support.child import Child
from tests.support.process import BIN, Daemon, eventually, free_ports, is_alive, run

CREATE = '{"action":"room","command":"create"}\n'


class StartTests(TestCase):
    async def assert_one_line(self, server, words, *arguments):
        for runner in (("twistd", "--pidfile="), ("twistd", "-n", "--pidfile="), ("twist",)):
            failed = await run(
                *runner, "boardsvc", *server.arguments, *arguments, cwd=server.folder
            )
            self.assertEqual((failed.returncode, failed.stdout), (1, ""))
            self.assertRegex(failed.stderr, rf"\Aboardsvc: {words}.*\n\Z")

    async def test_taken_port_is_one_line_and_leaves_nothing_listening(self):
        server = Daemon(self)
        with socket.create_server(("127.0.0.1", server.ports["http"])):
            await self.assert_one_line(server, r"--http-port: \d+ is already in use")
        socket.create_server(("127.0.0.1", server.ports["okey"])).close()

    async def test_bad_endpoint_string_is_one_line(self):
        await self.assert_one_line(Daemon(self), "--okey-port: cannot listen", "--okey-port", "a:b")

    async def test_second_server_on_a_folder_is_one_line(self):
        server = await Daemon(self).start()
        await self.assert_one_line(server, "--data: another boardsvc is using")
        self.assertEqual(await server.get("/healthz"), {"status": "ok"})

    async def test_each_command_serves_its_own_games_and_says_where(self):
        for command, flags, rows in (
            (["twistd", "-n", "arduino"], ["--arduino-port"], {"einstein"}),
            (["twistd", "-n", "zappy"], ["--zappy-port"], {"zappy"}),
            (["twistd", "-n", "chessrobot"], ["--http-port"], {"chess", "http"}),
            (
                ["twist", "--log-format=text", "okey"],
                ["--okey-port", "--http-port"],
                {"okey", "http"},
            ),
        ):
            ports = free_ports(len(flags))
            arguments = [
                f"{flag}=tcp:{port}:interface=127.0.0.1"
                for flag, port in zip(flags, ports, strict=True)
            ]
            folder = Daemon(self).folder
            with (folder / "out").open("w+") as out:
                command = [BIN / command[0], *command[1:], *arguments]
                process = psutil.Popen(command, stdout=out, stderr=subprocess.STDOUT, cwd=folder)
                try:
                    await eventually(lambda folder=folder: " data " in (folder / "out").read_text())
                    listening = [each.laddr.port for each in process.net_connections()]
                finally:
                    process.terminate()
                    await threads.deferToThread(process.wait)
            table = (folder / "out").read_text()
            self.assertEqual(sorted(listening), sorted(ports))
            self.assertEqual(set(re.findall(r"\]   (\w+) +\S*127\.0\.0\.1", table)), rows)

    async def test_socket_from_systemd_gives_true_addresses_whatever_its_domain_is_said_to_be(self):
        as_systemd = (
            "import os, sys; os.dup2(int(sys.argv[1]), 3); os.set_inheritable(3, True);"
            "os.environ.update(LISTEN_FDS='1', LISTEN_FDNAMES='a', LISTEN_PID=str(os.getpid()));"
            "os.execv(sys.argv[2], sys.argv[2:])"
        )
        twistd = (BIN / "twistd", "-n", "--pidfile=", "arduino", "--data", self.mktemp())
        dual_stack = {"family": socket.AF_INET6, "dualstack_ipv6": True}
        with socket.create_server(("::ffff:127.0.0.1", 0), **dual_stack) as listening:
            command = (sys.executable, "-c", as_systemd, listening.fileno(), *twistd)
            flags = ("--arduino-port", "systemd:domain=INET:index=0")
            server = Child(self, *command, *flags, pass_fds=[listening.fileno()])
            port = listening.getsockname()[1]
        await server.says(f"einstein  [::ffff:127.0.0.1]:{port}")
        with socket.create_connection(("127.0.0.1", port), 30) as board:
            self.assertEqual(board.recv(99), b"wait,")


class RunningTests(TestCase):
    async def start_chess(self, server):
        await server.post("/api/robots/", {"sn": 1})
        game = await server.post("/api/games/", {"sn": 1, "player": "white"})
        return {"id": game["id"], "token": game["token"]}

    async def test_sigterm_tells_every_client_and_leaves_no_child(self):
        server = await Daemon(self).start()
        await server.post("/api/games/play", {**await self.start_chess(server), "move": "e4"})
        board, okey, gui = [await server.connect(kind) for kind in ("einstein", "okey", "zappy")]
        okey.send(CREATE)
        gui.send("GRAPHIC\n")
        await okey.until(b"player_id")
        await gui.until(b"tna")
        children = await server.kill(signal.SIGTERM)
        self.assertEqual(await board.rest(), b"wait,abort,")
        self.assertIn("shutting down", json.loads((await okey.rest()).splitlines()[-1])["error"])
        self.assertRegex(await gui.rest(), rb"\nsmg .*\n")
        self.assertEqual([is_alive(child) for child in children], [False])
        self.assertFalse((server.data / "journal.sqlite3-wal").exists())
        server.assert_no_traceback()

    async def test_moves_are_refused_while_no_file_can_grow_and_play_then_resumes(self):
        server = await Daemon(self, "--chess-engine", "builtin").start()
        move = {**await self.start_chess(server), "move": "e2e4"}
        okey = await server.connect("okey")
        unlimited = server.process.rlimit(psutil.RLIMIT_FSIZE)
        server.process.rlimit(psutil.RLIMIT_FSIZE, (0, unlimited[1]))

        refused = await server.request("POST", "/api/games/play", json=move)
        self.assertEqual((refused.code, list(await refused.json())), (503, ["error"]))
        okey.send(CREATE)
        await okey.until(b"cannot save games")
        self.assertEqual(list(await server.get("/healthz")), ["error"])
        self.assertEqual((await server.get(f"/api/v1/matches/{move['id']}"))["view"]["moves"], [])

        server.process.rlimit(psutil.RLIMIT_FSIZE, unlimited)
        await eventually(lambda: "writes again" in server.log)
        self.assertEqual(await server.get("/healthz"), {"status": "ok"})
        self.assertEqual((await server.post("/api/games/play", move))["result"], "AI_MOVE")
