"""docs/deploying.md, followed on loopback with the real proxies."""

import json
import os
import re
import shutil

import psutil
from twisted.trial.unittest import TestCase

from tests.deploy.machine import PATH, Machine
from tests.examples.test_unity import Driver
from tests.support.checkout import ROOT
from tests.support.guide import fits, steps_of

PAGE = (ROOT / "docs/deploying.md").read_text("utf-8")
PROGRAMS = ("caddy", "nginx", "systemd-analyze", "openssl", "curl", "mcs", "mono")
MISSING = [name for name in PROGRAMS if not shutil.which(name, path=PATH)]
CLIENT = "127.0.0.7"


class PageTests(TestCase):
    skip = f"needs {', '.join(MISSING)}" if MISSING else None
    timeout = 400

    async def follow(self, text):
        for step in steps_of(text):
            output = await self.machine.run(step.command)
            shown = self.machine.mapped(step.shown)
            self.assertTrue(not shown or fits(shown, output), f"$ {step.command}\n{output}")

    async def deploy(self, passed_over):
        self.machine = machine = Machine(self)
        page = re.sub(rf"(?s)### {passed_over}\n.*?\n(?=##)", "", PAGE)
        setting_up, upkeep = page.split("## 5. ")
        await self.follow(setting_up)
        server = psutil.Process(machine.running["boardsvc"].process.pid)
        self.assertNotEqual(server.uids().effective, 0)
        await self.check_addresses()

        url = f"wss://localhost:{machine.https}"
        player = Driver(self, "", url, env=os.environ | machine.trust)
        player.do("create 3")
        seat, turn = await player.next("seated"), await player.next("turn")
        await self.follow(upkeep)
        # It was cut off by the restore and by the upgrade, and its game is in the backup.
        player.do("auto", "reconnect")
        await player.next("ended")
        self.assertEqual({tuple(each[1:]) for each in player.events("seated")}, {tuple(seat)})
        self.assertEqual(player.events("turn")[1][1:], turn)
        self.assertEqual(player.events("refused", "lost"), [])

    async def check_addresses(self):
        """The server sees the client's own address, and not one that the client claims."""
        run, site = self.machine.run, "https://okey.example.org/api/v1"
        claim = f"--ipv4 --interface {CLIENT} -H 'X-Forwarded-For: 203.0.113.9'"
        socket = "-H 'Connection: Upgrade' -H 'Upgrade: websocket' -H 'Sec-WebSocket-Version: 13'"
        socket += " -H 'Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==' --http1.1"
        await run(f"curl -fs --ipv4 --interface {CLIENT} {site}/matches")
        # With that header, it may be a proxy further out.
        self.assertIn("--trusted-proxies", await run(f"curl -s {claim} {site}/matches"))
        await run(f"curl -Ns {claim} {socket} {site}/ws/okey -o said & "
                  "until [ -s said ]; do sleep 0.1; done; kill $!")  # fmt: skip
        token = '-H "Authorization: Bearer $(cat /var/lib/boardsvc/operator-token)"'
        listed = json.loads(await run(f"curl -fs {token} {site}/operator/clients"))["clients"]
        self.assertEqual([each["address"] for each in listed if each["kind"] == "okey"], [CLIENT])

    async def test_with_caddy(self):
        await self.deploy(passed_over="nginx")

    async def test_with_nginx(self):
        await self.deploy(passed_over="Caddy")

    async def test_systemd_finds_no_fault_in_the_units_and_only_14_backups_are_kept(self):
        self.machine = machine = Machine(self)
        await self.follow(PAGE.split("## 3. ")[0])
        units = " ".join(f"/etc/systemd/system/{file.name}" for file in machine.unit_files())
        self.assertEqual(len(units.split()), 3)
        self.assertEqual(await machine.run(f"systemd-analyze verify {units}"), "")

        backups = machine.root / "var/lib/boardsvc-backups"
        backups.mkdir()
        for day in range(20):
            (backups / f"{day}.sqlite3").touch()
            os.utime(backups / f"{day}.sqlite3", (day, day))
        await machine.run("systemctl start boardsvc-backup")
        kept = {file.stem for file in backups.iterdir()}
        self.assertEqual((len(kept), "7" in kept, "6" in kept), (14, True, False))
