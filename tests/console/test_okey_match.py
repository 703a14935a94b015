"""An Okey match is played, watched and replayed in the console."""

import re

from playwright.sync_api import expect

from boardsvc.games.okey.plugin import GAME
from tests.console.harness import PHONE, button
from tests.console.test_okey import SCREEN, THROW, OkeyCase
from tests.games.okey.room import Player, slots
from tests.support.memory import MemoryServer

NAME = "<b>Ayşe</b>"


def seed_that_deals_seat_1_the_twin():
    for seed in range(1, 200):
        prompt = Player(MemoryServer(GAME, "--okey-gap", 0, "--seed", seed)).create(bots=3)[-1]
        if prompt["indicator"] in slots(prompt["hand"]):
            return str(seed)
    raise AssertionError("no seed does")


class MatchTests(OkeyCase):
    def test_match_from_the_gosterge_to_its_replay_and_a_rematch(self):
        flags = ("--okey-bot-pace", "0", "--okey-deal-pause", "0.2")
        self.serve(*flags, "--seed", seed_that_deals_seat_1_the_twin())
        page = self.browse("/play/okey", viewport=PHONE)
        # The form offers no match as short as this.
        page.evaluate("""localStorage["boardsvc-okey-wishes"] = '{"points": 4}'""")
        page.get_by_label("Your name").fill(NAME)
        page.get_by_label("I declare my wins").check()
        button(page, "Play three bots").click()
        expect(button(page, "Show the gösterge")).to_be_visible()
        self.look(page, "okey-gosterge", *SCREEN)
        button(page, "Show the gösterge").click()
        expect(page.locator(".score")).to_have_text(["4", "3", "3", "3"])
        expect(button(page, "Show the gösterge")).to_be_hidden()

        button(page, "Draw").click()
        expect(page.locator(".slot .tile")).to_have_count(15)
        page.reload()
        page.locator(".slot[data-newest]").click()
        button(page, "Throw and declare a win").click()
        expect(page.get_by_role("alert")).to_contain_text("Those tiles do not win.")
        button(page, THROW).first.click()
        rematch, may_draw = button(page, "Rematch"), page.locator("button:enabled", has_text="Draw")
        thrown = page.locator(".slot[data-newest]")
        while not rematch.is_visible():
            expect(thrown).to_have_count(0)
            expect(may_draw.or_(rematch)).to_be_visible()
            if may_draw.is_visible():
                may_draw.click()
                expect(thrown).to_be_visible()
                expect(page.locator(".slot .tile")).to_have_count(15)
                thrown.click()
                button(page, THROW).first.click()
        expect(page.locator(".status")).to_have_text(re.compile("win the match.$"))
        match = self.http(f"api/v1/matches/{self.match_of('okey')}")
        final = [str(score) for score in match["view"]["scores"]]
        expect(page.locator(".sheet tfoot td")).to_have_text(final)
        self.assertGreater(match["view"]["deal"], 1)
        page.reload()
        expect(page.locator(".sheet tfoot td")).to_have_text(final)
        expect(page.locator(".hand")).to_have_count(4)
        self.look(page, "okey-match-ended", ".prompt")

        replay, asked = self.browse("/history"), []
        replay.on("request", lambda request: asked.append(request.url))
        replay.goto(f"{self.url}#/match/{match['id']}")
        expect(replay.locator(".sheet thead th").first).to_have_text(NAME)
        [with_views] = [url for url in asked if "views=true" in url]
        self.assertIn("limit=25", with_views)
        self.assertGreater(match["events"], 100)
        position = replay.get_by_label("Position")
        position.fill(position.get_attribute("max"))
        expect(replay.locator(".sheet tfoot td")).to_have_text(final)
        self.look(replay, "okey-replay", ".transport")
        position.fill("7")
        expect(replay.locator(".sheet tfoot td")).to_have_text(["4", "3", "3", "3"])
        expect(replay.locator(".hand .tile")).to_have_count(4 * 14 + 1)

        rematch.click()
        expect(button(page, "Draw")).to_be_enabled()
        expect(page.locator(".score")).to_have_text(["4"] * 4)
