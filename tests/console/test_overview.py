"""The lobby, the history, and the one socket under every page."""

import re
import subprocess

from playwright.sync_api import expect

from boardsvc.core.system.commands import split_command
from tests.console.harness import PHONE, ConsoleCase, button

FEED_SOCKET = "**/api/v1/feeds"
BROKEN_WORDS = r"""() => {
    const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
    const broken = [];
    for (let text; (text = texts.nextNode()); ) {
        const words = text.parentElement.closest("code") ? /\S+/g : /\d+/g;
        for (const { 0: word, index } of text.data.matchAll(words)) {
            const range = new Range();
            range.setStart(text, index);
            range.setEnd(text, index + word.length);
            if (range.getClientRects().length > 1) broken.push(word);
        }
    }
    return broken;
}"""
NET = "await import('./static/console/net.js')"


class LobbyTests(ConsoleCase):
    def test_lines_work_as_pasted_in_any_folder_with_nothing_on_the_path(self):
        self.serve()
        page = self.browse("/", operator=True)
        bot_lines = page.locator(".paste code", has_text="--host")
        expect(bot_lines).to_have_count(4)
        for line in bot_lines.all_inner_texts():
            bot = subprocess.Popen(
                split_command(line), env={}, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )
            self.addCleanup(bot.wait)
            self.addCleanup(bot.kill)
        page.get_by_role("link", name="Inspector").click()
        for kind in ("chess", "einstein", "okey", "zappy"):
            expect(page.locator(".clients strong", has_text=kind).first).to_be_visible()

    def test_phone_is_given_the_address_that_the_page_was_reached_by(self):
        self.serve()
        page = self.browse("/", viewport=PHONE)
        page.get_by_text(f"TCP port {self.ports['einstein']}").click()
        address = page.locator("[data-key=einstein] .address")
        expect(address).to_have_text(f"Connect to 127.0.0.1:{self.ports['einstein']}")
        expect(page.locator(".phone")).to_have_count(0)  # no phone can reach a loopback port
        # Browsers resolve every name under localhost to loopback by themselves.
        by_name = self.url.replace("127.0.0.1", "lan.localhost")
        page = page.context.new_page()
        page.goto(by_name)
        expect(page.get_by_label(f"QR code of {by_name}")).to_be_visible()
        expect(page.locator(".paste code", has_text=" bot okey")).to_have_text(
            f"boardsvc bot okey --host lan.localhost --port {self.ports['okey']}"
        )

    def test_phone_has_a_header_of_one_line_and_no_broken_word(self):
        self.serve("--demo")
        for locale in ("en-GB", "tr-TR"):
            page = self.browse("/", operator=True, viewport=PHONE, locale=locale)
            expect(page.locator(".row").first).to_be_visible()
            self.look(page, f"lobby-{locale}")
            for summary in page.locator(".game summary").all():
                summary.click()
            self.assertEqual(page.evaluate(BROKEN_WORDS), [])
            self.assertLess(page.locator(".top").bounding_box()["height"], 50)
            self.assertTrue(page.locator("nav").evaluate("n => n.scrollWidth <= n.clientWidth"))
            page.context.close()

    def test_game_that_is_not_served_is_not_offered(self):
        self.serve("--games", "okey")
        page = self.browse("/")
        expect(page.locator(".game h2")).to_have_text(["Okey"])
        page.goto(f"{self.url}#/play/chess")
        expect(page.get_by_text("is not served here")).to_be_visible()

    def test_copy_that_the_browser_refuses_is_not_called_copied(self):
        self.serve()
        page = self.browse("/")
        page.evaluate("void (navigator.clipboard.writeText = () => Promise.reject(new Error()))")
        copy = page.locator(".paste button").first
        copy.click()
        expect(copy).to_have_text("Copy it by hand")


class HistoryTests(ConsoleCase):
    def play_and_resign(self, robot):
        self.http("api/robots/", {"sn": robot})
        game = self.http("api/games/", {"sn": robot, "elo": 1200, "player": "white"})
        self.http(f"api/games/{game['id']}/resign", {"token": game["token"]})

    def test_back_keeps_the_filters_and_the_place_and_rows_name_the_winner(self):
        self.serve()
        for robot in range(1, 61):
            self.play_and_resign(robot)
        page = self.browse("/history", viewport=PHONE)
        page.get_by_label("Game").select_option("chess")
        page.get_by_label("State").select_option("finished")
        expect(page.locator(".row", has_text="Won by")).to_have_count(50)
        button(page, "Older").click()
        row = page.locator(".row").nth(55)
        row.scroll_into_view_if_needed()
        key, top = row.get_attribute("data-key"), row.bounding_box()["y"]
        row.click()
        expect(page).to_have_url(re.compile(f"match/{key}/replay"))
        self.play_and_resign(61)
        page.go_back()
        row = page.locator(f".row[data-key='{key}']")
        expect(row).to_be_focused()
        self.assertLess(abs(row.bounding_box()["y"] - top), 2)
        expect(page.locator(".row")).to_have_count(61)
        expect(page.get_by_label("Game")).to_have_value("chess")
        expect(page.get_by_label("State")).to_have_value("finished")

    def test_match_is_found_by_its_number(self):
        self.serve()
        for robot in range(1, 4):
            self.play_and_resign(robot)
        page = self.browse("/history?kind=chess")
        expect(page.locator(".row")).to_have_count(3)
        for typed in ("2", " #2 "):
            page.get_by_role("searchbox").fill(typed)
            expect(page.locator(".row .id")).to_have_text(["#2"])
        self.look(page, "history")
        page.get_by_role("searchbox").fill("77")
        expect(page.get_by_text("No match fits.")).to_be_visible()


class SocketTests(ConsoleCase):
    def test_many_windows_each_keep_one_socket_and_all_stay_live_across_a_restart(self):
        self.serve()
        first = self.browse("/")
        expect(first.locator(".game")).to_have_count(4)
        sockets = []
        first.on("websocket", lambda socket: sockets.append(socket.url))
        first.reload()
        tabs = [first, *(self.tab(first, "/") for _ in range(6))]
        for tab in tabs:
            expect(tab.locator(".game")).to_have_count(4)
        self.assertEqual(sockets, [f"{self.url.replace('http', 'ws')}api/v1/feeds"])
        self.kill_server()
        expect(first.locator("#link")).to_be_visible()
        self.start_server()
        self.connect("einstein")
        for tab in tabs:
            expect(tab.locator(".row", has_text="EinStein")).to_be_visible()
            expect(tab.locator("#link")).to_be_hidden()

    def test_request_that_is_lost_is_repeated_only_if_that_is_harmless(self):
        self.serve()
        page = self.browse("/history")
        sent = []

        def lose_each_request_once(route):
            sent.append(route.request.url.rpartition("=")[2])
            return route.abort() if sent.count(sent[-1]) == 1 else route.continue_()

        page.route(re.compile("case="), lose_each_request_once)
        outcomes = page.evaluate(
            f"""async () => {{
                const {{ call, sentence }} = {NET};
                const standBy = (name, retry) =>
                    call("POST", `api/robots/?case=${{name}}`, {{ sn: 1 }}, {{ retry }});
                return [
                    (await call("GET", "healthz?case=get")).status,
                    await standBy("harmless", true).then(() => "done"),
                    await standBy("once").catch(sentence),
                ];
            }}"""
        )
        self.assertEqual(outcomes, ["ok", "done", "The connection to the server was lost."])
        self.assertEqual(sent, ["get", "get", "harmless", "harmless", "once"])

    def test_socket_that_dies_without_closing_is_noticed(self):
        self.serve()
        page = self.browse("/history")
        routes = []
        page.route_web_socket(FEED_SOCKET, lambda route: routes.append(route.connect_to_server()))
        page.clock.install()
        page.goto(f"{self.url}?#/")
        expect(page.locator(".game")).to_have_count(4)
        routes[0].on_message(lambda message: None)
        self.connect("einstein")
        page.clock.run_for(40_000)
        expect(page.locator(".row", has_text="EinStein")).to_be_visible()

    def test_browser_s_own_websocket_plays_a_game_s_wire(self):
        self.serve()
        first_words = self.browse("/history").evaluate(
            """() => new Promise((resolve) => {
                const socket = new WebSocket(`ws://${location.host}/api/v1/ws/zappy`);
                const frames = [];
                socket.onmessage = ({ data }) =>
                    frames.push(data) === 1 ? socket.send("nobody\\n") : socket.close(1000);
                socket.onclose = ({ wasClean }) => resolve([...frames, wasClean]);
            })"""
        )
        self.assertEqual(first_words, ["WELCOME\n", "ko\n", True])
