"""A Zappy player is followed, and a world is steered."""

import json
import os
import re
import socket
import subprocess
import tempfile
import urllib.request

from playwright.sync_api import expect

from boardsvc.games.zappy.match.recording import MAX_RECORDING
from tests.console.harness import ConsoleCase, Link, agree, button, screenshot
from tests.support.blocking import PATIENCE, TOKEN
from tests.support.process import BIN, free_ports

MARKUP = "<img src=x onerror=alert(1)>"
# Whether the first team's red is within a few pixels of the map's middle.
RED_IN_THE_MIDDLE = """(canvas) => {
    const [left, top] = [canvas.width / 2 - 10, canvas.height / 2 - 10];
    const { data } = canvas.getContext("2d").getImageData(left, top, 20, 20);
    return data.some((red, at) => at % 4 === 0 && red === 0xe0 && data[at + 1] === 0x45);
}"""
# Whether the white nose of the followed player, on a map of 20 by 20, points up or not, as asked.
NOSE_IS_UP = """([canvas, asked]) => {
    const tile = Math.max(40, (0.96 * Math.min(canvas.width, canvas.height)) / 20);
    const { data } = canvas.getContext("2d")
        .getImageData(canvas.width / 2, canvas.height / 2 - 0.42 * tile, 1, 1);
    return data.every((value) => value > 240) === asked;
}"""
SCREENS = [(390, 720), (844, 390), (1280, 800)]


class ZappyTests(ConsoleCase):
    def open_world(self, *flags, team="red", size=10):
        self.serve(
            *("--zappy-teams", f"{team},blue", f"--zappy-width={size}", f"--zappy-height={size}"),
            *flags,
        )
        self.connect("zappy").close()
        self.world = self.match_of("zappy")
        self.operate("PATCH", "world", hunger=False, refill=False, freq=1000)
        return self.browse(f"/match/{self.world}", operator=True)

    def operate(self, method, path, url=None, **body):
        request = urllib.request.Request(
            f"{url or self.url}api/v1/zappy/{path}",
            json.dumps(body).encode(),
            {"Authorization": f"Bearer {TOKEN}"},
            method=method,
        )
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(request, timeout=PATIENCE) as response:
            return json.load(response)

    def watch(self, server_port):
        """Make `boardsvc watch` the server that is browsed. Returns its output."""
        [port] = free_ports(1)
        data = self.enterContext(tempfile.TemporaryDirectory())
        flags = [f"127.0.0.1:{server_port}", f"--http-port={port}", f"--data={data}"]
        command = [BIN / "boardsvc", "watch", *flags]
        variables = {**os.environ, "BOARDSVC_OPERATOR_TOKEN": TOKEN}
        watch = self.enterContext(
            subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=variables)
        )
        self.addCleanup(watch.kill)
        self.url = f"http://127.0.0.1:{port}/"
        return watch.stdout

    def join(self, team="red"):
        ai = self.connect("zappy")
        ai.send(f"{team}\n")
        for _ in range(3):
            ai.until("\n")
        return ai, max(player["number"] for player in self.operate("GET", "world")["players"])

    def in_the_middle(self, page):
        canvas = page.locator("canvas").element_handle()
        page.wait_for_function(RED_IN_THE_MIDDLE, arg=canvas)

    def test_story_outlasts_chatter_and_a_reload_and_is_in_the_replay(self):
        page = self.open_world(team="<b>A")
        ai, number = self.join("<b>A")
        other, other_number = self.join("blue")
        self.operate("PATCH", f"players/{number}", x=2, y=3)
        self.operate("PATCH", f"players/{other_number}", x=7, y=7)
        self.operate("PATCH", "tiles/2/3", linemate=1)
        ai.send(f"Broadcast {MARKUP}\nIncantation\nIncantation\n")
        ai.until("Current level: 2\nko\n")
        for _ in range(8):
            other.send("Broadcast chatter\n" * 10)
            for _ in range(10):
                other.until("ok\n")
        other.close()
        news = page.locator(".news")
        expect(news).to_contain_text(f"#{other_number} is gone: disconnected")
        expect(news).to_contain_text(f"#{number} is born into <b>A")
        button(page, f"Player {number}").click()
        self.operate("DELETE", f"players/{number}")
        story = [
            "is gone: killed by the operator",
            "fails its ritual: level 3 needs 1 more player",
            "reaches level 2",
            "begins a ritual for level 2 on 2, 3",
            MARKUP,
            "is born into <b>A",
        ]
        expect(news.locator("li")).to_contain_text(story)
        page.reload()
        expect(news.locator("li")).to_contain_text(story)
        screenshot(page, "zappy-story")
        page.get_by_label("Broadcasts").uncheck()
        story.remove(MARKUP)
        expect(news.locator("li")).to_have_count(len(story))
        expect(page.locator("main :is(img, td b)")).to_have_count(0)

        self.end_match(page)
        expect(button(page, "Pause")).to_be_hidden()
        page.get_by_role("link", name="Replay").click()
        expect(page.locator("output")).to_contain_text("0 / ")
        expect(news.locator("li:not(.coming)", has_text="level 2")).to_have_count(0)
        button(page, "Last").click()
        expect(news.locator("li")).to_contain_text(story)
        expect(news.locator("li")).to_have_count(len(story))
        expect(button(page, f"Player {other_number}, gone")).to_be_visible()

    def test_camera_follows_a_player_who_is_then_clicked_on_the_map_and_starves(self):
        page = self.open_world(size=30)
        _, number = self.join()
        self.operate("PATCH", f"players/{number}", x=1, y=1)
        button(page, f"Player {number}").click()
        self.in_the_middle(page)
        self.operate("PATCH", f"players/{number}", x=25, y=20)
        expect(page.get_by_label("Following")).to_contain_text("on 25, 20")
        self.in_the_middle(page)
        screenshot(page, "zappy-following")
        button(page, "Stop following").click()
        page.locator("canvas").click()
        expect(button(page, f"Player {number}")).to_have_attribute("aria-pressed", "true")
        self.operate("PATCH", f"players/{number}", inventory={"food": 0})
        self.operate("PATCH", "world", hunger=True)
        expect(page.get_by_label("Following")).to_contain_text("is gone: starved")

    def test_of_two_rituals_on_a_tile_the_one_that_succeeds_is_not_said_to_fail(self):
        page = self.open_world()
        self.operate("PATCH", "world", paused=True)
        self.operate("PATCH", "tiles/2/3", linemate=1)
        joined = []
        for _ in range(2):
            joined.append(self.join())
            self.operate("PATCH", f"players/{joined[-1][1]}", x=2, y=3)
            self.operate("POST", "rituals", x=2, y=3)
        (first, number), (second, other) = joined
        second.close()
        news = page.locator(".news")
        expect(news).to_contain_text(f"#{other} is gone")
        self.operate("PATCH", "world", paused=False)
        expect(news).to_contain_text(f"#{number} reaches level 2")
        expect(news).not_to_contain_text("fails")
        self.end_match(page)
        page.goto(f"{self.url}#/match/{self.world}/replay")
        expect(news.get_by_role("button", name="reaches level 2")).to_be_visible()
        expect(news).not_to_contain_text("fails")
        first.close()

    def test_replay_jumps_to_an_event_and_its_link_keeps_the_player(self):
        page = self.open_world(team="Zoë")
        ai, number = self.join("Zoë")
        self.join("blue")
        self.operate("PATCH", f"players/{number}", x=2, y=3)
        self.operate("PATCH", "tiles/2/3", linemate=1)
        ai.send("Right\nIncantation\n" + "Forward\n" * 5 + "Connect_nbr\n")
        ai.until("5\n")
        expect(page.locator(".news")).to_contain_text("is born into Zoë")
        self.assert_story_is_on_the_first_screen(page, "live")
        self.end_match(page)
        page.get_by_role("link", name="Replay").click()
        button(page, "Last").click()
        button(page, f"Player {number}").click()
        following = page.get_by_label("Following")
        page.get_by_role("button", name="begins a ritual").click()
        expect(following).to_contain_text("of Zoë, level 1, on 2, 3")
        page.get_by_role("button", name="reaches level 2").click()
        expect(following).to_contain_text("level 2, on 2, 3")
        position = page.get_by_label("Position").input_value()
        expect(page).to_have_url(
            f"{self.url}#/match/{self.world}/replay/{position}?player={number}"
        )

        friend = self.browse(page.url.partition("#")[2])
        expect(friend.get_by_label("Following")).to_contain_text("level 2, on 2, 3")
        self.assert_story_is_on_the_first_screen(friend, "replay")
        friend.get_by_label("Speed").select_option("8")
        button(friend, "Play").click()
        expect(friend.get_by_label("Following")).not_to_contain_text("on 2, 3")

    def end_match(self, page):
        button(page, "End match").click()
        agree(page, "End match")
        expect(page.locator("h1")).to_contain_text("Ended")

    def assert_story_is_on_the_first_screen(self, page, name):
        for width, height in SCREENS:
            page.set_viewport_size({"width": width, "height": height})
            page.evaluate("scrollTo(0, 0)")
            screenshot(page, f"zappy-{name}-{width}")
            expect(page.locator(".news li").nth(1)).to_be_in_viewport(ratio=1)
            expect(page.locator("canvas")).to_be_in_viewport(ratio=0.8)
            self.assertEqual(page.evaluate("document.documentElement.scrollWidth"), width)

    def test_page_goes_on_with_a_world_whose_recording_is_full(self):
        page = self.open_world()
        self.operate("PATCH", "world", freq=10_000)
        ai, number = self.join()
        button(page, f"Player {number}").click()
        page.goto(f"{self.url}#/history")  # so that it need not read all that follows
        shout = f"Broadcast {'x' * 8000}\n" * 10
        for _ in range(MAX_RECORDING // len(shout) - 5):
            ai.send(shout)
            ai.until("ok\n" * 10)
        page.goto(f"{self.url}#/match/{self.world}")
        expect(page.get_by_label("Following")).to_be_visible()
        while (sequel := self.operate("GET", "world")["match"]) == self.world:
            ai.send(shout)
            ai.until("ok\n" * 10)
        expect(page).to_have_url(f"{self.url}#/match/{sequel}?player={number}")
        expect(page.get_by_label("Following")).to_contain_text("of red, level 1")

    def test_tile_editor_sends_only_what_was_typed(self):
        page = self.open_world()
        self.operate("PATCH", "tiles/0/0", food=5)
        expect(page.get_by_role("row", name="blue")).to_be_visible()
        page.locator("canvas").press("ArrowRight")
        page.get_by_text("Edit this tile").click()
        page.get_by_label("thystame").fill("7")
        self.operate("PATCH", "tiles/0/0", food=1)
        button(page, "Set").click()
        expect(page.locator(".counts")).to_contain_text("thystame 7")
        self.assertEqual(self.operate("GET", "tiles/0/0")["food"], 1)
        expect(page.get_by_label("food")).to_have_value("1")
        page.get_by_label("Ticks a second").fill("10")
        button(page, "Set speed").click()
        expect(page.locator(".status")).to_have_text(re.compile(r"Tick \d+, 10 a second"))
        button(page, "Pause").dblclick()
        expect(page.locator(".status")).to_have_text(re.compile(r"Tick \d+, paused"))

    def test_pause_that_arrives_after_the_world_s_end_leaves_the_next_world_alone(self):
        page = self.open_world()
        self.join()
        link = Link(page)
        link.hold("paused")
        button(page, "Pause").click()
        button(page, "End match").click()
        agree(page, "End match")
        expect(button(page, "Pause")).to_be_hidden()
        self.join()
        link.release()
        expect(page.get_by_role("alert")).to_be_visible()
        following = self.operate("GET", "world")
        self.assertNotEqual(following["match"], self.world)
        self.assertFalse(following["paused"])

    def test_world_is_shown_under_the_french_wire(self):
        page = self.open_world("--zappy-like", "42")
        ai, number = self.join()
        self.operate("PATCH", f"players/{number}", x=4, y=5)
        ai.send("broadcast salut\n")
        button(page, f"Player {number}").click()
        expect(page.get_by_label("Following")).to_contain_text("of red, level 1, on 4, 5")
        expect(page.locator(".news q")).to_have_text("salut")

    def test_50_000_open_rituals_reach_the_page_in_a_few_frames(self):
        listener = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        listener.settimeout(PATIENCE)
        output = self.watch(listener.getsockname()[1])
        upstream = self.enterContext(listener.accept()[0])
        upstream.sendall(b"WELCOME\nmsz 20 20\nsgt 100\ntna A\npnw 0 1 1 1 1 A\n")
        next(line for line in output if "as match 1" in line)
        page, frames = self.browse("/history"), []
        page.on("websocket", lambda ws: ws.on("framereceived", lambda data: frames.append(1)))
        page.goto(f"{self.url}#/match/1")
        expect(button(page, "Player 0")).to_be_visible()
        rituals = (b"pic %d %d 1 0\n" % (n % 20, n // 20 % 20) for n in range(50_000))
        upstream.sendall(b"".join(rituals) + b"pbc 0 last\n")
        expect(page.locator(".news q")).to_have_text("last")
        self.assertIn(len(frames), range(1, 1000))

    def test_empty_lobby_of_watch_offers_no_play_and_no_port(self):
        self.serve()
        output = self.watch(self.ports["zappy"])
        next(line for line in output if "as match 1" in line)
        self.kill_server()
        expect(self.browse().locator(".empty")).to_have_text("Nothing is being played")

    def test_another_server_s_world_has_stories_and_no_controls(self):
        self.serve("--zappy-like", "older", "--zappy-teams", "red,blue")
        self.operate("PATCH", "world", hunger=False)
        ai, number = self.join()
        watched = self.url
        output = self.watch(self.ports["zappy"])
        next(line for line in output if "as match 1" in line)
        page = self.browse("/match/1", operator=True)
        button(page, f"Player {number}").click()
        ai.send("Broadcast here\n")
        ai.until("ok\n")
        expect(page.locator(".news li")).to_contain_text(["here", "appears in red"])
        screenshot(page, "zappy-foreign")
        expect(button(page, "Pause")).to_be_hidden()
        address = f"127.0.0.1:{self.ports['zappy']}"
        expect(page.locator(".status")).to_have_text(
            f"The world of {address}, set to 100 ticks a second"
        )

        def players():
            return self.operate("GET", "world", url=watched)["players"]

        while players()[0]["orientation"] != 1:
            ai.send("Right\n")
            ai.until("ok\n")
        canvas = page.locator("canvas").element_handle()
        page.wait_for_function(NOSE_IS_UP, arg=[canvas, True])
        ai.send("Forward\n")  # north, which on this server is down the map
        page.wait_for_function(NOSE_IS_UP, arg=[canvas, False])

        button(page, "Stop watching").click()
        agree(page, "Stop watching")
        expect(page.locator("header.heading")).to_contain_text("No longer watched")
        self.assertEqual(len(players()), 1)
