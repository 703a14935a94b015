"""Okey is played from the page."""

import json
import re

from playwright.sync_api import expect

from tests.console.harness import (
    PHONE,
    ConsoleCase,
    Link,
    agree,
    button,
    focused,
    screenshot,
    suspended,
)

THROW, TAKE = re.compile("^Throw"), re.compile("^Take")


def rack(page):
    return page.locator(".slot").evaluate_all("slots => slots.map((slot) => slot.ariaLabel)")


def own_seat(page):
    return page.locator(".seat.south header")


class OkeyCase(ConsoleCase):
    def sit_with_bots(self, *flags, **options):
        self.serve("--bot-level", "easy", *flags)
        page = self.browse("/play/okey", **options)
        button(page, "Play three bots").dblclick()
        expect(button(page, "Draw")).to_be_enabled()
        return page

    def open_room(self, page, bots):
        page.get_by_label("Bots beside your friends").select_option(str(bots))
        button(page, "Open a room").click()
        return page.locator(".room strong").inner_text()

    def friend_joins(self, room):
        friend = self.connect("okey")
        friend.send(json.dumps({"action": "room", "command": "join", "game_id": room}) + "\n")
        friend.until("player_id")
        return friend


class PlayingTests(OkeyCase):
    def test_rack_leaves_the_table_uncovered_on_a_laptop(self):
        page = self.sit_with_bots(viewport={"width": 1366, "height": 680})
        felt, controls = (page.locator(part).bounding_box() for part in (".felt", ".controls"))
        screenshot(page, "okey-laptop")
        self.assertLessEqual(felt["y"] + felt["height"], controls["y"])
        self.assertLessEqual(controls["y"] + controls["height"], 680)

    def test_whole_game_by_keyboard_in_another_dialect_ends_with_a_link(self):
        page = self.sit_with_bots("--okey-hand", "flat", "--okey-broadcasts", "wrapped")
        again = button(page, "New game")
        while not again.is_visible():
            expect(button(page, "Draw")).to_be_focused()
            page.keyboard.press("Enter")
            expect(page.locator(".slot[data-newest]:focus").or_(again)).to_be_visible()
            if not again.is_visible():
                page.keyboard.press("Enter")
                page.keyboard.press("Tab")
                expect(focused(page)).to_have_text(THROW)
                page.keyboard.press("Enter")
                expect(focused(page)).to_have_text(re.compile("^(Draw|New game)$"))
        expect(again).to_be_focused()
        expect(page.locator(".status")).to_have_text(re.compile("wins? . points|nobody wins"))
        expect(page.locator(".hand")).to_have_count(4)
        screenshot(page, "okey-ended")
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
        slots.nth(0).drag_to(page.locator(".seat.south"))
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
        for part in (".room", ".felt", ".status", ".rack", ".moves"):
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
        expect(page.locator(".notice")).to_have_text(re.compile("Your time ran out.* for you."))
        screenshot(page, "okey-bot")
        told = re.search("threw (.*) for you", page.locator(".notice").inner_text())[1]
        self.assertIn(told.replace("false", "").replace(" ", ""), own_throws())
        expect(button(page, "Draw")).to_be_enabled()
        expect(page.locator(".slot .tile")).to_have_count(14)


class RoomTests(OkeyCase):
    def test_waiting_room_outlasts_a_reload_and_a_visit_to_the_lobby(self):
        self.serve()
        page = self.browse("/play/okey")
        page.get_by_label("Room number").fill("123456789")
        button(page, "Join").click()
        expect(page.get_by_role("alert")).to_contain_text("No open room has that number.")
        room = self.open_room(page, bots=2)
        page.reload()
        expect(page.locator(".status")).to_have_text("3 of 4 seats taken")
        screenshot(page, "okey-waiting")
        page.get_by_role("link", name="Lobby").click()
        page.locator('.game a[href="#/play/okey"]').click()
        expect(page.locator(".room strong")).to_have_text(room)

        friend = self.browse("/play/okey")
        friend.get_by_label("Room number").fill(f" #{room[:3]} {room[3:6]}-{room[6:]} ")
        button(friend, "Join").click()
        expect(own_seat(friend)).to_contain_text("Player 2")
        expect(button(page, "Draw")).to_be_enabled()

    def test_second_tab_gets_its_own_seat_and_a_stranger_gets_none(self):
        self.serve()
        page = self.browse("/play/okey")
        room = self.open_room(page, bots=2)
        self.friend_joins(room).close()
        expect(page.locator(".seat.east")).to_contain_text("Disconnected")
        button(page, "Sort by sets").click()
        arranged = rack(page)

        stranger = self.browse(f"/play/okey/{room}")
        button(stranger, "Join").click()
        expect(stranger.get_by_role("alert")).to_contain_text("game has begun")
        second = self.tab(page, f"/play/okey/{room}")
        expect(own_seat(second)).to_contain_text("Player 1")
        expect(button(second, "Draw")).to_be_enabled()
        self.assertEqual(rack(second), arranged)
        expect(page.locator(".status")).to_have_text("Your seat is now in another tab.")
        button(page, "Play here").click()

        button(page, "Leave").click()
        agree(page, "Cancel")
        expect(button(page, "Draw")).to_be_enabled()
        button(page, "Leave").click()
        agree(page, "Leave")
        expect(page.locator(".status")).to_contain_text("You left the game.")
        match = f"api/v1/matches/{self.match_of('okey')}"
        self.wait_until(lambda: self.http(match)["view"]["players"][0] == "bot")
        page.reload()
        expect(button(page, "Play three bots")).to_be_visible()
