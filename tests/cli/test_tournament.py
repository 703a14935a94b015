"""`boardsvc tournament`, beyond what the teacher's guide runs."""

import re

from twisted.trial.unittest import TestCase

from tests.support.process import Daemon, run


class StartTests(TestCase):
    async def test_names_may_follow_a_flag_and_a_mistyped_one_is_named(self):
        server = await Daemon(self).start()
        listed = server.folder / "class.csv"
        listed.write_text("name,key\nAnn,one\nBo,two\n")
        await run("boardsvc", "tournament", "players", "--data", server.data, listed)
        start = ["boardsvc", "tournament", "start", "einstein", "--data", server.data, "Ann"]
        self.assertIn("no registered player is called `Bob`", (await run(*start, "Bob")).stderr)
        self.assertEqual((await run(*start, "Bo")).stdout, "1\n")


class ListTests(TestCase):
    async def test_a_code_page_is_chosen_and_a_lost_card_replaced(self):
        server = await Daemon(self).start()
        listed, cards = server.folder / "class.csv", server.folder / "cards.html"
        listed.write_bytes("Ad;Soyad\nŞule;<b>Ak\n".encode("cp1254"))

        def command(action, *arguments):
            return run("boardsvc", "tournament", action, "--data", server.data, *arguments)

        refused = await command("players", listed, "--dry-run")
        self.assertRegex(refused.stderr, r"--encoding[^$]*windows-1252: .*\n  windows-1254: ")
        await command("players", listed, "--encoding", "windows-1254", "--class", "9b")
        made = await command("keys", "şule <b>ak", "--cards", cards)
        [key] = re.findall("[a-z]+(?:-[a-z]+){3}", made.stdout.partition("Open")[0])
        page = cards.read_text("utf-8")
        self.assertIn(f"<h2>Şule &lt;b&gt;Ak</h2><p>9b</p><code>{key}</code>", page)
        self.assertIn(f'/#/me/{key}"', page)
        self.assertIn("exists", (await command("keys", "--class", "9b", "--cards", cards)).stderr)
        self.assertIn("add --yes", (await command("erase", "--class", "9b")).stderr)
        self.assertEqual((await server.get("/api/v1/players"))["total"], 1)
