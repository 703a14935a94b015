"""EinStein, Okey and chess are played from the page."""

import re

from playwright.sync_api import expect

from tests.console.harness import ConsoleCase, button


class EinsteinTests(ConsoleCase):
    def finish(self, page):
        target, again = page.locator(".cell.target"), button(page, "Play again")
        while True:
            expect(target.or_(again).first).to_be_visible()
            if again.is_visible():
                return
            target.last.click()

    def test_whole_game_against_a_bot_that_the_operator_seats(self):
        self.serve("--bot-level", "easy")
        page = self.browse("/play/einstein", operator=True)
        button(page, "Seat a bot").click()
        self.finish(page)
        match = self.http(f"api/v1/matches/{self.match_of('einstein')}")
        verdict = {"red": "You win", "blue": "You lose"}[match["winner"]]
        expect(page.locator(".status")).to_have_text(verdict)

    def test_blue_moves_by_keyboard_against_a_board_also_when_mirrored(self):
        self.serve("--arduino-view", "mirrored")
        red = self.connect("einstein")
        red.until("wait,")
        page = self.browse("/play/einstein")
        red.until("move,")
        piece = int(red.until(","))
        red.send(f"move,{piece},{(0, 1, 2, 5, 6, 10)[piece] + 6},")
        expect(page.locator(".status")).to_have_text("You are blue: your move")
        cell = int(page.locator(".cell.target").first.get_attribute("data-cell"))
        page.locator(".cell").first.focus()
        for key in ["ArrowDown"] * (cell // 5) + ["ArrowRight"] * (cell % 5) + ["Enter"]:
            page.keyboard.press(key)
        self.assertIn(str(cell), red.until("move,").split(",")[-7:])
        button(page, "Give up").click()
        red.until("abort,")


class OkeyTests(ConsoleCase):
    def rack(self, page):
        return [slot.get_attribute("aria-label") for slot in page.locator(".slot").all()]

    def sit_down(self, *flags):
        self.serve("--bot-level", "easy", *flags)
        page = self.browse("/play/okey")
        button(page, "Play three bots").click()
        expect(button(page, "Draw")).to_be_enabled()
        return page

    def test_whole_game_in_another_dialect(self):
        page = self.sit_down("--okey-hand", "flat", "--okey-broadcasts", "wrapped")
        again, status = button(page, "New game"), page.locator(".status")
        while True:
            expect(
                page.locator("button:enabled", has_text="Draw").locator("visible=true").or_(again)
            ).to_be_visible()
            if again.is_visible():
                break
            button(page, "Draw").click()
            expect(status).to_have_text(re.compile("Choose a tile|no winner"))
            if not again.is_visible():
                page.locator(".slot:has(.tile)").last.click()
                button(page, re.compile("^Throw ")).click()
        match = self.http(f"api/v1/matches/{self.match_of('okey')}")
        self.assertEqual((match["state"], match["stopped"]), ("finished", None))
        expect(page.locator(".hand")).to_have_count(4)

    def test_arranged_rack_survives_a_throw_a_crash_and_a_reload(self):
        page = self.sit_down()
        slots, dealt = page.locator(".slot"), self.rack(page)
        slots.nth(0).drag_to(slots.nth(22))
        slots.nth(1).click()
        slots.nth(2).click()
        arranged = ["Empty slot", dealt[2], dealt[1], *dealt[3:22], dealt[0], "Empty slot"]
        self.assertEqual(self.rack(page), arranged)
        button(page, "Draw").click()
        slots.nth(23).locator(".tile").drag_to(page.locator(".seat.south"))
        expect(
            page.locator(".seat.south .pile .tile, .seat.east .pile .tile").first
        ).to_be_visible()
        expect(button(page, "Draw")).to_be_enabled()
        self.kill_server()
        self.start_server()
        button(page, re.compile("^Take ")).wait_for()
        page.reload()
        expect(button(page, re.compile("^Take "))).to_be_enabled()
        self.assertEqual(self.rack(page), arranged)
        button(page, re.compile("^Take ")).click()
        expect(page.locator(".slot .tile")).to_have_count(15)

    def test_friend_joins_by_the_room_s_number_and_a_wrong_one_is_explained(self):
        self.serve()
        page = self.browse("/play/okey")
        page.get_by_label("Room number").fill("123456789")
        button(page, "Join").click()
        expect(page.locator("#toast")).to_contain_text("room")
        page.get_by_label("Bots beside your friends").select_option("2")
        button(page, "Open a room").click()
        room = page.locator(".heading strong").inner_text()
        friend = self.connect("okey")
        friend.send(f'{{"action":"room","command":"join","game_id":{room}}}\n')
        friend.until("Game Start")
        expect(page.locator(".slot .tile")).to_have_count(14)


class ChessTests(ConsoleCase):
    def test_simulated_robot_is_played_on_screen_over_a_rough_network(self):
        self.serve("--demo", "--rough-network")
        page = self.browse("/play/chess")
        button(page, "Start").click()
        for origin, target in (("e2", "e3"), ("g1", "f3")):
            expect(page.locator(".status")).to_contain_text("White to move")
            page.locator(f"[data-square={origin}]").click()
            button(page, f"{target}, move here").click()
            expect(page.locator(f"[data-square={target}] .chessman")).to_be_visible()
        button(page, "Take back").click()
        expect(page.get_by_label("g1, white knight")).to_be_visible()
        button(page, "Resign").click()
        expect(page.locator(".status")).to_have_text("Black wins by resignation")

    def test_game_is_started_on_a_real_robot_and_followed(self):
        self.serve()
        page = self.browse("/play/chess")
        page.get_by_label("Serial number").fill("7")
        button(page, "Start").click()
        expect(page.locator(".alarm")).to_contain_text("Robot not available: ")
        self.http("api/robots/", {"sn": 7})
        button(page, "Start").click()
        expect(page.get_by_text("Make your moves on the robot's board")).to_be_visible()
        game = self.http("api/robots/", {"sn": 7})
        self.http("api/games/play", {"id": game["id"], "token": game["token"], "move": "d4"})
        expect(page.get_by_label("d4, white pawn")).to_be_visible()
