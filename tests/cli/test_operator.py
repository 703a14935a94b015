"""The operator's link, `boardsvc open` and `boardsvc tail`."""

import os
import pty
import re
import select
import signal
import stat
import subprocess

from twisted.internet import threads
from twisted.trial.unittest import TestCase

from tests.support.certificates import Certificates
from tests.support.live import LiveServer
from tests.support.process import BIN, Daemon, eventually, run


class OperatorTests(TestCase):
    async def test_link_goes_to_the_terminal_and_never_to_the_log(self):
        server = Daemon(self)
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        command = [
            "setsid",
            "--ctty",
            BIN / "twistd",
            "-n",
            "boardsvc",
            *map(str, server.arguments),
        ]
        with (server.folder / "twistd.log").open("w") as log:
            process = subprocess.Popen(
                command, stdin=terminal, stdout=log, stderr=log, cwd=server.folder
            )
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        shown = bytearray()

        def link():
            if select.select([screen], [], [], 0)[0]:
                shown.extend(os.read(screen, 1000))
            return re.search(r"(http\S+#token=(\S+))\s", shown.decode())

        url, token = (await eventually(link)).groups()
        self.assertEqual((await run("boardsvc", "open", cwd=server.folder)).returncode, 1)
        self.assertEqual((await run("boardsvc", "open", "--data", server.data)).stdout, f"{url}\n")
        headers = {"Authorization": f"Bearer {token}"}
        response = await server.request("GET", "/api/v1/operator/clients", headers=headers)
        self.assertEqual((await response.json())["clients"], [])
        self.assertIn("is ready", server.log)
        self.assertNotIn(token, server.log)

    async def test_token_is_private_and_outlives_the_server(self):
        server = await Daemon(self).start()
        kept = server.data / "operator-token"
        token = kept.read_text()
        await server.kill()
        await server.start()
        self.assertEqual((kept.read_text(), stat.S_IMODE(kept.stat().st_mode)), (token, 0o600))

    async def test_tail_prints_messages_and_cures_until_interrupted(self):
        server = await Daemon(self).start()
        output = server.folder / "tail"
        with output.open("w") as out:
            command = [BIN / "boardsvc", "tail", "--data", server.data, "--kind", "zappy"]
            tail = subprocess.Popen(command, stdout=out, stderr=out)
        self.addCleanup(tail.kill)
        await eventually(lambda: "Following" in output.read_text())
        ai = await server.connect("zappy")
        ai.send("red\nlook\x1b\nlook\nForw")
        await eventually(lambda: "the rest of: Forw" in output.read_text())
        tail.send_signal(signal.SIGINT)
        self.assertEqual(await threads.deferToThread(tail.wait), 130)
        self.assertRegex(output.read_text(), r"zappy player 0 of red +-> red\\nlook\\x1b\\n")
        self.assertRegex(output.read_text(), r"zappy player 0 of red +!! .*did you mean `Look`\?")

    async def test_tail_says_in_one_line_why_it_cannot_follow(self):
        server = await Daemon(self).start()
        wrong = {**os.environ, "BOARDSVC_OPERATOR_TOKEN": "wrong"}
        refused = await run("boardsvc", "tail", "--data", server.data, env=wrong)
        await server.kill()
        unanswered = await run("boardsvc", "tail", "--data", server.data)
        for failed, words in ((refused, "this needs"), (unanswered, "no boardsvc answers")):
            self.assertEqual(failed.returncode, 1)
            self.assertRegex(failed.stderr, rf"\Aboardsvc tail: {words}.*\n\Z")

    async def test_commands_say_how_to_trust_a_certificate(self):
        certificates = Certificates(self.mktemp())
        server = await LiveServer.start(self, [], "--http-port", certificates.endpoint())
        url = ("--url", f"https://127.0.0.1:{server.ports['http']}")
        env = {**os.environ, "BOARDSVC_OPERATOR_TOKEN": server.service.access.token}
        for command in (("tail",), ("tournament", "players")):
            failed = await run("boardsvc", *command, *url, env=env)
            self.assertRegex(failed.stderr, r"\A.*TLS with .* SSL_CERT_FILE .*\n\Z")
        env["SSL_CERT_FILE"] = str(certificates.root)
        trusted = await run("boardsvc", "tournament", "players", *url, env=env)
        self.assertEqual((trusted.returncode, trusted.stderr), (0, ""))
