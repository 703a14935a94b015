"""A game from outside is played on the plain page, which it did not write."""

import os
import re
import subprocess

from playwright.sync_api import expect

from boardsvc.core.system.commands import split_command
from tests.console.harness import PHONE, ConsoleCase, Link, button
from tests.examples.test_nim import EXAMPLE
from tests.support.plugins import installed


def moves(page):
    return page.get_by_label("Legal moves").locator("button:enabled")


class PlainTests(ConsoleCase):
    def test_card_has_a_bot_s_line_that_works_as_pasted(self):
        self.serve("--nim-port=0", "--bots-after=0", environment=installed(EXAMPLE))
        line = self.browse("/").locator("[data-key=nim] code", has_text="bot nim").inner_text()
        said = subprocess.check_output(
            split_command(line), env=os.environ | installed(EXAMPLE), text=True, timeout=120
        )
        self.assertIn("won (it had seat 1)", said)

    def open_nim(self, **options):
        self.serve("--nim-port=0", environment=installed(EXAMPLE))
        page = self.browse("/", **options)
        page.locator("[data-key=nim]").get_by_role("link", name="Play").click()
        return page

    def test_whole_game_against_a_bot_outlasts_a_reload_and_a_lost_move(self):
        page = self.open_nim(viewport=PHONE)
        button(page, "Play a bot").click()
        expect(moves(page)).to_have_text(["1", "2", "3"])
        self.look(page, "plain", "aside")
        link = Link(page)
        link.lose('"move"')
        moves(page).first.click()
        expect(page.get_by_role("alert")).to_have_text("That move did not arrive. Make it again.")
        again = button(page, "New game")
        while not again.is_visible():
            moves(page).last.click()
            expect(moves(page).or_(again).first).to_be_visible()
        match = self.http(f"api/v1/matches/{self.match_of('nim')}")
        self.assertEqual((match["state"], match["stopped"]), ("finished", None))
        expect(page.locator(".status")).to_have_text(match["headline"])
        expect(page.get_by_text("No sticks are left")).to_be_visible()
        again.click()
        expect(button(page, "Play a bot")).to_be_visible()

    def test_friend_follows_the_link_and_a_third_gets_no_seat(self):
        page = self.open_nim()
        button(page, "Invite a friend").click()
        path = page.locator(".invitation code").inner_text().partition("#")[2]
        friend = self.browse(path)
        moves(page).first.click()
        expect(friend.locator(".status")).to_have_text("Your move")
        expect(moves(page)).to_have_count(0)
        third = self.browse(path)
        expect(third.get_by_role("alert")).to_have_text(re.compile("."))
        expect(moves(third)).to_have_count(0)
