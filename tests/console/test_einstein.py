"""EinStein is played from the page."""

from playwright.sync_api import expect

from tests.console.harness import ConsoleCase, Link, agree, button, screenshot, suspended

RED_CELLS = (0, 1, 2, 5, 6, 10)


class EinsteinTests(ConsoleCase):
    def play_blue(self, *flags, **options):
        self.serve(*flags)
        red = self.connect("einstein")
        red.until("wait,")
        page = self.browse("/play/einstein", **options)
        red.until("move,")
        expect(page.locator(".status")).to_have_text("You are blue: the other side is to move")
        return page, red

    def red_opens(self, red):
        piece = int(red.until(","))
        red.send(f"move,{piece},{RED_CELLS[piece] + 6},")

    def test_whole_game_against_a_bot_asks_before_a_capture_of_one_s_own(self):
        self.serve("--bot-level", "easy")
        page = self.browse("/play/einstein")
        expect(button(page, "Play a bot")).to_be_visible()
        self.look(page, "einstein-waiting", ".board", ".primary")
        targets, again = page.locator(".cell.target"), button(page, "Play again")
        own = page.locator(".cell.target[aria-label*=', red ']")
        while True:  # until the first roll is for a stone that stands behind another
            button(page, "Play a bot").click()
            expect(targets.first).to_be_visible()
            if own.count():
                break
            button(page, "Give up").click()
            agree(page, "Give up")
            again.click()
        self.look(page, "einstein", ".board", ".status", ".die")
        own.first.click()
        agree(page, "Cancel")
        expect(page.locator(".place:visible")).to_have_count(12)
        own.first.click()
        agree(page, "Capture")
        expect(page.locator(".place:visible")).not_to_have_count(12)
        while True:
            expect(targets.or_(again).first).to_be_visible()
            if again.is_visible():
                break
            targets.last.click()
            if page.get_by_role("dialog").is_visible():
                agree(page, "Capture")
        match = self.http(f"api/v1/matches/{self.match_of('einstein')}")
        verdict = {"red": "You win", "blue": "You lose"}[match["winner"]]
        expect(page.locator(".status")).to_have_text(f"{verdict}. {match['headline']}.")
        expect(again).to_be_focused()
        expect(page.get_by_role("link", name=f"Match #{match['id']}")).to_be_visible()

    def test_blue_wakes_to_its_turn_and_moves_by_keyboard_also_when_mirrored(self):
        page, red = self.play_blue("--arduino-view", "mirrored")
        with suspended(page):
            self.red_opens(red)
            red.until("update,")
        expect(page.locator(".status")).to_have_text("You are blue: your move")
        cell = int(page.locator(".cell.target").first.get_attribute("data-cell"))
        own = "blue" in page.locator(".cell.target").first.get_attribute("aria-label")
        page.locator(".cell").first.focus()
        for key in ["ArrowDown"] * (cell // 5) + ["ArrowRight"] * (cell % 5) + ["Enter"]:
            page.keyboard.press(key)
        if own:
            agree(page, "Capture")
        self.assertIn(str(cell), red.until("move,").split(",")[-7:])
        button(page, "Give up").click()
        agree(page, "Give up")
        red.until("abort,")
        expect(page.locator(".status")).to_have_text("You gave up.")

    def test_giving_up_is_not_reported_until_the_server_has_heard(self):
        self.serve("--bot-level", "easy", "--bots-after", "0")
        page = self.browse()
        link = Link(page)
        page.goto(f"{self.url}#/play/einstein")
        link.hold("abort,")
        button(page, "Give up").click()
        agree(page, "Give up")
        expect(page.locator(".status")).to_contain_text("The server has not confirmed it yet.")
        link.release()
        expect(page.locator(".status")).to_have_text("You gave up.")

    def test_nothing_forfeits_without_asking(self):
        page, red = self.play_blue(operator=True)
        button(page, "Give up").click()
        agree(page, "Cancel")
        page.get_by_role("link", name="Lobby").click()
        screenshot(page, "einstein-asks")
        agree(page, "Cancel")
        page.evaluate("history.back()")
        agree(page, "Cancel")
        button(page, "Lock").click()
        unloading = "dispatchEvent(new Event('beforeunload', {cancelable: true}))"
        self.assertFalse(page.evaluate(unloading))
        self.red_opens(red)
        expect(page.locator(".status")).to_have_text("You are blue: your move")
        expect(page).to_have_url(f"{self.url}#/play/einstein")
        page.get_by_role("link", name="Lobby").click()
        agree(page, "Leave")
        red.until("abort,")
        expect(page.locator(".games")).to_be_visible()
        self.assertTrue(page.evaluate(unloading))

    def test_lost_connection_is_an_ending_and_not_a_frozen_turn(self):
        self.serve("--bot-level", "easy", "--bots-after", "0")
        page = self.browse()
        link = Link(page)
        page.goto(f"{self.url}#/play/einstein")
        link.lose("move,")
        page.locator(".cell.target").last.click()
        if page.get_by_role("dialog").is_visible():
            agree(page, "Capture")
        expect(page.locator(".status")).to_contain_text("The connection to the server was lost")
        expect(page.get_by_role("link", name="Match #")).to_be_visible()
        button(page, "Play again").click()
        expect(page.locator(".status")).to_have_text("You are red: your move")
