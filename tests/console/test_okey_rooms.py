"""Friends gather at an Okey table."""

import json
import re

from playwright.sync_api import expect

from tests.console.harness import PHONE, SCREENS, agree, button
from tests.console.test_okey import SCREEN, OkeyCase, own_seat, rack

NAME = "<b>Ayşe</b>"
LONG_NAME = "Muhammed Mustafa Kemal"


def say(friend, text):
    friend.send(json.dumps({"action": "room", "command": "chat", "text": text}) + "\n")


def leave(friend):
    friend.send(json.dumps({"action": "room", "command": "leave"}) + "\n")


class RoomTests(OkeyCase):
    def test_long_names_stay_in_their_seats(self):
        self.serve()
        page = self.browse("/play/okey")
        page.get_by_label("Your name").fill(LONG_NAME)
        room = self.open_room(page)
        for _ in range(2):
            self.friend_joins(room, name=LONG_NAME)
        self.start_with_bots(page)
        self.look(page, "okey-long-names", *SCREEN)
        for screen, size in SCREENS.items():
            page.set_viewport_size(size)
            spilt = page.locator(".seat").evaluate_all(
                "seats => seats.filter((seat) => seat.scrollWidth > seat.clientWidth).length"
            )
            self.assertEqual(spilt, 0, screen)

    def test_those_who_leave_keep_their_own_words_and_the_table_is_told(self):
        self.serve()
        page = self.browse("/play/okey", viewport=PHONE)
        page.get_by_label("With partners").check()
        room = self.open_room(page)
        first, loud = (self.friend_joins(room, name=name) for name in ("Ali", "Veli"))
        button(page, "Chat").click()
        say(first, "selam")
        expect(page.get_by_role("log")).to_have_text("Ali selam")
        say(loud, "noise")
        expect(page.get_by_role("log")).to_contain_text("Veli noise")
        page.get_by_label("Mute Veli").check()
        leave(first)
        leave(loud)
        expect(page.locator(".status")).to_have_text("1 of 4 seats taken")
        _, partner = (self.friend_joins(room, name=name) for name in ("Ece", "Can"))
        expect(page.get_by_label("Mute Can")).not_to_be_checked()
        expect(page.get_by_role("log")).to_have_text("Ali selam")
        expect(page.locator(".bubble")).to_have_count(0)
        button(page, "Chat").click()

        self.start_with_bots(page)
        leave(partner)
        expect(page.locator(".notices")).to_have_text("Can has left. A bot plays on.")
        expect(page.locator(".seat.north header")).to_contain_text("Partner · Bot")
        self.look(page, "okey-left", *SCREEN)
        for screen, size in SCREENS.items():
            page.set_viewport_size(size)
            notice, felt = (page.locator(part).bounding_box() for part in (".notice", ".felt"))
            self.assertLessEqual(notice["y"] + notice["height"], felt["y"], screen)
        button(page, "Draw").click()
        expect(page.locator(".notices")).to_be_empty()
        button(page, "Leave").click()
        agree(page, "Leave")
        expect(own_seat(page)).to_have_text("Player 1Bot")

    def test_waiting_room_outlasts_a_reload_and_a_visit_to_the_lobby(self):
        self.serve()
        page = self.browse("/play/okey")
        self.look(page, "okey-entry", ".ways")
        page.get_by_label("Room number").fill("123456789")
        button(page, "Go to the room").click()
        expect(page.get_by_role("alert")).to_contain_text("No open room has that number.")
        button(page, "Another game").click()
        room = self.open_room(page)
        page.reload()
        expect(page.locator(".status")).to_have_text("1 of 4 seats taken")
        page.get_by_role("link", name="Lobby").click()
        page.locator('.game a[href="#/play/okey"]').click()
        expect(page.locator(".room strong")).to_have_text(room)

        friend = self.browse("/play/okey")
        friend.get_by_label("Room number").fill(f" #{room[:3]} {room[3:6]}-{room[6:]} ")
        button(friend, "Go to the room").click()
        button(friend, "Join").click()
        expect(own_seat(friend)).to_contain_text("Player 2")
        expect(page.locator(".status")).to_have_text("2 of 4 seats taken")

    def test_invitation_opens_on_join_and_the_host_removes_someone_and_starts(self):
        self.serve()
        host = self.browse("/play/okey")
        host.get_by_label("Your name").fill("Ali")
        host.get_by_label("Game").select_option("20")
        host.get_by_label("With partners").check()
        room = self.open_room(host)
        friend = self.browse(f"/play/okey/{room}", viewport=PHONE)
        expect(friend.locator(".terms")).to_have_text(
            "A match from 20 · With partners · 60 s a turn"
        )
        expect(friend.locator("main .primary")).to_have_text(["Join"])
        self.look(friend, "okey-invited", ".primary")
        friend.get_by_label("Your name").fill("Can")
        button(friend, "Join").click()
        expect(own_seat(friend)).to_contain_text("Can")
        expect(button(friend, re.compile("^(Start now|Remove)"))).to_have_count(0)

        button(host, "Remove Can").click()
        agree(host, "Remove")
        expect(friend.get_by_role("alert")).to_have_text("The host has removed you from the room.")
        expect(host.locator(".status")).to_have_text("1 of 4 seats taken")
        friend.goto(f"{self.url}#/play/okey/{room}")
        friend.get_by_label("Seat").select_option(label="Seat 3, opposite Ali")
        button(friend, "Join").click()
        expect(host.locator(".seat.north header")).to_contain_text("CanPartner")
        self.start_with_bots(host)
        expect(friend.locator(".seat", has_text="Bot")).to_have_count(2)
        self.look(host, "okey-partners", *SCREEN)
        button(host, "Score sheet").click()
        expect(host.locator(".sheet tfoot td")).to_have_text(["20", "20"])

    def test_chat_shows_that_it_has_news_unless_its_speaker_is_muted(self):
        self.serve()
        page = self.browse("/play/okey", viewport=PHONE)
        room = self.open_room(page)
        loud, quiet = (self.friend_joins(room, name=name) for name in (NAME, "Can"))
        self.start_with_bots(page)
        say(loud, "<i>selam</i>")
        expect(page.locator(".east .bubble")).to_have_text("<i>selam</i>")
        self.look(page, "okey-news", *SCREEN)
        button(page, "Chat: 1 new").click()
        expect(page.get_by_role("log")).to_have_text(f"{NAME} <i>selam</i>")
        page.get_by_label("Say to the table").fill("merhaba")
        button(page, "Send").click()
        quiet.until("merhaba")
        expect(page.get_by_label("Say to the table")).to_have_value("")
        self.look(page, "okey-chat", ".drawer", ".rack")

        page.get_by_label(f"Mute {NAME}").check()
        page.reload()
        expect(button(page, "Draw")).to_be_enabled()
        say(loud, "noise")
        quiet.until("noise")
        say(quiet, "hadi")
        button(page, "Chat: 1 new").click()
        expect(page.get_by_role("log")).to_have_text("Can hadi")

    def test_second_tab_gets_its_own_seat_and_a_stranger_gets_none(self):
        self.serve()
        page = self.browse("/play/okey")
        room = self.open_room(page)
        friend = self.friend_joins(room)
        stranger = self.browse(f"/play/okey/{room}")
        expect(button(stranger, "Join")).to_be_visible()
        self.start_with_bots(page)
        friend.close()
        expect(page.locator(".seat.east")).to_contain_text("Disconnected")
        button(page, "Sort pairs").click()
        arranged = rack(page)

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
        expect(page.locator(".status")).to_have_text("You left the game.")
        view = self.http(f"api/v1/matches/{self.match_of('okey')}")["view"]
        self.assertEqual(view["players"][0], "bot")
        page.reload()
        expect(button(page, "Play three bots")).to_be_visible()
