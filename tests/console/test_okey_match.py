"""An Okey match is played, watched and replayed in the console."""

import json
import re

from playwright.sync_api import expect

from boardsvc.games.okey.plugin import GAME
from tests.console.harness import PHONE, button, screenshot
from tests.console.test_okey import THROW, OkeyCase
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
        screenshot(page, "okey-entry")
        button(page, "Play three bots").click()
        expect(button(page, "Show the gösterge")).to_be_visible()
        screenshot(page, "okey-match-phone")
        button(page, "Show the gösterge").click()
        expect(page.locator(".sheet tbody td")).to_have_text(["4", "3", "3", "3"])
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
        screenshot(page, "okey-match-ended")

        replay, heard = self.browse("/history"), []
        replay.on("websocket", lambda socket: socket.on("framereceived", lambda d: heard.append(d)))
        replay.reload()
        replay.goto(f"{self.url}#/match/{match['id']}")
        expect(replay.locator(".sheet thead th").first).to_have_text(NAME)
        self.assertLess(repr(heard).count('"piles"'), 30)
        self.assertGreater(match["events"], 100)
        position = replay.get_by_label("Position")
        position.fill(position.get_attribute("max"))
        expect(replay.locator(".sheet tfoot td")).to_have_text(final)
        screenshot(replay, "okey-match-replay")
        position.fill("7")
        expect(replay.locator(".sheet tfoot td")).to_have_text(["4", "3", "3", "3"])
        expect(replay.locator(".hand .tile")).to_have_count(4 * 14 + 1)

        rematch.click()
        expect(button(page, "Draw")).to_be_enabled()
        expect(page.locator(".sheet tfoot td")).to_have_text(["4"] * 4)

    def test_friend_takes_the_seat_opposite_from_a_bot(self):
        self.serve()
        host = self.browse("/play/okey")
        host.get_by_label("With partners").check()
        friend = self.browse(f"/play/okey/{self.open_room(host, bots=2)}", viewport=PHONE)
        friend.get_by_label("Your name").fill("Can")
        friend.get_by_label("Seat").select_option("3")
        screenshot(friend, "okey-join")
        button(friend, "Join").click()
        expect(host.locator(".seat.north header")).to_contain_text("CanPartner")
        expect(button(host, "Draw")).to_be_enabled()

    def test_partners_share_a_column_and_the_table_chats(self):
        self.serve()
        page = self.browse("/play/okey")
        page.get_by_label("Game").select_option("20")
        page.get_by_label("With partners").check()
        room = self.open_room(page, bots=1)
        friend = self.connect("okey")
        for request in (
            {"command": "join", "game_id": room, "name": NAME, "seat": 3},
            {"command": "chat", "text": "<i>selam</i>"},
        ):
            friend.send(json.dumps({"action": "room", **request}) + "\n")
        expect(page.get_by_role("log")).to_have_text(f"{NAME} <i>selam</i>")
        expect(page.locator(".seat.north")).to_contain_text("Partner")
        page.get_by_label("Say to the table").fill("merhaba")
        self.friend_joins(room)
        expect(button(page, "Draw")).to_be_enabled()
        button(page, "Send").click()
        friend.until("merhaba")
        expect(page.locator(".sheet tfoot td")).to_have_text(["20", "20"])
        screenshot(page, "okey-partners")
