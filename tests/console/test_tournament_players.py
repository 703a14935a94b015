"""A teacher registers a class and sets a tournament up, and a pupil follows its card."""

import re

from playwright.sync_api import expect

from tests.console.harness import PHONE, agree, button, screenshot
from tests.console.test_tournaments import MARKUP, TournamentCase, column, part, rows
from tests.support.blocking import TOKEN


def upload(page, data):
    file = {"name": "class.csv", "mimeType": "text/csv", "buffer": data}
    page.get_by_label("Upload it").set_input_files(file)


class SetupTests(TournamentCase):
    def test_from_a_list_in_a_code_page_to_the_start(self):
        self.serve()
        page = self.browse("/tournaments")
        page.get_by_role("link", name="Set one up").click()
        page.get_by_label("Token or link").fill(TOKEN)
        button(page, "Unlock").click()

        pupils = [f"{number};Şule;Yıldız {number}" for number in range(1, 31)]  # noqa: RUF001
        upload(page, "\n".join(["No;Wer;Woher", *pupils, f"31;{MARKUP};"]).encode("cp1254"))
        expect(button(page, re.compile("^Western"))).to_contain_text("Þule")
        self.look(page, "setup-code-pages")
        button(page, re.compile("^Turkish")).click()
        page.get_by_label("Column 2").select_option("name")
        expect(page.get_by_text("29 rows cannot be registered.")).to_be_visible()
        page.get_by_label("Column 3").select_option("surname")
        page.get_by_label("The line where").fill("2")
        page.get_by_label("The class that").fill("9b")
        expect(rows(page, "Class list").filter(has_text="9b")).to_have_count(31)
        page.get_by_label(re.compile("^Register .* 30$")).uncheck()
        self.look(page, "setup-preview")
        self.assertEqual(self.http("api/v1/players")["total"], 0)
        button(page, "Register 30 players").click()
        expect(page.locator(".key-card svg")).to_have_count(30)
        expect(page.locator(".key-card h2").last).to_have_text(MARKUP)

        button(page, "Go on with 30 players").click()
        self.connect("okey")
        page.get_by_label("Name of 127.0.0.1").fill(MARKUP.upper())
        button(page, "Name").click()
        expect(page.locator(".machines strong")).to_have_text(MARKUP)
        self.look(page, "setup-keys")
        page.emulate_media(media="print")
        expect(page.get_by_role("heading", level=1)).to_be_hidden()
        expect(page.locator(".key-card").first).to_be_visible()
        screenshot(page, "cards-printed")
        page.emulate_media(media="screen")
        page.get_by_role("link", name="Tournaments").click()
        agree(page, "Cancel")  # as the keys have not been printed
        button(page, "Put them away").click()

        button(page, "Go on").click()
        expect(page.locator(".size")).to_have_text(
            "That makes 870 games, and up to 58 for a player."
        )
        self.look(page, "setup-games")
        button(page, "Make it a Swiss").click()
        expect(page.get_by_label("Format")).to_have_value("swiss")
        page.get_by_label("Title").fill("Friday")
        page.reload()
        expect(page.locator(".size")).to_contain_text("150 games")
        button(page, "Start with 30 players").dblclick()
        expect(page.get_by_role("heading", level=1)).to_have_text("Friday ● Playing")
        [held] = self.http("api/v1/tournaments")["tournaments"]
        self.assertEqual((held["entrants"], held["format"], held["rounds"]), (30, "swiss", 5))

        page.get_by_role("link", name="Manage").click()
        page.get_by_label("A latecomer's name").fill("Ida Wren")
        button(page, "Add the latecomer").click()
        agree(page, "Register Ida Wren")
        expect(rows(page, "Players")).to_have_count(31)
        button(page, "Put them away").click()
        page.goto(f"{self.url}#/tournaments/new")
        expect(button(page, "Go on with 0 players")).to_be_disabled()
        page.get_by_label("Show a class").select_option("9b")
        expect(rows(page, "Who plays?")).to_have_count(30)
        page.get_by_label("Enter all of these").check()
        expect(button(page, "Go on with 30 players")).to_be_enabled()
        self.look(page, "setup-players")

    def test_operator_who_stays_to_print_the_cards_is_told_that_it_has_begun(self):
        self.serve()
        page = self.browse("/tournaments/new", operator=True)
        page.get_by_label("Or paste it").fill("Ada\nCy")
        button(page, "Look at the list").click()
        button(page, "Register 2 players").click()
        button(page, "Go on with 2 players").click()
        button(page, "Go on").click()
        button(page, "Start with 2 players").click()
        expect(page.get_by_role("dialog")).to_contain_text("The tournament has begun.")
        agree(page, "Cancel")
        expect(page.locator(".key-card")).to_have_count(2)
        expect(page.get_by_role("link", name="Go to it")).to_have_attribute(
            "href", "#/tournaments/1"
        )


class RegisterTests(TournamentCase):
    def test_a_long_list_s_cards_and_pages_are_shown_from_their_top(self):
        self.serve()
        page = self.browse("/players", operator=True)
        page.get_by_label("Or paste it").fill("\n".join(f"Pupil {n}" for n in range(256)))
        button(page, "Look at the list").click()
        button(page, "Register 256 players").click()
        expect(page.locator(".key-card svg")).to_have_count(256)
        expect(button(page, "Print 256 cards")).to_be_in_viewport()
        button(page, "Put them away").click()
        button(page, "Next").click()
        expect(page.get_by_text("Pupil 128", exact=True)).to_be_in_viewport()

    def test_a_namesake_a_new_name_a_new_key_and_an_erased_class(self):
        self.serve()
        others = [f"Pupil {number}" for number in range(200)]
        self.post_as_operator("players", {"players": ["Ada", "Bo"], "class": "9a"})
        self.post_as_operator("players", {"players": others})
        page = self.browse("/players", operator=True)
        page.get_by_label("Or paste it").fill("Ada\nCy")
        button(page, "Look at the list").click()
        page.get_by_label("The class that").fill("9b")
        statuses = part(page, "Class list").locator(".badge")
        expect(statuses).to_have_text(["New, with a namesake", "New"])
        page.get_by_label("Those with a registered name").check()
        expect(statuses).to_have_text(["Registered already", "New"])
        button(page, "Register 2 players").click()
        expect(page.locator(".key-card h2")).to_have_text(["Cy"])

        page.get_by_label("Show a class").select_option("9b")
        button(page, "Rename: Ada").click()
        part(page, "Players").get_by_label("Name", exact=True).fill("Ada Otter")
        button(page, "Save").click()
        expect(column(page, "Players", 1)).to_have_text(["Ada Otter 9b", "Cy 9b"])
        button(page, "New key: Ada Otter").click()
        agree(page, "New key")
        expect(page.locator(".key-card h2")).to_have_text(["Cy", "Ada Otter"])
        self.look(page, "register")
        button(page, "Rename: Cy").click()
        part(page, "Players").get_by_label("Name", exact=True).fill("Cy Vole")
        button(page, "Save").click()
        expect(page.locator(".key-card h2")).to_have_text(["Cy Vole", "Ada Otter"])
        button(page, "Erase: Cy Vole").click()
        agree(page, "Erase")
        expect(page.locator(".key-card h2")).to_have_text(["Ada Otter"])
        button(page, "Erase the class").click()
        agree(page, "Erase")
        expect(page.locator(".key-card")).to_have_count(0)
        expect(page.get_by_text("1 to 128 of 201")).to_be_visible()

        page.get_by_role("link", name="Tournaments").click()
        expect(rows(page, "Players and ratings")).to_have_count(128)
        button(page, "Next").click()
        expect(rows(page, "Players and ratings")).to_have_count(73)


class OwnPageTests(TournamentCase):
    def test_a_card_s_link_opens_the_player_s_page_and_its_game(self):
        self.serve()
        [ada] = self.post_as_operator("players", {"name": "Ada", "class": "9b"})["players"]
        [card] = self.post_as_operator("players/cards", {"players": [ada]})["cards"]
        others = [{"name": "Bo", "key": "bo"}, {"name": "House", "bot": "easy"}]
        self.hold("einstein", ["Ada", *others], title="Winter cup")
        self.post_as_operator("tournaments/1/withdraw", {"player": "Bo"})
        self.post_as_operator("tournaments/1/pause", {})
        page = self.browse(card["link"].partition("#")[2], viewport=PHONE)
        expect(page.get_by_role("status")).to_have_text(
            "The tournament is paused. Next you play House."
        )
        self.assertNotIn(ada["key"], page.url)
        expect(rows(page, "Results")).to_contain_text(["BoWon by forfeit"])
        board = self.connect("einstein")
        board.send(f"key,{ada['key']},jump,")
        expect(page.get_by_text("Your client is here.")).to_be_visible()
        expect(page.locator(".refusals")).to_contain_text("Unknown word jump")
        self.look(page, "own-page", ".status")
        self.post_as_operator("tournaments/1/resume", {})
        page.get_by_role("link", name="Play here").click()
        expect(page.locator(".status")).to_contain_text("your move")

        other = self.browse("/me/wrong")
        expect(other.get_by_role("alert")).to_contain_text("No registered player has that key")
        other.get_by_label("The key on your card").fill(" bo ")
        button(other, "Open").click()
        expect(other.get_by_role("heading", level=1)).to_have_text("Bo")
        button(other, "Sign out").click()
        other.reload()
        expect(other.get_by_label("The key on your card")).to_be_visible()
