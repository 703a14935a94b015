"""Reads a page of the docs as a list of things to do, and does them as its reader would.

- In a `console` block, `$ ` opens a command, and what follows is its output, in which `...`
  stands for anything. With no output shown, none is compared. The status must be 0.
- A command that ends in `&`, and a server, keeps running. The next server replaces the last.
- `<!-- file: PATH -->` before a block saves it. `<!-- not run: REASON -->` passes over it.
- Servers listen on loopback, and every port that the page uses is mapped to a free one.
"""

import os
import re
import shutil
import signal
from contextlib import suppress
from pathlib import Path

from attrs import frozen
from twisted.application.service import IServiceMaker
from twisted.plugin import getPlugins

from boardsvc.core.flags.server import HTTP_PORT
from boardsvc.core.game import find_games
from tests.support.checkout import ROOT
from tests.support.child import Child
from tests.support.process import BIN, free_ports

BLOCK = re.compile(
    r"^(?: *<!-- (?P<mark>file|not run): (?P<value>[^\n]+?) -->\n+)?"
    r"(?P<indent> *)(?P<fence>```+)(?P<language>[^\n`]*)\n(?P<body>.*?)^(?P=indent)(?P=fence)$",
    re.MULTILINE | re.DOTALL,
)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)
SHELLS = ("console", "sh", "bash", "shell")
SERVER = re.compile(r"\btwistd?(?: +-\S+)* +(?P<name>\w+)|(?<![\w-])boardsvc +serve\b")
CLIENT = re.compile(r"(?<![\w-])boardsvc +(?:bot +(?P<bot>\w+)|bridge)\b")
LAB_SERVER = re.compile(r"(?<![\w-])boardsvc +(?:zappy|replay)\b")
NAMED_PORT = re.compile(r"(?:-port|\s-p)[ =](\d{4,5})\b")
READY = "boardsvc is ready"
COMMAND_SECONDS = 180


@frozen
class Save:
    path: str
    text: str


@frozen
class Run:
    command: str
    shown: str


def steps_of(page):
    for block in BLOCK.finditer(page):
        body = re.sub(rf"(?m)^{block['indent']}", "", block["body"])
        if block["mark"] == "file":
            yield Save(block["value"], body)
        elif block["mark"] is None and block["language"].strip() in SHELLS:
            before, *parts = COMMAND.split(body)
            assert parts and not before, f"neither `$ ` commands nor marked `not run`:\n{body}"
            yield from map(Run, parts[::2], parts[1::2])


def fits(shown, output):
    """Whether `output` is what a page shows, where `...` is anything and all spaces are alike."""
    first, *rest = (" ".join(part.split()) for part in shown.split("..."))
    output = " ".join(output.split())
    if not rest:
        return output == first
    if not output.startswith(first):
        return False
    output = output.removeprefix(first)
    for part in filter(None, rest[:-1]):
        _, found, output = output.partition(part)
        if not found:
            return False
    return output.endswith(rest[-1])


class Shell(Child):
    """One command line, and every process that it starts."""

    def __init__(self, test, command, folder):
        environment = {**os.environ, "PATH": f"{BIN}:{os.environ['PATH']}", "PYTHONUNBUFFERED": "1"}
        options = {"cwd": folder, "env": environment, "start_new_session": True}
        super().__init__(test, "bash", "-c", command, **options)

    def signal(self, number):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)

    def kill(self):
        self.signal(signal.SIGKILL)
        super().kill()


class Reader:
    def __init__(self, test, page):
        self._test = test
        self._steps = list(steps_of(page))
        self._games = find_games()
        defaults = {HTTP_PORT.default, *(game.port.default for game in self._games if game.port)}
        used = defaults | set(map(int, NAMED_PORT.findall(page)))
        self._ports = dict(zip(map(str, used), map(str, free_ports(len(used))), strict=True))
        self._folder = Path(test.mktemp()).absolute()
        for name in ("examples", "docs"):
            shutil.copytree(ROOT / name, self._folder / name)
        self._server = None
        self._background = []

    async def follow(self):
        self._test.assertIn(Run, map(type, self._steps), "the page has no command to run")
        for step in self._steps:
            match step:
                case Save(path, text):
                    (self._folder / path).parent.mkdir(parents=True, exist_ok=True)
                    (self._folder / path).write_text(self._mapped(text))
                case Run(command, shown):
                    await self._run(command, self._mapped(shown).replace("0.0.0.0", "127.0.0.1"))
        self._check_background()

    async def _run(self, command, shown):
        is_server = SERVER.search(command) and not re.search(r"--(help|version)\b", command)
        if is_server:
            await self._stop_server()
        line = self._mapped(self._with_defaults(command)).removesuffix(" &")
        line = line.replace(".venv/bin/", f"{BIN}/")
        shell = Shell(self._test, line, self._folder)
        if is_server:
            self._server = shell
            await shell.says(READY)
        if is_server or command.endswith(" &"):
            self._background.append(shell)
            await shell.until(lambda output: fits(f"...{shown}...", output), COMMAND_SECONDS)
            return
        status = await shell.status(COMMAND_SECONDS)
        transcript = f"$ {command}\n{shell.output}"
        self._test.assertEqual(status, 0, transcript)
        if shown.strip() and not fits(shown, shell.output):
            self._test.fail(f"{transcript}\nbut the page shows:\n{shown}")

    async def _stop_server(self):
        self._check_background()
        self._background.clear()
        if self._server is not None:
            self._server.signal(signal.SIGTERM)
            await self._server.status()

    def _check_background(self):
        for shell in self._background:
            transcript = f"$ {shell.process.args[-1]}\n{shell.output}"
            self._test.assertIn(shell.process.poll(), (None, 0), transcript)
            self._test.assertNotIn("Traceback", shell.output, transcript)

    def _mapped(self, text):
        return re.sub(r"\b\d{4,5}\b", lambda number: self._ports.get(number[0], number[0]), text)

    def _with_defaults(self, command):
        """Spell out the default ports, ahead of the page's own flags, which therefore win."""
        bot_ports = {game.bot.name: game.bot.port for game in self._games if game.bot}

        def client(found):
            return f"{found[0]} --port {bot_ports[found['bot'] or 'einstein']}"

        def server(found):
            ports = "".join(
                f" {flag} {flag.default}" for flag in _port_flags(found["name"] or "boardsvc")
            )
            return f"{found[0]} --interface 127.0.0.1{ports}"

        command = LAB_SERVER.sub(rf"\g<0> --interface 127.0.0.1 -p {bot_ports['zappy']}", command)
        return SERVER.sub(server, CLIENT.sub(client, command))


def _port_flags(tapname):
    """Those that `twistd TAPNAME` opens unasked."""
    [plugin] = [each for each in getPlugins(IServiceMaker) if each.tapname == tapname]
    flags = [flag for group in plugin.options().groups.values() for flag in group]
    return [flag for flag in flags if flag.metavar == "PORT" and flag.default is not None]
