"""Scenes of the lab: checks, grades, the arena, and a recorded world."""

import json
import shlex
import socket
import sys
from contextlib import ExitStack, closing
from pathlib import Path

from benchmarks.players import HOST, Client
from benchmarks.servers import Server
from benchmarks.wide.stopwatch import boardsvc, run_command
from boardsvc.games.zappy.match.pace import MAX_FREQ
from boardsvc.lab.check.subjects import checks_for
from tests.support.process import free_ports

WHERE = ("--host", "{host}", "--port", "{port}")
FORAGER = Path(__file__).parents[2] / "examples" / "zappy" / "forager.py"
A_TEAMS_AI = shlex.join([sys.executable, str(FORAGER), "-p", "{port}", "-n", "{team}"])


def check(watch, scale, folder):
    """One check of each of our own programs, the tenth, and the first 10"""
    gui = boardsvc("watch", "{host}:{port}", "--http-port", "off", "--data", folder / "{port}")
    for subject, program in (
        ("zappy", boardsvc("zappy")),
        ("zappy-ai", boardsvc("bot", "zappy", *WHERE, "--team", "{team}")),
        ("zappy-gui", gui),
        *((game, boardsvc("bot", game, *WHERE)) for game in ("einstein", "okey", "robot")),
    ):
        only = [f"--only={each.name}" for each in checks_for(subject)[10 - scale : 10]]
        watch.command(f"check {subject}", "check", subject, *only, "--", *program)


def grade(watch, scale, folder):
    """A class of 2 teams, and of 20"""
    team = f"[[team]]\nname = 'team%d'\ncommand = {json.dumps(A_TEAMS_AI)}\n"
    (course := folder / "class.toml").write_text("".join(team % n for n in range(2 * scale)))
    watch.command("grade how they join", "grade", course, "--only", "handshake.join")


def arena(watch, scale, folder):
    """1 game of Zappy of 1,000 ticks, and 10"""
    teams = ("--team", "red=builtin", "--team", f"blue={A_TEAMS_AI}")
    games = ("--games", scale, "--max-ticks", 1000)
    watch.command("a team's AI against bots", "arena", *teams, *games, "--data", folder)


def recording(watch, scale, folder):
    """A game of Zappy of 300 ticks, and of 3,000"""
    data, [port] = folder / "data", free_ports(1)
    teams = ("--team", "red=builtin", "--team", "blue=builtin")
    game = ("--games", 1, "--max-ticks", 300 * scale)
    watch.command("two teams of bots in the arena", "arena", *teams, *game, "--data", data)
    watch.command("its GUI stream", "export", "--data", data, 1)
    with Server("--data", data) as watch.server:
        watch.get("its GUI stream", "/api/v1/matches/1/export")
        watch.page("its replay", "/match/1/replay/0", "main canvas")
    with ExitStack() as stack:
        with watch("start replay", "command"):
            replay = watch.running("replay", "--data", data, 1, "-p", port, "-f", MAX_FREQ)
            stack.enter_context(replay)("is on")
        with closing(Client(port)) as gui, watch("replay it to a GUI at top speed", "TCP"):
            gui.send(b"GRAPHIC\n")
            gui.until(b"smg the recording ends here")
    _watch(watch, run_command("export", "--data", data, 1).encode(), folder / "watched")


def _watch(watch, stream, data):
    """A server that sends a whole game as fast as it is read."""
    world, first, rest = stream.partition(b"pnw ")
    with socket.create_server((HOST, 0)) as door:
        address = f"{HOST}:{door.getsockname()[1]}"
        with watch.running("watch", address, "--http-port", 0, "--data", data) as until:
            server, _ = door.accept()
            server.sendall(b"WELCOME\n" + world)
            until("Watching")
            with watch("watch it, and record it", "TCP"):
                with server:
                    server.recv(1024)  # to hang up on something unread would reset the connection
                    server.sendall(first + rest)
                until("Lines flagged")
