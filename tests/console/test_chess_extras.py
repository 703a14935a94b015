"""A friend's link, offers, clocks, hints and the review, from the page."""

import re

from playwright.sync_api import expect

from tests.console.harness import PHONE, SIDEWAYS, ConsoleCase, agree, button, screenshot
from tests.console.test_chess import move


def status(page):
    return page.locator(".status")


class ChessExtrasTests(ConsoleCase):
    def test_two_friends_play_with_a_clock_and_offers_and_review_the_game(self):
        self.serve("--demo")
        host = self.browse("/play/chess")
        host.get_by_label("Opponent").select_option("friend")
        host.get_by_text("Clock and position").click()
        host.get_by_label("Clock: minutes").fill("30+0")
        button(host, "Start").click()
        link = host.locator(".invitation code").inner_text()
        button(host, "Draw").click()
        agree(host, "Draw")
        expect(host.get_by_role("alert")).to_have_text("Your friend has not opened the link yet.")
        friend = self.browse(link.partition("#")[2], viewport=PHONE)
        expect(friend.get_by_text("You are Black")).to_be_visible()
        expect(host.get_by_role("alert")).to_have_count(0)
        expect(host.get_by_text("Your friend has opened the link")).to_be_visible()
        expect(host.locator(".invitation")).to_be_hidden()
        friend.close()
        friend = self.tab(friend, "/play/chess")
        friend.get_by_role("link", name="to which you were invited").click()

        expect(host.get_by_text("Your turn")).to_be_visible()
        expect(friend.get_by_text("Your turn")).to_have_count(0)
        move(host, "f2", "f3")
        expect(status(friend)).to_have_text("Black to move")
        expect(friend.get_by_text("Your turn")).to_be_visible()
        expect(host.get_by_text("Your turn")).to_have_count(0)
        move(friend, "e7", "e5")
        expect(friend.get_by_label("White's clock")).to_contain_text(re.compile(r"29:\d\d"))
        button(friend, "Draw").click()
        agree(friend, "Draw")
        expect(host.get_by_text("Black offers a draw.")).to_be_visible()
        button(host, "Decline").click()
        expect(friend.get_by_text("Your offer was declined.")).to_be_visible()

        move(host, "a2", "a3")
        expect(status(host)).to_have_text("Black to move")
        button(host, "Take back").click()
        friend.reload()
        expect(button(friend, "Accept")).to_be_visible()
        self.look(friend, "chess-offer", ".squares", ".clocks", ".offer")
        button(friend, "Accept").click()
        expect(host.get_by_label("a2, white pawn")).to_be_visible()
        expect(button(host, "Review this game")).to_be_hidden()

        move(host, "g2", "g4")
        expect(status(friend)).to_have_text("Black to move")
        move(friend, "d8", "h4")
        expect(status(host)).to_have_text("Black wins by checkmate")
        host.set_viewport_size(SIDEWAYS)
        button(host, "Review this game").click()
        worst = button(host, re.compile(r"2\. g4\?\? Blunder: \w+ was better"))
        expect(worst).to_have_attribute("aria-pressed", "true")
        expect(host.get_by_text("Before g4, in yellow.")).to_be_visible()
        expect(host.locator("figure")).to_be_in_viewport(ratio=1)
        expect(worst).to_be_in_viewport(ratio=1)
        screenshot(host, "chess-review")
        friend.get_by_role("link", name=re.compile("Match #")).click()
        button(friend, "Review this game").click()
        expect(friend.locator("figure .square").first).to_have_attribute("data-square", "h1")
        self.look(friend, "chess-replay", ".transport")

    def test_a_real_robot_gets_the_takeback_and_a_mated_beginner_goes_on(self):
        self.serve()
        self.http("api/robots/", {"sn": 7})
        page = self.browse("/play/chess")
        page.get_by_label("Serial number").fill("7")
        page.get_by_label("Robot's elo").fill("3200")
        page.get_by_text("Clock and position").click()
        page.get_by_label("Position, as FEN").fill("r5k1/5ppp/8/8/8/8/5PPP/3R2K1 w - - 0 30")
        button(page, "Start").click()
        button(page, "Hint").click()
        expect(page.get_by_text("The engine would play")).to_be_visible()
        expect(page.locator(".square.hint")).to_have_count(2)

        robot = self.http("api/robots/", {"sn": 7})
        self.http("api/games/play", robot | {"move": "h3"})
        expect(page.locator(".moves li")).to_contain_text("30.h3")
        button(page, "Take back").click()
        [event] = self.http("api/games/events", robot | {"after": 2, "wait": 25})["events"]
        self.assertEqual(event["steps"][-1], {"op": "move", "from": "h3", "to": "h2"})

        self.http("api/games/play", robot | {"move": "Ra1"})
        button(page, "Take back and go on").click()
        expect(status(page)).to_have_text("White to move")
        self.assertGreater(self.http("api/robots/", {"sn": 7})["id"], robot["id"])

    def test_a_link_that_was_cut_short_says_so(self):
        self.serve()
        page = self.browse("/play/chess/1.abc")
        expect(page.get_by_role("alert")).to_contain_text("That link leads to no game")
