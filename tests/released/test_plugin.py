"""A plugin written against the last release still gets all that a bundled game has."""

import os
import subprocess

from playwright.sync_api import expect

from tests.console.harness import ConsoleCase
from tests.support.blocking import ServerCase
from tests.support.checkout import ROOT
from tests.support.plugins import installed
from tests.support.process import BIN, free_ports

PLUGIN = ROOT / "tests" / "released" / "nim"


class Nim:
    def serve_nim(self, *flags):
        [port] = free_ports(1)
        self.serve(f"--nim-port={port}", *flags, environment=installed(PLUGIN))
        self.ports["nim"] = port

    def say(self, player, line):
        player.send(f"{line}\n")
        return player.until("\n")

    def open_room(self):
        first = self.connect("nim")
        room = self.say(first, "new").split()[1]
        self.assertEqual(first.until("\n"), "15 sticks left, seat 1 to take")
        return first, room


class ServedTests(Nim, ServerCase):
    def test_its_flag_is_in_the_help_under_its_own_heading(self):
        command = [BIN / "twistd", "boardsvc", "--help"]
        shown = subprocess.check_output(command, env=os.environ | installed(PLUGIN), text=True)
        self.assertRegex(shown, r"\nNim:\n  --nim-port PORT +where Nim players connect")

    def test_game_is_listed_survives_a_crash_and_keeps_its_secret(self):
        self.serve_nim()
        first, room = self.open_room()
        self.assertEqual(self.say(first, "take 3"), "12 sticks left, seat 2 to take")
        self.kill_server()
        self.start_server()
        players = [self.connect("nim"), self.connect("nim")]
        for seat, player in zip((2, 1), players, strict=True):
            self.assertEqual(self.say(player, f"join {room} {seat}"), f"room {room} seat {seat}")
        for left, player in zip((12, 9, 6, 3), players * 2, strict=True):
            player.until(f"{left} sticks left")
            player.send("take 3\n")
        for player in players:
            player.until("seat 1 wins\n")
            self.assertRaises(EOFError, player.until, "\n")
        [match] = self.http("api/v1/matches?kind=nim&state=finished")["matches"]
        events = self.http(f"api/v1/matches/{match['id']}/events")["events"]
        self.assertEqual([event["type"] for event in events], ["opened", *["took"] * 5])
        self.assertNotIn(room, str(events))
        self.assertEqual(match["participants"], [])

    def test_limits_hold_and_are_counted(self):
        self.serve_nim("--max-matches=1")
        first, room = self.open_room()
        second = self.connect("nim")
        self.assertEqual(self.say(second, "new"), "error: the server is at its limit of 1 matches")
        self.assertEqual(self.say(second, f"join {room} 1"), "error: someone is in seat 1 already")
        self.assertRegex(self.say(first, "x" * 101), "^error: a line is longer than 100 bytes")
        metrics = self.fetch("metrics").decode()
        self.assertIn('boardsvc_matches{kind="nim",state="playing"} 1.0', metrics)
        self.assertIn('boardsvc_refusals_total{code="server-full",kind="nim"} 1.0', metrics)


class ConsoleTests(Nim, ConsoleCase):
    def test_it_has_a_card_a_viewer_a_replay_and_the_inspector(self):
        self.serve_nim()
        first, _ = self.open_room()
        page = self.browse(operator=True)
        page.locator(".game", has_text=f"nc 127.0.0.1 {self.ports['nim']}").get_by_text(
            "Watch"
        ).click()
        first.send("take 7\ntake 2\n")
        expect(page.locator(".stage")).to_have_text("┃ " * 13)
        page.get_by_role("link", name="Replay").click()
        expect(page.locator(".stage")).to_have_text("┃ " * 15)
        page.get_by_role("link", name="Inspector").click()
        page.locator(".row", has_text="nim").click()
        expect(page.locator(".refused")).to_contain_text("take from 1 to 3 sticks, not 7")
