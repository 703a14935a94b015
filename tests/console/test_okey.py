"""Okey is played from the page."""

import json
import re

from playwright.sync_api import expect

from tests.console.harness import (
    PHONE,
    SCREENS,
    ConsoleCase,
    Link,
    agree,
    button,
    drag_by_finger,
    focused,
    screenshot,
    suspended,
)

THROW, TAKE = "Throw", "Take"
SCREEN = (".room", ".felt", ".prompt", ".rack", ".moves")
COUNT_SOUNDS = """() => {
    const { start } = OscillatorNode.prototype;
    window.notes = 0;
    OscillatorNode.prototype.start = function (...when) { notes++; start.apply(this, when); };
}"""


def rack(page):
    return page.locator(".slot").evaluate_all("slots => slots.map((slot) => slot.ariaLabel)")


def own_seat(page):
    return page.locator(".seat.south header")


class OkeyCase(ConsoleCase):
    def sit_with_bots(self, *flags, **options):
        self.serve("--bot-level", "easy", "--okey-bot-pace", "0", *flags)
        page = self.browse("/play/okey", **options)
        button(page, "Play three bots").dblclick()
        expect(button(page, "Draw")).to_be_enabled()
        return page

    def open_room(self, page):
        button(page, "Invite friends").click()
        return page.locator(".room strong").inner_text()

    def start_with_bots(self, page):
        button(page, re.compile("^Start now")).click()
        expect(button(page, "Draw")).to_be_enabled()

    def friend_joins(self, room, **wishes):
        friend = self.connect("okey")
        friend.send(
            json.dumps({"action": "room", "command": "join", "game_id": room} | wishes) + "\n"
        )
        friend.until("player_id")
        return friend


class PlayingTests(OkeyCase):
    def test_table_and_rack_fit_each_screen_with_the_seats_round_the_table(self):
        page = self.sit_with_bots(has_touch=True)
        for _ in range(4):
            expect(button(page, "Draw")).to_be_enabled()
            page.locator(".stock").tap()
            page.locator(".slot[data-newest]").tap()
            page.locator(".pile.of-south").tap()
        expect(button(page, "Take")).to_be_enabled()
        button(page, "Sort melds").tap()
        self.look(page, "okey-playing", *SCREEN)
        for size in SCREENS.values():
            page.set_viewport_size(size)
            felt, own, west, north, east, south = (
                page.locator(part).bounding_box()
                for part in (".felt", ".rack", ".west", ".north", ".east", ".south")
            )
            self.assertLessEqual(felt["y"] + felt["height"], own["y"])
            self.assertLess(north["y"], min(west["y"], east["y"]))
            self.assertLess(max(west["y"], east["y"]), south["y"])
            self.assertLess(west["x"], min(north["x"], south["x"]))
            self.assertLess(max(north["x"], south["x"]), east["x"])
        offered = page.locator(".of-west .latest .tile").get_attribute("aria-label")
        page.locator(".pile.of-west").tap()
        expect(page.locator(".slot[data-newest]")).to_have_attribute("aria-label", offered)
        drag_by_finger(page.locator(".slot[data-newest]"), page.locator(".pile.of-south"))
        expect(page.locator(".slot .tile")).to_have_count(14)

    def test_turn_is_heard_until_the_sound_is_switched_off(self):
        page = self.sit_with_bots()
        page.evaluate(COUNT_SOUNDS)

        def notes_in_a_round():
            button(page, "Draw").click()
            page.locator(".slot[data-newest]").click()
            page.evaluate("notes = 0")
            button(page, THROW).click()
            expect(button(page, "Draw")).to_be_enabled()
            return page.evaluate("notes")

        self.assertEqual(notes_in_a_round(), 2 * 5)  # four throws and the turn, of two notes each
        expect(page).to_have_title(re.compile("Your turn"))
        button(page, "Sound").click()
        expect(button(page, "Sound")).to_have_attribute("aria-pressed", "false")
        self.assertEqual(notes_in_a_round(), 0)

    def test_leaving_is_not_reported_until_the_server_has_heard(self):
        page = self.sit_with_bots()
        link = Link(page)
        expect(button(page, "Draw")).to_be_enabled()
        link.cut()
        button(page, "Leave").click()
        agree(page, "Leave")
        expect(page.locator(".status")).to_contain_text("The server has not confirmed it yet.")
        self.assertIn("token", page.evaluate("localStorage['boardsvc-okey-seats']"))
        match = f"api/v1/matches/{self.match_of('okey')}"
        self.assertEqual(self.http(match)["state"], "playing")
        link.mend()
        expect(page.locator(".status")).to_have_text("You left the game.")
        self.assertEqual(page.evaluate("localStorage['boardsvc-okey-seats']"), "[]")
        self.wait_until(lambda: self.http(match)["stopped"] == "abandoned")

    def test_whole_game_by_keyboard_in_another_dialect_ends_with_a_link(self):
        page = self.sit_with_bots("--okey-hand", "flat", "--okey-broadcasts", "wrapped")
        again = button(page, "Rematch")
        while not again.is_visible():
            expect(button(page, "Draw")).to_be_focused()
            page.keyboard.press("Enter")
            expect(page.locator(".slot[data-newest]:focus").or_(again)).to_be_visible()
            if not again.is_visible():
                page.keyboard.press("Enter")
                page.keyboard.press("Tab")
                expect(focused(page)).to_have_text(THROW)
                page.keyboard.press("Enter")
                expect(focused(page)).to_have_text(re.compile("^(Draw|Rematch)$"))
        expect(again).to_be_focused()
        expect(page.locator(".status")).to_have_text(re.compile("wins? . points|no winner"))
        expect(page.locator(".hand")).to_have_count(4)
        self.look(page, "okey-ended", ".prompt")
        [match] = self.http("api/v1/matches?kind=okey")["matches"]
        self.assertEqual((match["state"], match["stopped"]), ("finished", None))
        page.get_by_role("link", name=f"Match #{match['id']}").click()
        expect(page.get_by_label("Position")).to_be_visible()

    def test_arranged_rack_survives_a_reload_a_throw_and_a_crash(self):
        page = self.sit_with_bots()
        slots, dealt = page.locator(".slot"), rack(page)
        slots.nth(0).drag_to(slots.nth(22))
        slots.nth(1).click()
        slots.nth(2).click()
        arranged = ["Empty slot", dealt[2], dealt[1], *dealt[3:22], dealt[0], "Empty slot"]
        self.assertEqual(rack(page), arranged)
        button(page, "Draw").click()
        slots.nth(23).locator(".tile").drag_to(slots.nth(0))
        with_drawn = rack(page)
        page.reload()
        expect(page.locator(".status")).to_have_text("Choose a tile, and throw it")
        self.assertEqual(rack(page), with_drawn)
        slots.nth(0).drag_to(page.locator(".pile.of-south"))
        expect(button(page, "Draw")).to_be_enabled()
        self.kill_server()
        expect(button(page, "Draw")).to_be_disabled()
        self.start_server()
        expect(button(page, TAKE)).to_be_enabled()
        self.assertEqual(rack(page), arranged)
        button(page, TAKE).click()
        expect(page.locator(".slot .tile")).to_have_count(15)

    def test_lost_move_is_said_and_can_be_made_again_on_a_phone(self):
        page = self.sit_with_bots(viewport=PHONE)
        link = Link(page)
        link.lose("draw")
        button(page, "Draw").click()
        expect(page.get_by_role("alert")).to_contain_text("Make it again.")
        button(page, "Draw").click()
        page.locator(".slot[data-newest]").click()
        expect(button(page, THROW)).to_be_enabled()
        screenshot(page, "okey-phone")
        for part in SCREEN:
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
        self.assertEqual(page.evaluate("scrollY"), 0)

    def test_clock_is_shown_and_a_sleeping_tab_learns_what_a_bot_did(self):
        page = self.sit_with_bots("--okey-turn-timeout", "3")
        expect(page.get_by_role("timer")).to_have_text(re.compile("^[0-3] s left$"))
        events = f"api/v1/matches/{self.match_of('okey')}/events"

        def own_throws():
            throws = (each for each in self.http(events)["events"] if each["type"] == "threw")
            return [each["tile"] for each in throws if each["seat"] == 1]

        with suspended(page):
            self.wait_until(own_throws)
        expect(page.locator(".notice")).to_have_text(re.compile("Your time ran out.* for you: "))
        screenshot(page, "okey-bot")
        told = re.search(r"Thrown for you: (.*)\.", page.locator(".notice").inner_text())[1]
        self.assertIn(told.replace("false", "").replace(" ", ""), own_throws())
        expect(button(page, "Draw")).to_be_enabled()
        expect(page.locator(".slot .tile")).to_have_count(14)
