"""Many windows, a sleeping one, and one whose server came back with other matches."""

import shutil
import tempfile

from playwright.sync_api import expect

from tests.console.harness import ConsoleCase, button, suspended

BROWSER_CONNECTIONS = 6


class WindowTests(ConsoleCase):
    def test_move_is_made_with_more_windows_open_than_a_browser_has_connections(self):
        self.serve("--bot-level", "easy", "--okey-bot-pace", "0")
        page = self.browse("/play/okey")
        button(page, "Play three bots").click()
        expect(button(page, "Draw")).to_be_enabled()
        watching = f"/match/{self.match_of('okey')}"
        windows = [self.tab(page, watching) for _ in range(BROWSER_CONNECTIONS)]
        for window in windows:
            expect(window.get_by_label("14 hidden tiles")).to_have_count(4)
        with suspended(windows[0]):
            button(page, "Draw").click()
            expect(page.locator(".slot .tile")).to_have_count(15)
        for window in windows:
            expect(window.get_by_label("15 hidden tiles")).to_be_visible()

    def test_viewer_that_did_not_arrive_is_fetched_again(self):
        self.serve()
        page = self.browse("/history")
        page.route("**/okey/viewer.js", lambda route: route.abort(), times=2)
        page.goto(f"{self.url}#/play/okey")
        expect(page.get_by_text("Trying again…")).to_be_visible()
        expect(button(page, "Play three bots")).to_be_visible()

    def test_page_draws_no_other_match_that_comes_to_have_its_id(self):
        data = tempfile.mkdtemp()
        self.addCleanup(shutil.rmtree, data, ignore_errors=True)
        self.serve("--data", data)
        self.connect("einstein").until("wait,")
        waiting = self.match_of("einstein")
        page = self.browse(f"/match/{waiting}", operator=True)
        expect(button(page, "Seat a bot")).to_be_visible()
        with suspended(page):
            self.kill_server()
            shutil.rmtree(data)
            self.start_server()
            self.http("api/robots/", {"sn": 1})
            self.assertEqual(self.http("api/games/", {"sn": 1, "player": "white"})["id"], waiting)
        expect(page.get_by_role("alert")).to_have_text("The server no longer has this match.")
        expect(page.locator("main button")).to_have_count(0)
        page.reload()
        expect(button(page, "End match")).to_be_visible()
        expect(button(page, "Seat a bot")).to_be_hidden()
