"""Chess is played from the page."""

import re

import chess
from playwright.sync_api import expect

from tests.console.harness import PHONE, ConsoleCase, Link, agree, button, drag_by_finger, focused


def move(page, origin, target):
    expect(button(page, "Resign")).to_be_enabled()
    page.locator(f"[data-square={origin}]").click()
    button(page, f"{target}, move here").click()


class ChessTests(ConsoleCase):
    def games(self):
        return self.http("api/v1/matches?kind=chess")["matches"]

    def test_double_clicks_count_once_and_a_move_is_drawn_before_its_answer(self):
        self.serve("--demo", "--rough-network")
        page = self.browse("/play/chess")
        link = Link(page)
        button(page, "Start").dblclick()
        link.hold("e2e3")
        move(page, "e2", "e3")
        expect(page.locator(".status")).to_have_text("Waiting for the robot's answer…")
        expect(focused(page)).to_have_attribute("aria-label", "e3, white pawn")
        link.release()
        link.lose("g1f3")
        move(page, "g1", "f3")
        expect(page.locator(".moves li")).to_have_count(2)
        self.look(page, "chess", ".squares", ".status", "aside .actions")
        button(page, "Take back").click()
        expect(page.get_by_label("g1, white knight")).to_be_visible()
        expect(button(page, "Take back")).to_be_enabled()
        button(page, "Take back").dispatch_event("click", {"detail": 2})
        button(page, "Resign").click()
        agree(page, "Resign")
        expect(page.locator(".status")).to_have_text("Black wins by resignation")
        expect(focused(page)).to_have_text("New game")
        expect(page.locator(".moves li")).to_have_count(1)
        with page.expect_download() as download:
            page.get_by_role("link", name="PGN").click()
        self.assertIn("1. e3 ", download.value.path().read_text())
        people = [game for game in self.games() if "elo 1200" in game["headline"]]
        self.assertEqual([game["state"] for game in people], ["finished"])

    def test_pawn_is_dragged_and_promoted_on_the_board_and_the_move_list_is_clicked(self):
        self.serve("--demo")
        page = self.browse("/play/chess", viewport=PHONE, has_touch=True)
        page.get_by_label("You play").select_option("Black")
        page.get_by_text("Clock and position").click()
        page.get_by_label("Position, as FEN").fill("4k3/7p/8/8/8/7K/1p5P/8 b - - 0 1")
        self.look(page, "chess-start")
        button(page, "Start").click()
        pawn, square = (page.locator(f"[data-square={name}]") for name in ("b2", "b1"))
        pawn.drag_to(page.locator("[data-square=c4]"))
        expect(page.locator(".chosen, .dragged, .moves button")).to_have_count(0)
        pawn.drag_to(square)
        self.look(page, "chess-promotion", ".promotion")
        page.keyboard.press("Escape")
        expect(page.locator(".promotion")).to_have_count(0)
        drag_by_finger(pawn, square)
        button(page, "Rook").tap()
        expect(page.locator(".moves button")).to_have_count(2)

        button(page, "b1=R").click()
        expect(page.get_by_label("h3, white king")).to_be_visible()
        expect(page.locator(".last")).to_have_count(2)
        expect(square).to_have_class(re.compile("last"))
        page.keyboard.press("ArrowLeft")
        expect(page.get_by_label("b2, black pawn")).to_be_visible()
        button(page, "Back to the last move").click()
        expect(button(page, "b1, black rook")).to_be_enabled()

    def test_game_on_a_real_robot_is_found_again_and_resigned_after_its_tab_was_closed(self):
        self.serve()
        page = self.browse("/play/chess")
        page.get_by_label("Serial number").fill("7")
        button(page, "Start").click()
        expect(page.get_by_role("alert")).to_contain_text("That robot cannot start a game: ")
        self.http("api/robots/", {"sn": 7})
        button(page, "Start").click()
        expect(page.get_by_text("Make your moves on the robot's board")).to_be_visible()
        game = self.http("api/robots/", {"sn": 7})
        self.http("api/games/play", {"id": game["id"], "token": game["token"], "move": "d4"})
        expect(page.get_by_label("d4, white pawn")).to_be_visible()
        page.close()

        page = self.tab(page, f"/match/{game['id']}")
        expect(page.get_by_role("link", name="Play on")).to_be_visible()
        page.goto(f"{self.url}#/play/chess")
        page.get_by_role("link", name=f"Game #{game['id']} on robot 7").click()
        button(page, "Resign").click()
        agree(page, "Resign")
        page.get_by_role("link", name=f"Match #{game['id']}").click()
        expect(page.locator(".status")).to_have_text("Black wins by resignation")

    def test_saved_game_whose_id_is_now_another_match_is_not_drawn(self):
        self.serve()
        self.connect("einstein").until("wait,")
        self.connect("einstein").until("update,")
        page, other = self.browse(), self.match_of("einstein")
        saved = f'[{{"id": {other}, "token": "old", "sn": "7"}}]'
        page.evaluate("saved => localStorage.setItem('boardsvc-chess-games', saved)", saved)
        page.goto(f"{self.url}#/play/chess/{other}")
        expect(page.get_by_role("alert")).to_contain_text("was not played in this browser")

    def test_move_is_drawn_as_python_chess_plays_it(self):
        fens = [
            "r3k2r/1P4p1/8/2pP4/8/8/P7/R3K2R w KQkq c6 0 2",
            "r3k2r/p7/8/8/2Pp4/8/1p4P1/R3K2R b KQkq c3 0 2",
        ]
        cases = []
        for board in map(chess.Board, fens):
            for legal in list(board.legal_moves):
                after = board.copy()
                after.push(legal)
                pieces = {chess.square_name(at): str(p) for at, p in after.piece_map().items()}
                cases.append([board.fen(), legal.uci(), pieces])
        self.serve()
        drawn = self.browse().evaluate(
            """async (cases) => {
                const { afterMove, placement } = await import("/static/chess/position.js");
                return cases.map(([fen, uci]) => [fen, uci, afterMove(placement(fen), uci)]);
            }""",
            cases,
        )
        self.assertEqual(drawn, cases)
