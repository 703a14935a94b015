"""Each viewer follows a real game, live and in replay."""

import json
import random
import re

import chess
from playwright.sync_api import expect

from tests.console.harness import ConsoleCase, agree, button, screenshot

MARKUP = "<img src=x onerror=alert(1)>"


class WatchingTests(ConsoleCase):
    def start_chess(self, sn=1):
        self.http("api/robots/", {"sn": sn})
        game = self.http("api/games/", {"sn": sn, "player": "white", "elo": 400})
        return {"id": game["id"], "token": game["token"]}

    def test_lobby_says_what_to_do_and_then_lists_what_is_played(self):
        self.serve()
        page = self.browse()
        expect(page.get_by_text("Nothing is being played")).to_be_visible()
        expect(page.get_by_text(f"127.0.0.1:{self.ports['okey']}")).to_be_visible()
        self.connect("einstein")
        expect(page.get_by_text("Waiting for a second board")).to_be_visible()
        self.connect("einstein")
        expect(page.locator(".row", has_text="EinStein")).to_contain_text("Live")
        page.get_by_role("link", name="History").click()
        page.get_by_label("Game").select_option("einstein")
        expect(page.locator(".row")).to_have_count(1)

    def test_einstein_shows_the_die_and_each_move(self):
        self.serve()
        red = self.connect("einstein")
        red.until("wait,")
        self.connect("einstein")
        red.until("move,")
        piece = int(red.until(","))
        page = self.browse(f"/match/{self.match_of('einstein')}")
        expect(page.get_by_label(f"The die shows {piece + 1}")).to_be_visible()
        cell = (0, 1, 2, 5, 6, 10)[piece] + 6
        red.send(f"move,{piece},{cell},")
        expect(page.get_by_label(f"Cell {cell}, red {piece + 1}")).to_be_visible()
        expect(page.get_by_text("Blue to move")).to_be_visible()

    def test_chess_goes_on_across_a_crash_and_its_replay_seeks(self):
        self.serve()
        game = self.start_chess()
        page = self.browse(f"/match/{game['id']}")
        self.http("api/games/play", {**game, "move": "e4"})
        expect(page.get_by_label("e4, white pawn")).to_be_visible()
        self.kill_server()
        expect(page.get_by_text("Reconnecting")).to_be_visible()
        self.start_server()
        self.http("api/games/play", {**game, "move": "Ke2"})
        expect(page.get_by_label("Moves")).to_contain_text("Ke2")
        expect(page.get_by_text("Reconnecting")).to_be_hidden()
        self.http(f"api/games/{game['id']}/resign", game)
        expect(page.get_by_text("Black wins by resignation")).to_be_visible()

        page.get_by_role("link", name="Replay").click()
        expect(page.get_by_label("e2, white pawn")).to_be_visible()
        page.keyboard.press("ArrowRight")
        expect(page.get_by_label("e4, white pawn")).to_be_visible()
        page.get_by_label("Position").fill("3")
        expect(page).to_have_url(re.compile("/replay/3$"))
        page.reload()
        expect(page.locator("output")).to_have_text("3 / 5 2. Ke2")
        expect(page.get_by_label("e2, white king")).to_be_visible()
        with page.expect_download() as download:
            page.get_by_role("link", name="Download").click()
        self.assertIn("2. Ke2", download.value.path().read_text())

    def test_long_replay_fetches_only_the_views_near_its_position(self):
        self.serve()
        self.http("api/robots/", {"sn": 1})
        game = self.http("api/games/", {"sn": 1, "player": "white", "opponent": "person"})
        board, choose = chess.Board(), random.Random(1).choice
        for token in [game["token"], game["opponent_token"]] * 40:
            board.push(move := choose(list(board.legal_moves)))
            fields = {"id": game["id"], "token": token, "move": move.uci(), "wait": 0.001}
            self.http("api/games/play", fields)
        page = self.browse("/history")
        replies = []
        page.on("response", lambda reply: "/events" in reply.url and replies.append(reply))
        page.goto(f"{self.url}#/match/{game['id']}/replay")
        moves = page.get_by_label("Moves").locator("button")
        expect(moves).to_have_count(80)
        self.assertIn(sum(reply.text().count('"legal"') for reply in replies), range(1, 30))

        self.kill_server()
        page.keyboard.press("Home")
        expect(page.get_by_role("alert")).to_contain_text("server")
        expect(moves).to_have_count(80)
        self.start_server()
        page.keyboard.press("Home")
        expect(moves).to_have_count(0)
        expect(page.get_by_role("alert")).to_have_count(0)

    def test_okey_hides_the_hands_until_the_operator_ends_it(self):
        self.serve()
        player = self.connect("okey")
        player.send('{"action":"room","command":"create","bots":3}\n')
        player.until('"game_id":')
        room = int(player.until(","))
        page = self.browse(f"/match/{self.match_of('okey')}", operator=True)
        expect(page.get_by_label("14 hidden tiles")).to_have_count(4)
        player.send(json.dumps({"action": "game", "command": "draw", "game_id": room}))
        expect(page.get_by_label("15 hidden tiles")).to_be_visible()
        expect(page.locator(".hand")).to_have_count(0)
        button(page, "End match").click()
        agree(page, "End match")
        expect(page.locator(".hand .tile")).to_have_count(57)
        player.until("The operator ended the game")
        page.get_by_role("link", name="Replay").click()
        page.get_by_label("Position").fill("5")
        expect(page.locator(".hand .tile")).to_have_count(56)

    def test_seat_a_bot_seats_one(self):
        self.serve()
        player = self.connect("okey")
        player.send('{"action":"room","command":"create"}\n')
        player.until('"game_id":')
        page = self.browse(f"/match/{self.match_of('okey')}", operator=True)
        for taken in (2, 3):
            button(page, "Seat a bot").click()
            expect(page.locator(".status")).to_have_text(f"{taken} of 4 seats taken")

    def test_serial_number_with_markup_is_text_and_only_for_the_operator(self):
        self.serve()
        self.start_chess(MARKUP)
        page = self.browse(operator=True)
        expect(page.locator(".robots")).to_contain_text(f"{MARKUP}Staged")
        page.get_by_role("link", name="Inspector").click()
        expect(page.locator(".clients")).to_contain_text(MARKUP)
        expect(page.locator("main img")).to_have_count(0)
        button(page, "Lock").click()
        page.get_by_role("link", name="Lobby").click()
        expect(page.locator(".row", has_text="Chess")).to_be_visible()
        self.assertNotIn("onerror", page.content())

    def test_no_page_is_wider_than_a_phone(self):
        self.serve("--demo")
        page = self.browse(operator=True, viewport={"width": 360, "height": 740})
        pages = {
            "/": ".row",
            "/history": ".row",
            "/inspector": ".clients",
            "/play/okey": ".entrance",
        }
        pages |= {"/play/chess": "form", "/play/einstein": ".stone"}
        for kind, mark in {"chess": ".chessman", "okey": ".seat", "zappy": ".plot"}.items():
            pages[f"/match/{self.match_of(kind)}"] = mark
        for path, mark in pages.items():
            page.goto(f"{self.url}#{path}")
            expect(page.locator(mark).first).to_be_attached()
            screenshot(page, f"phone{path.replace('/', '-')}")
            self.assertEqual(
                (path, page.evaluate("document.documentElement.scrollWidth")), (path, 360)
            )
