"""A visitor from the internet plays, and sees no lists."""

import re

from playwright.sync_api import expect

from tests.console.harness import ConsoleCase, agree, button
from tests.console.test_chess import move

# What a proxy on the server's machine would say of them. Nothing is sent to that address.
VISITOR = "93.184.216.34"
PROXIED = {"extra_http_headers": {"X-Forwarded-For": VISITOR}}


class VisitorTests(ConsoleCase):
    def test_lists_give_the_refusal_s_words_and_each_game_is_played(self):
        self.serve("--demo", "--bot-level", "easy", "--okey-bot-pace", "0")
        page = self.browse("/", **PROXIED)
        expect(page.locator(".empty")).to_contain_text("--public")
        expect(page.locator(".row")).to_have_count(0)
        self.look(page, "visitor")
        for path in ("/history", f"/match/{self.match_of('zappy')}"):
            page.goto(f"{self.url}#{path}")
            expect(page.locator("main")).to_contain_text("--public")

        page.goto(f"{self.url}#/play/okey")
        button(page, "Play three bots").click()
        page.locator(".stock.inviting").click()
        expect(page.locator(".slot .tile")).to_have_count(15)

        page.goto(f"{self.url}#/play/chess")
        button(page, "Start").click()
        move(page, "e2", "e4")
        expect(page.locator(".moves button")).to_have_count(2)
        button(page, "Resign").click()
        agree(page, "Resign")
        button(page, "Review this game").click()
        expect(page.locator(".evaluation")).to_be_visible()
        page.get_by_role("link", name="Match #").click()
        with page.expect_download() as download:
            page.get_by_role("link", name="Download", exact=True).click()
        self.assertIn("1. e4 ", download.value.path().read_text())
        self.assertRegex(download.value.suggested_filename, r"^chess-\d+\.pgn$")

        page.goto(f"{self.url}#/play/einstein")
        button(page, "Play a bot").click()
        expect(page.locator(".status")).to_have_text("You are red: your move")

    def test_operator_bans_an_address_from_the_inspector_and_lifts_the_ban(self):
        self.serve()
        visitor = self.browse("/play/einstein", **PROXIED)
        expect(visitor.locator(".status")).to_contain_text("waiting for an opponent")
        page = self.browse("/inspector", operator=True)
        expect(page.get_by_text("No client has come yet.")).to_be_visible()
        page.get_by_label("Browsers too").check()
        page.locator(".clients .row", has_text=VISITOR).filter(has_text="einstein").click()
        button(page, "Ban address").click()
        agree(page, "An hour")
        expect(page.get_by_label("Bans")).to_contain_text(f"{VISITOR} is banned until")
        self.look(page, "inspector")
        expect(button(visitor, "Play again")).to_be_visible()
        self.assertEqual(visitor.request.get(f"{self.url}api/v1/lobby").status, 403)
        button(page, re.compile("^Lift")).click()
        expect(page.get_by_label("Bans")).to_have_count(0)
        self.assertEqual(visitor.request.get(f"{self.url}api/v1/lobby").status, 200)
