"""A registered player plays its tournament's games from the console."""

from playwright.sync_api import expect

from tests.console.harness import PHONE, Link, agree, button, screenshot
from tests.console.test_chess import move
from tests.console.test_tournaments import TournamentCase, give_key

ANN = {"name": "Ann", "key": "blue otter ğ"}
BO = {"name": "Bo", "key": "red-heron"}
HOUSE = {"name": "House", "bot": "easy"}


def status(page):
    return page.locator(".status")


class EntrantCase(TournamentCase):
    def enter(self, player, **options):
        page = self.browse("/tournaments/1", **options)
        page.get_by_role("link", name="Play", exact=True).click()
        give_key(page, player["key"])
        return page

    def points(self):
        return {
            row["name"]: row["points"] for row in self.http("api/v1/tournaments/1")["standings"]
        }


class KeyTests(EntrantCase):
    def test_wrong_key_takes_no_seat_and_the_wait_ends_with_the_last_opponent(self):
        self.serve()
        self.hold("einstein", [ANN, BO, {"name": "Cem", "key": "third"}])
        self.post_as_operator("tournaments/1/games/1/result", {"scores": [1, 0]})
        page = self.enter({"key": ""}, viewport=PHONE)
        expect(page.get_by_role("alert")).to_contain_text("give your key")
        give_key(page, "blue")
        expect(page.get_by_role("alert")).to_contain_text("No registered player has that key")
        screenshot(page, "entrant-key")
        self.assertEqual(self.http("api/v1/matches?kind=einstein")["matches"], [])
        give_key(page, f" {BO['key']} ")
        expect(status(page)).to_have_text("Bo: waiting for your next opponent…")
        self.post_as_operator("tournaments/1/withdraw", {"player": "Ann"})
        expect(page.get_by_text("Bo has no game left to play")).to_be_visible()


class EinsteinTests(EntrantCase):
    def test_game_outlasts_a_reload_a_lost_socket_a_second_tab_and_a_crash(self):
        self.serve()
        self.hold("einstein", [ANN, HOUSE], games=2)
        page = self.enter(ANN, viewport=PHONE)
        expect(status(page)).to_contain_text("your move")
        link = Link(page)
        expect(status(page)).to_contain_text("your move")
        link.lose("move,")
        page.locator(".cell.target").last.click()
        if page.get_by_role("dialog").is_visible():
            agree(page, "Capture")
        expect(page.get_by_role("alert")).to_have_text("That move was not saved. Make it again.")
        screenshot(page, "entrant-einstein")

        tab = self.tab(page, "/play/einstein/tournament")
        give_key(tab, ANN["key"])
        expect(status(tab)).to_contain_text("your move")
        expect(status(page)).to_contain_text("It may be in another tab.")
        self.kill_server()
        expect(status(tab)).to_have_text("Connecting…")
        self.start_server()
        expect(status(tab)).to_contain_text("your move")
        self.assertEqual(len(self.http("api/v1/matches?kind=einstein")["matches"]), 1)

        for _ in range(2):
            button(tab, "Give up").click()
            agree(tab, "Give up")
            expect(tab.locator(".stage")).to_contain_text("You gave up.")
            button(tab, "Next game").click()
        expect(tab.get_by_text("Ann has no game left to play")).to_be_visible()
        self.assertEqual(self.points(), {"House": 2, "Ann": 0})

    def test_entrant_known_by_its_address_is_told_what_it_waits_for(self):
        self.serve()
        page = self.browse("/play/einstein")
        expect(status(page)).to_have_text("You are red: waiting for an opponent")
        self.hold("einstein", [BO, {"name": "Here", "address": "127.0.0.1"}])
        expect(status(page)).to_have_text(
            "You are in a tournament: waiting for your next opponent…"
        )
        self.enter(BO)
        expect(button(page, "Give up")).to_be_enabled()


class ChessTests(EntrantCase):
    def test_two_browsers_play_to_mate_and_go_on_to_the_next_game(self):
        self.serve()
        self.hold("chess", [ANN, BO], games=2)
        players = {player["name"]: player for player in (ANN, BO)}
        first, second = self.http("api/v1/tournaments/1")["pairings"][0]["players"]
        white = self.enter(players[first], viewport=PHONE)
        expect(status(white)).to_have_text(f"{first}: waiting for your next opponent…")
        black = self.enter(players[second])
        expect(status(black)).to_contain_text("waiting for your turn")
        move(white, "f2", "f3")
        move(black, "e7", "e5")
        expect(status(white)).to_have_text("White to move")
        expect(white.locator(".stage .actions button:not(.tool):visible")).to_have_text(
            ["Draw", "Resign"]
        )
        screenshot(white, "entrant-chess")
        white.close()
        white = self.enter(players[first])  # in a browser that has no token
        move(white, "g2", "g4")
        expect(status(black)).to_have_text("Black to move")
        move(black, "d8", "h4")
        for page in (white, black):
            expect(status(page)).to_have_text("Black wins by checkmate")
            button(page, "Next game").click()
        move(black, "e2", "e4")
        expect(status(white)).to_have_text("Black to move")
        self.assertEqual(self.points(), {second: 1, first: 0})
